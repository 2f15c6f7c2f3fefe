"""Labelled changes, and how a review of one is scored."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from review.proof import State
from review.record import Review, Verdict
from review.usage import Usage
from review.value import AnyCase, Text, Value

Stage = Literal["not shown to the model", "not found", "quote rejected", "merged away", "refuted", "over the cap"]
STAGES: tuple[Stage | None, ...] = (None, "over the cap", "refuted", "merged away", "quote rejected")
"""How far a claim can get, the furthest first. None is a posted one."""
Gravity = Literal["high", "medium", "low"]
SERIOUS: tuple[Gravity, ...] = ("high", "medium")
LINE_TOLERANCE = 3
"""A claim this many lines from the labelled ones is on them."""


class Defect(Value):
    path: Text
    line: int
    end_line: int | None = None
    severity: AnyCase[Gravity]
    what: Text | None = None

    @property
    def lines(self) -> range:
        return range(self.line, max(self.end_line or 0, self.line) + 1)


class Case(Value):
    id: Text
    repo: Text
    base: Text
    head: Text
    kind: AnyCase[Literal["bug", "control", "reviewed"]]
    """`bug`: one defect is known, and there may be others. `reviewed`: all that reviewers found are listed."""
    path: Text | None = None
    line: int | None = None
    end_line: int | None = None
    what: Text | None = None
    fix: Text | None = None
    """The commit that fixed it."""
    defects: tuple[Defect, ...] | None = None

    @model_validator(mode="before")
    @classmethod
    def _defects_tell_the_kind(cls, written: Any) -> Any:
        return {"kind": "reviewed", **written} if isinstance(written, dict) and "defects" in written else written

    @model_validator(mode="after")
    def _labels_fit_the_kind(self) -> Self:
        if self.kind == "bug" and not (self.path and self.line):
            raise ValueError("a bug needs its `path` and `line`")
        if (self.kind == "reviewed") != (self.defects is not None):
            raise ValueError("a case has either a list of `defects`, or the `kind` bug or control")
        return self

    @property
    def labels(self) -> tuple[Defect, ...]:
        """What a review should find."""
        if self.kind == "bug":
            return (Defect(path=self.path, line=self.line, end_line=self.end_line, severity="high", what=self.what),)
        return self.defects or ()


class Comment(Value):
    """Something that the author of a reviewed change was told."""

    label: Text
    needless: bool
    """It matches no labelled defect. It may still be true."""


class Result(Value):
    case: Case
    review: str
    verdict: Verdict | None
    lost_at: Stage | None = None
    """For a bug that was missed."""
    defects_lost_at: tuple[Stage | None, ...] = ()
    """For each of the case's `defects`. None for one that was found."""
    posted: tuple[Comment, ...] = ()
    """For a case with `defects`: the comments that could be held against them."""
    comments: int
    proofs: dict[State, int] = {}  # noqa: RUF012
    """How many of its open findings have a proof in each state."""
    proof: State | None = None
    """For a bug that was caught, that of the finding that caught it."""
    usage: Usage
    seconds: float

    @property
    def caught(self) -> bool:
        return self.case.kind == "bug" and self.lost_at is None

    @property
    def defects(self) -> list[tuple[Defect, Stage | None]]:
        return list(zip(self.case.defects or (), self.defects_lost_at, strict=False))


class Run(Value):
    model: str
    judge: str | None = None
    results: tuple[Result, ...] = ()
    unfinished: dict[str, Text] = {}  # noqa: RUF012
    """Why a case has no result, by its id. Such a case counts neither way."""


class Claim(NamedTuple):
    """Something that a specialist said, and the stage that lost it, if any."""

    path: str | None
    """None for an unmet requirement, which has no place."""
    line: int
    end_line: int
    text: str
    lost_at: Stage | None
    comment: str = ""
    """Names the comment that makes it. A merged finding makes several claims in one."""


def claims(review: Review, max_comments: int) -> list[Claim]:
    """Every claim of a review, those that got furthest first."""
    inline = [finding for finding in review.open_findings if finding.place != "outside"]
    over = {finding.id for finding in inline[max_comments:]}
    found = []
    for finding in review.findings:
        stage: Stage | None = "over the cap" if finding.id in over else None if finding.is_open else "refuted"
        text = f"{finding.title}\n{finding.message}"
        found.append(own := Claim(finding.path, finding.line, finding.end_line, text, stage, finding.label))
        found += [
            Claim(
                was.path or own.path,
                was.line,
                was.end_line,
                was.title,
                stage if was.adds else "merged away",
                own.comment,
            )
            for was in finding.absorbed
        ]
    found += [
        Claim(None, 0, 0, f"{unmet.text}\n{unmet.reason}", None, f"Not met: {unmet.text}")
        for unmet in review.purpose.unmet
    ]
    found += [
        Claim(dropped.path, dropped.line, dropped.line, dropped.title, "quote rejected") for dropped in review.dropped
    ]
    return sorted(found, key=lambda claim: STAGES.index(claim.lost_at))


def distance(defect: Defect, claim: Claim) -> float:
    """The lines between the two: 0 if they overlap, and infinite in different files."""
    if claim.path != defect.path:
        return math.inf
    return max(defect.line - claim.end_line, claim.line - defect.lines[-1], 0)


def near(defect: Defect, found: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in found if distance(defect, claim) <= LINE_TOLERANCE]


def pair_by_lines(defects: Sequence[Defect], found: Sequence[Claim]) -> list[Claim | None]:
    """For each defect, the claim that stands for it.

    Lines cannot tell which of two neighbouring defects a claim means, so it counts for one: the nearest.
    """
    pairs = sorted(
        (STAGES.index(claim.lost_at), distance(defect, claim), abs(claim.line - defect.line), index, number)
        for index, defect in enumerate(defects)
        for number, claim in enumerate(found)
        if distance(defect, claim) <= LINE_TOLERANCE
    )
    taken: dict[int, int] = {}
    for *_, index, number in pairs:
        if index not in taken and number not in taken.values():
            taken[index] = number
    return [found[taken[index]] if index in taken else None for index in range(len(defects))]


def lost_at(claim: Claim | None, *, shown: bool) -> Stage | None:
    """The stage that lost a defect, given the furthest claim that means it."""
    return claim.lost_at if claim else "not found" if shown else "not shown to the model"


def posted(found: Sequence[Claim], matching: Sequence[Claim]) -> list[Comment]:
    """The comments that were posted. One is needless unless some claim that it makes is among `matching`."""
    needed = {claim.comment for claim in matching if claim.lost_at is None}
    labels = dict.fromkeys(claim.comment for claim in found if claim.lost_at is None)
    return [Comment(label=label, needless=label not in needed) for label in labels]


def interval(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for the small counts that are usual here."""
    if not total:
        return 0, 1
    z, share = 1.96, hits / total
    middle = share + z**2 / (2 * total)
    spread = z * math.sqrt(share * (1 - share) / total + z**2 / (4 * total**2))
    return max((middle - spread) / (1 + z**2 / total), 0), min((middle + spread) / (1 + z**2 / total), 1)
