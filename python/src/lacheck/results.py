"""What the commands return. docs/reference/json.md says what each field means.

A number is None where it does not exist, or has no certain digit.
"""

import base64
import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from ._result import Result
from ._schedule import Policy, Stage, spell

Verdict = Literal["holds", "fails", "undecided"]
Table = Sequence[Sequence[object]]


class Plan(Result):
    """One setting, or a schedule. For a schedule, k is the base steps of a whole cycle and alpha is None."""

    k: int
    alpha: float | None
    stages: "list[Plan]"
    state: Policy | None  # under which a report found it, if the method has state

    @classmethod
    def from_json(cls, json: dict[str, Any]) -> Self:
        if "k" not in json:  # diagnose gives a schedule only its stages
            json = json | {"k": sum(stage["k"] for stage in json["stages"])}
        return super().from_json(json)

    @property
    def schedule(self) -> str:
        """The text that schedule= and the Lookahead classes take."""
        return spell([plan._stage() for plan in self.stages or [self]])

    def _stage(self) -> Stage:
        if self.alpha is None:
            raise ValueError("this is no Lookahead setting: it has no alpha")
        return Stage(self.k, self.alpha, tuple(plan._stage() for plan in self.stages))


class Moments(Result):
    radius: float | None
    rate: float | None
    floor: float | None


class Noise(Moments):
    setting: Moments | None


class Setting(Plan):
    radius: float | None
    rate: float | None
    verdict: Verdict


class Recommendation(Plan):
    rate: float | None
    worst_rate: float | None
    margin: float
    verdict: Verdict
    evidence: str
    covers: str


class Eigenvalue(Result):
    re: float | None
    im: float | None
    error: float | None
    modulus: float | None
    angle: float | None
    critical: Verdict
    neutral: bool


class Theorem(Result):
    verdict: Verdict
    reason: str
    beta1: float | None
    beta2: float | None
    k: tuple[int, int] | None


class AlphaRow(Result):
    k: int
    min: float | None
    max: float | None
    verdict: Verdict


class Ranges(Result):
    radius: float | None
    stable: Verdict
    goal: str
    theorem4: Theorem
    theorem5: Theorem
    k_max: int
    windows: list[tuple[int, int]]
    undecided_k: list[tuple[int, int]]
    alpha: list[AlphaRow]
    best: Setting | None
    setting: Setting | None
    summary: list[str]

    def _sentences(self) -> list[str]:
        return self.summary


class Point(Ranges):
    x: list[float | None]
    residual: float | None
    nash: str | None
    minimax: str | None
    evidence: str
    scope: str
    eigenvalues: list[Eigenvalue]
    neutral: int
    recommended: Recommendation | None
    lacking: str | None
    schedule: Recommendation | None
    corollary7: Theorem
    corollary8: Theorem
    transverse: Ranges | None
    noise: Noise | None
    verdict: Verdict
    headline: list[str]
    notes: list[str]

    def _sentences(self) -> list[str]:
        transverse = self.transverse.summary if self.transverse else []
        given = [f"The given setting {self.setting.schedule}: {self.setting.verdict}."] if self.setting else []
        sentences = [*self.headline, *self.summary, *transverse, *given, *self.notes, f"Evidence: {self.evidence}."]
        return list(dict.fromkeys(sentences))


class Heading(Result):
    players: list[str]
    method: str
    state: Policy | None
    notes: list[str]


class Report(Heading):
    search: str
    complete: bool
    points: list[Point]
    verdict: Verdict
    reason: str
    counterexample: dict[str, float] | None

    def __post_init__(self) -> None:
        """The JSON gives a setting its own policy only where that differs from the report's."""
        for point in self.points:
            for plan in (point.recommended, point.schedule, point.best, point.setting):
                if plan and not plan.state:
                    object.__setattr__(plan, "state", self.state)

    @property
    def point(self) -> Point:
        """The only stationary point."""
        if len(self.points) != 1:
            raise ValueError(f"there are {len(self.points)} stationary points; choose from .points, or give at=")
        return self.points[0]

    @property
    def recommended(self) -> Recommendation | None:
        """The recommended setting. With several points it is None if none has one, and otherwise you must choose."""
        return self.point.recommended if any(point.recommended for point in self.points) else None

    def _sentences(self) -> list[str]:
        sentences = [f"Method: {self.method}", *([] if self.points else [self.reason])]
        for i, point in enumerate(self.points):
            sentences += [f"points[{i}]:"] * (len(self.points) > 1) + point._sentences()
        return sentences + self.notes


class Verification(Report):
    """True only if the verdict is "holds"."""

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def _sentences(self) -> list[str]:
        return [f"{self.verdict}: {self.reason}", *self.notes]


