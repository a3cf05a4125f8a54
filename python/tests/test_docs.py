"""Runs the Python blocks of the manual. A comment above a block, <!-- not run: REASON -->, skips it."""

import re
from pathlib import Path

import pytest
import torch

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"(?ms)^(<!-- not run: \S[^\n]* -->\n)?```python\n(.*?)^```$")

pytestmark = pytest.mark.filterwarnings("error")


def code_of(page: Path) -> str:
    return "\n".join(code for skipped, code in BLOCK.findall(page.read_text(encoding="utf-8")) if not skipped)


def run_page(name: str) -> dict:
    """Runs a page's blocks in order, and returns the names that they define."""
    names: dict = {}
    exec(code_of(ROOT / "docs" / name), names)
    return names


def test_every_page_with_python_has_a_test_here():
    pages = {page.stem for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")] if code_of(page)}
    assert pages == {"python", "pick-a-setting", "diagnose-a-run", "keep-it-right-in-ci"}


def test_the_python_page():
    assert run_page("reference/python.md")["exported"]["players"] == [2, 2]


def test_pick_a_setting(capsys):
    run_page("guides/pick-a-setting.md")
    distances = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert (float(distances["12"]), float(distances["120"])) == pytest.approx((0.065, 3.4e-9), rel=0.02)


def test_diagnose_a_run(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python/examples")
    torch.set_num_threads(1)
    advice = run_page("guides/diagnose-a-run.md")["advice"]
    assert 10 <= advice.recommended.k <= 60  # the exact run depends on the processor


def test_keep_it_right_in_ci():
    run_page("guides/keep-it-right-in-ci.md")["test_the_setting_converges"]()
