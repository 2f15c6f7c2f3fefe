"""What an audit adds to its review: how much of the code it covered, and what could be counted."""

from collections.abc import Collection, Iterable
from typing import Literal

from review.value import Text, Value


class Subject(Value):
    """A source file within the audit's scope."""

    path: Text
    lines: int
    symbols: int
    high_risk: bool


class Share(Value):
    read: int
    of: int
    gate: float | None = None
    """In percent."""

    @property
    def percent(self) -> float:
        return 100 * self.read / self.of if self.of else 100

    @property
    def short(self) -> bool:
        return self.gate is not None and self.percent < self.gate


class Gates(Value):
    files: float = 85
    high_risk: float = 95


class Evidence(Value):
    path: Text
    line: int
    note: Text = ""


class Measure(Value):
    name: str
    evidence: tuple[Evidence, ...]
    grade: Literal["A", "B", "C", "D", "F"]


class Audit(Value):
    focus: tuple[Text, ...]
    coverage: dict[str, Share]
    measures: tuple[Measure, ...]

    @property
    def shortfall(self) -> str | None:
        short = [
            f"{share.read:,} of {share.of:,} {name} were read ({int(share.percent)}%; the gate is {share.gate:g}%)"
            for name, share in self.coverage.items()
            if share.short
        ]
        return f"Coverage falls short: {', and '.join(short)}." if short else None


def coverage(subjects: Iterable[Subject], read: Collection[str], gates: Gates) -> dict[str, Share]:
    weights = [(subject.path in read, (1, subject.high_risk, subject.lines, subject.symbols)) for subject in subjects]
    named = {"files": gates.files, "high-risk files": gates.high_risk, "lines": None, "symbols": None}
    return {
        name: Share(
            read=sum(weight[column] for done, weight in weights if done),
            of=sum(weight[column] for _, weight in weights),
            gate=gate,
        )
        for column, (name, gate) in enumerate(named.items())
    }


def graded(name: str, evidence: Iterable[Evidence], lines: int, usual: float) -> Measure:
    """Grades a measure by how much evidence it has.

    A has none. B has at most `usual` in 10,000 lines, C up to three times that, and D up to nine.
    """
    found = tuple(evidence)
    rate = len(found) * 10_000 / max(lines, 10_000) / usual
    return Measure(name=name, evidence=found, grade="ABCDF"[sum(rate > bound for bound in (0, 1, 3, 9))])