class Run(Result):
    k: int | None
    alpha: float | None
    steps: int
    ending: str
    summary: str
    distance: float | None
    predicted_rate: float | None
    measured_rate: float | None
    final: list[float]


class Simulation(Heading):
    start: list[float]
    point: list[float]
    base: Run
    lookahead: Run | None

    def _runs(self) -> list[tuple[str, Run]]:
        return [(name, run) for name, run in (("The base method", self.base), ("Lookahead", self.lookahead)) if run]

    def _sentences(self) -> list[str]:
        return [f"{name} {run.summary}" for name, run in self._runs()] + self.notes

    def _table(self) -> Table:
        rows = (
            [name, r.k, r.alpha, r.steps, r.distance, r.predicted_rate, r.measured_rate] for name, r in self._runs()
        )
        return [["Run", "k", "α", "Steps", "Final distance", "Predicted rate", "Measured rate"], *rows]


class Score(Result):
    lr: list[float]
    k: int | None
    alpha: float | None
    rate: float | None
    rate_per_gradient: float | None
    converges: Verdict


class Standing(Result):
    method: str
    gradients: float
    alone: Score
    lookahead: Score | None


class Comparison(Heading):
    evidence: str
    given: list[Standing]
    tuned: list[Standing]

    def _sentences(self) -> list[str]:
        return [f"At the given step size, the fastest for its cost first ({self.evidence}).", *self.notes]

    def _table(self) -> Table:
        rows = (
            [s.method, s.gradients, s.alone.rate, *([a.k, a.alpha, a.rate] if (a := s.lookahead) else [None] * 3)]
            for s in self.given
        )
        return [["Method", "Gradients", "Rate alone", "k", "α", "Rate with Lookahead"], *rows]


class Row(Result):
    value: float
    value2: float | None
    x: list[float]
    analysis: Ranges | None
    problem: str | None


class Change(Result):
    question: str
    at: float
    low: float
    high: float
    below: str
    above: str


class Series(Heading):
    name: str
    name2: str | None
    evidence: str
    rows: list[Row]
    changes: list[Change]

    def _sentences(self) -> list[str]:
        changes = (f"Near {self.name} = {c.at}, {c.question} goes from {c.below} to {c.above}." for c in self.changes)
        return [*changes, *self.notes, f"Evidence: {self.evidence}."]

    def _table(self) -> Table:
        def cells(row: Row) -> list[object]:
            best = row.analysis and row.analysis.best
            answer = [row.analysis.radius, row.analysis.goal] if row.analysis else [None, row.problem]
            setting = [best.k, best.alpha, best.rate] if best else [None] * 3
            return [*[row.value, row.value2][: len(names)], *answer, *setting]

        names = [name for name in (self.name, self.name2) if name]
        return [[*names, "Radius", "Goal", "Best k", "α", "Rate per step"], *map(cells, self.rows)]


class Region(Result):
    setting: Plan | None
    everywhere: bool
    radius: float
    proved: float | None
    sampled: float | None
    cells: list[list[tuple[float, float]]]
    summary: list[str]

    def _sentences(self) -> list[str]:
        return self.summary


class Basin(Region, Heading):
    x: list[float | None]
    base: Region | None

    def _sentences(self) -> list[str]:
        return self.summary + (self.base.summary if self.base else []) + self.notes


class Mode(Result):
    period: float
    share: float


class Diagnosis(Result):
    evidence: str
    finding: str
    modes: list[Mode]
    recommended: Plan | None
    schedule: Plan | None
    lookahead: Plan | None
    summary: list[str]
    notes: list[str]

    def _sentences(self) -> list[str]:
        return self.summary + self.notes


class Difference(Result):
    field: str
    golden: str
    now: str


class Outcome(Result):
    game: str
    result: str
    differences: list[Difference]


class Outcomes(Result):
    """True only if every golden file matched, or was written."""

    games: list[Outcome]

    def __bool__(self) -> bool:
        return all(game.result in ("ok", "written") for game in self.games)

    def _sentences(self) -> list[str]:
        return [f"{game.game}: {game.result}" for game in self.games]

    def _table(self) -> Table:
        rows = ([game.game, d.field, d.golden, d.now] for game in self.games for d in game.differences)
        return [["Game", "Field", "Golden", "Now"], *rows]


class BuiltIn(Result):
    name: str
    about: str
    text: str


@dataclass(frozen=True)
class Document:
    """A figure or a page, which a notebook shows."""

    format: str
    data: bytes = field(repr=False)

    def _repr_html_(self) -> str:
        if self.format == "html":
            page = html.escape(self.data.decode())
            return f'<iframe srcdoc="{page}" sandbox="allow-scripts" width="100%" height="800"></iframe>'
        kind = "svg+xml" if self.format == "svg" else self.format
        return f'<img src="data:image/{kind};base64,{base64.b64encode(self.data).decode()}">'
