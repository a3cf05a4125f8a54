import dataclasses
import json
import math
import re
import typing
from pathlib import Path

import numpy as np
import pytest

import lacheck
from lacheck import results
from lacheck._result import Result

XY = "min x max y: x*y"


def test_a_game_as_text_as_a_file_and_as_a_matrix(tmp_path):
    path = tmp_path / "xy.game"
    path.write_text(XY)
    rotation = np.array([[0, 1], [-1, 0]])
    reports = [lacheck.analyze(game) for game in (XY, path, str(path))]
    reports += [
        lacheck.analyze(jacobian=h, of="field") for h in (rotation, rotation.tolist(), np.asfortranarray(rotation))
    ]
    reports += [lacheck.analyze(eigenvalues=[1 + 0.1j, 1 - 0.1j], of="step"), lacheck.analyze(bilinear=np.eye(1))]
    for report in reports:
        assert report.point.radius == pytest.approx(math.sqrt(1.01))
        assert report.recommended.k == 31  # half a turn takes π/atan(0.1) = 31.5 steps


def test_an_array_keeps_the_rounding_of_its_type():
    values = np.array([2 + 2**-22 + 6j, 2 + 2**-22 - 6j])
    assert lacheck.analyze(eigenvalues=values, of="field").point.stable == "holds"
    assert lacheck.analyze(eigenvalues=values.astype(np.complex64), of="field").point.stable == "undecided"


def test_keywords_become_flags():
    game = "a = 1; b = 1; min x[2] max y: a*b*x[0]*y + x[1]^2"
    point = lacheck.analyze(
        game, set={"a": 2, "b": -0.5}, at={"x": np.ones(2), "y": -1}, lr=[0.1, 0.4], k=range(3, 5), k_max=9, prove=False
    ).point
    assert point.radius == pytest.approx(math.sqrt(1.04))
    assert ([row.k for row in point.alpha], point.k_max) == ([3, 4], 9)
    assert lacheck.analyze(game, at="x=1,y=1", no_refine=True).point.residual == 2
    assert [row.value for row in lacheck.sweep(XY, vary={"lr": [0.1, 0.3]}).rows] == [0.1, 0.3]
    assert [row.value for row in lacheck.sweep(XY, vary={"lr": (0.1, 0.3)}, values=3).rows] == [0.1, 0.2, 0.3]
    refuted = lacheck.verify(XY, method="gd_alt", k=6, alpha=0.5, for_={"lr": (0.5, 1.5)})
    assert refuted.counterexample == {"lr": 1}


def test_a_schedule_in_every_form():
    text = "3:0.5,4*(6:0.4,2*(1:0.25):0.5):0.78"
    setting = lacheck.analyze(XY, schedule=text).point.setting
    assert (setting.schedule, setting.k, setting.alpha) == (text, 35, None)
    inner = (lacheck.Stage(6, 0.4), lacheck.Stage(2, 0.5, (lacheck.Stage(1, 0.25),)))
    for schedule in (setting, [(3, 0.5), lacheck.Stage(4, 0.78, inner)]):
        assert lacheck.analyze(XY, schedule=schedule).point.setting == setting


def test_a_verification_is_true_only_if_it_holds():
    assert lacheck.verify(XY, k=6, alpha=0.5)
    fails = lacheck.verify(XY, k=63, alpha=0.5)
    undecided = lacheck.verify(eigenvalues=[1 + 0.1j, 1 - 0.1j], of="step", k=20, alpha=0.5, partial=True)
    assert [(bool(v), v.verdict) for v in (fails, undecided)] == [(False, "fails"), (False, "undecided")]


def test_no_point_is_chosen_silently():
    report = lacheck.analyze("min x max y: (x^2 - 1)*y")
    with pytest.raises(ValueError, match="2 stationary points"):
        _ = report.recommended
    assert lacheck.analyze("min x: x").recommended is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "min x: y"}, "stdin:1:8: unknown name `y`\n    min x: y\n           ^"),
        ({"game": XY, "k_maximum": 3}, "unknown flag: --k-maximum"),
        ({"jacobian": np.ones((2, 3)), "of": "field"}, "jacobian.npy has shape [2 3]"),
    ],
)
def test_bad_input_raises_the_programs_message(options, message):
    with pytest.raises(lacheck.Error, match="^" + re.escape(message)):
        lacheck.analyze(**options)


def test_a_log_of_named_columns():
    steps = 5 * np.arange(400)
    advice = lacheck.diagnose({"step": steps, "a": np.sin(steps * math.pi / 40), "b": np.cos(steps * math.pi / 40)})
    assert (advice.evidence, advice.modes[0].period) == ("estimated", pytest.approx(80, rel=0.02))


def test_golden_files(tmp_path):
    path = tmp_path / "xy.game"
    path.write_text(XY)
    assert not lacheck.test(path)
    assert lacheck.test(path, update=True)
    assert lacheck.test(tmp_path)
    path.write_text("min x max y: 2*x*y")
    moved = lacheck.test(path)
    assert not moved
    assert "points[0].radius" in [d.field for d in moved.games[0].differences]
    assert "points[0].radius" in repr(moved)


def test_documents(tmp_path):
    assert b"<svg" in lacheck.plot("eigenvalues", XY).data
    figure = lacheck.plot("eigenvalues", XY, output=tmp_path / "a.png")
    assert figure.data == (tmp_path / "a.png").read_bytes()
    assert figure._repr_html_().startswith('<img src="data:image/png;base64,iVBOR')
    assert "k = 31" in lacheck.report(XY)._repr_html_()
    turning = np.sin(np.arange(1000)[:, None] * math.pi / 20 + [0, 1.5])
    assert b"<svg" in lacheck.plot("diagnose", log=turning).data
    assert b"k = 10" in lacheck.report(log=turning).data


