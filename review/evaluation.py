"""Labelled changes, and how a review of one is scored."""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self

from pydantic import model_validator

from review.record import Review, Verdict
from review.usage import Usage
from review.value import AnyCase, Text, Value

Stage = Literal["not shown to the model", "not found", "quote rejected", "merged away", "refuted", "over the cap"]
LINE_TOLERANCE = 3
"""A claim this many lines from the labelled ones is on them."""


class Case(Value):
    id: Text
    repo: Text
    base: Text
    head: Text
    kind: AnyCase[Literal["bug", "control"]]
    path: Text | None = None
    line: int | None = None
    end_line: int | None = None
    what: Text | None = None
    fix: Text | None = None
    """The commit that fixed it."""

    @model_validator(mode="after")
    def _a_bug_has_a_place(self) -> Self:
        if self.kind == "bug" and not (self.path and self.line):
            raise ValueError("a bug needs its `path` and `line`")
        return self


class Result(Value):
    case: Case
    review: str
    verdict: Verdict | None
    lost_at: Stage | None = None
    """For a bug that was missed."""
    comments: int
    usage: Usage
    seconds: float

    @property
    def caught(self) -> bool:
        return self.case.kind == "bug" and self.lost_at is None


class Run(Value):
    model: str
    judge: str | None = None
    results: tuple[Result, ...] = ()
    unfinished: dict[str, Text] = {}  # noqa: RUF012
    """Why a case has no result, by its id. Such a case counts neither way."""


class Claim(NamedTuple):
    """Something that a specialist said, and the stage that lost it, if any."""

    path: str
    line: int
    end_line: int
    text: str
    lost_at: Stage | None


def claims(review: Review, max_comments: int) -> list[Claim]:
    """Every claim of a review, those that got furthest first."""
    inline = [finding for finding in review.open_findings if finding.place != "outside"]
    over = {finding.id for finding in inline[max_comments:]}
    found = []
    for finding in review.findings:
        stage: Stage | None = "over the cap" if finding.id in over else None if finding.is_open else "refuted"
        found.append(Claim(finding.path, finding.line, finding.end_line, f"{finding.title}\n{finding.message}", stage))
        found += [Claim(finding.path, was.line, was.end_line, was.title, "merged away") for was in finding.absorbed]
    found += [
        Claim(dropped.path, dropped.line, dropped.line, dropped.title, "quote rejected") for dropped in review.dropped
    ]
    order = [None, "over the cap", "refuted", "merged away", "quote rejected"]
    return sorted(found, key=lambda claim: order.index(claim.lost_at))


def is_near_bug(case: Case, claim: Claim) -> bool:
    first, last = case.line or 0, case.end_line or case.line or 0
    return claim.path == case.path and claim.line <= last + LINE_TOLERANCE and first - LINE_TOLERANCE <= claim.end_line


def lost_at(found: Sequence[Claim], is_the_bug: Callable[[Claim], bool], *, shown: bool) -> Stage | None:
    return next(
        (claim.lost_at for claim in found if is_the_bug(claim)), "not found" if shown else "not shown to the model"
    )


def interval(hits: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for the small counts that are usual here."""
    if not total:
        return 0, 1
    z, share = 1.96, hits / total
    middle = share + z**2 / (2 * total)
    spread = z * math.sqrt(share * (1 - share) / total + z**2 / (4 * total**2))
    return max((middle - spread) / (1 + z**2 / total), 0), min((middle + spread) / (1 + z**2 / total), 1)