def test_every_command_is_a_function():
    listed = lacheck.run("--help").split("Available Commands:\n")[1].split("\n\n")[0]
    commands = {line.split()[0] for line in listed.splitlines()} - {"help", "completion"}
    assert commands == set(lacheck.__all__) - {"Error", "Stage", "results", "run"}
    assert lacheck.examples("xy")[0] in lacheck.examples()
    assert "method ogd" in lacheck.methods("ogd")[0].text


def test_results_show_the_programs_sentences():
    report = lacheck.analyze(XY)
    for sentence in report.point.headline:
        assert sentence in lacheck.run("analyze", game=XY)
        assert sentence in repr(report)
    page = results.Report.from_json(report.json | {"notes": ["<b>"]})._repr_html_()
    assert "<p>Recommended: k = 31" in page
    assert "<p>&lt;b&gt;</p>" in page


def conforms(value, kind, seen):
    """Checks a value against its annotation, and collects the fields that the program wrote."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return value in arguments
    if origin in (list, tuple, dict):
        return isinstance(value, origin) and (origin is dict or all(conforms(v, arguments[0], seen) for v in value))
    if arguments:
        return value is None or conforms(value, arguments[0], seen)
    if isinstance(value, Result):
        assert repr(value)
        value._repr_html_()
        for field in dataclasses.fields(value):
            owner = next(c for c in kind.__mro__ if field.name in vars(c).get("__annotations__", ()))
            if field.name in value.json:
                seen.add((owner, field.name))
            hint = typing.get_type_hints(kind)[field.name]
            assert conforms(getattr(value, field.name), hint, seen), f"{kind.__name__}.{field.name}"
    return isinstance(value, kind)


def test_the_types_are_those_of_the_json(tmp_path):
    game, golden = tmp_path / "xy.game", tmp_path / "xy.golden.json"
    game.write_text(XY)
    lacheck.test(game, update=True)
    golden.write_text(json.dumps(json.loads(golden.read_text())).replace('"stabilize"', '"accelerate"'))
    turning = np.sin(np.arange(2000)[:, None] * [0.05, 0.05, 0.5, 0.5] + [0, 1.5, 0, 1.5])
    answers = [
        lacheck.analyze(XY, stages=2, k=5, alpha=0.5, noise=0.1),
        lacheck.analyze("min a, b max w: w*(1 - a^2 - b^2)", at="a=1,b=0,w=0"),
        lacheck.verify(XY, method="gd_alt", k=6, alpha=0.5, for_="lr=0.5:1.5"),
        lacheck.analyze("min x: x^2"),
        lacheck.simulate(XY),
        lacheck.compare(XY, no_tuning=True),
        lacheck.sweep(example="dirac-gan", vary="gamma=0,0.5"),
        lacheck.sweep("a = 0; min x: x^3/3 - a*x; at x = 1", vary=["a=-1,1", "lr=0.1,0.2"]),
        lacheck.basin(example="dirac-gan", from_={"theta": (-0.1, 0.1), "psi": (-0.1, 0.1)}, cells=True, base=True),
        lacheck.diagnose(turning),
        lacheck.test(Path(game)),
        *lacheck.examples("xy"),
    ]
    seen = {(results.Plan, "state")}  # which only an analysis of thousands of variables writes
    assert all(conforms(answer, type(answer), seen) for answer in answers)
    classes = [c for c in vars(results).values() if isinstance(c, type) and issubclass(c, Result) and c is not Result]
    assert {(c, name) for c in classes for name in vars(c).get("__annotations__", ())} - seen == set()


def test_a_setting_brings_its_policy_and_none_is_refused():
    options = {"game": XY, "method": "gd(momentum=0.5)"}
    setting = lacheck.analyze(**options, k=5, alpha=0.5, state="pullback").point.setting
    assert not lacheck.verify(**options, schedule=setting)  # the radii are in docs/reference/methods.md
    assert lacheck.verify(**options, schedule=setting, state="keep")
    with pytest.raises(ValueError, match="no advice"):
        lacheck.verify(XY, schedule=None)


def test_a_false_keyword_is_checked_and_changes_nothing():
    with pytest.raises(lacheck.Error, match="unknown flag: --refine"):
        lacheck.analyze(XY, refine=False)
    off = dict.fromkeys(["no_refine", "partial", "prove", "transverse"], False)
    for model in ({"game": XY}, {"jacobian": [[0, 1], [-1, 0]], "of": "field"}, {"bilinear": [[1]]}):
        assert lacheck.analyze(**model, **off) == lacheck.analyze(**model)
    assert lacheck.sweep(XY, vary="lr=0.1,0.2", log=False) == lacheck.sweep(XY, vary="lr=0.1,0.2")


def test_names_with_a_dash_and_beyond_ascii(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-é.game").write_text("min θ max ψ: θ*ψ", "utf-8")
    np.save("-é.npy", np.sin(np.arange(1000)[:, None] * math.pi / 20 + [0, 1.5]))
    assert lacheck.analyze("-é.game", at={"θ": 1, "ψ": 0}).recommended.k == 31
    assert lacheck.diagnose("-é.npy").recommended.k == 10
    assert b"<svg" in lacheck.plot("diagnose", log="-é.npy").data
