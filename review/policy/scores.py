"""A specialist's score: its lowest assessment, capped by its worst open finding. Nothing is averaged."""

from collections.abc import Mapping

from review.assessment import Assessment
from review.finding import RANK, Finding, Severity
from review.record import Review

CAP: dict[Severity, int] = {"critical": 3, "warning": 6, "suggestion": 10}


def scores(review: Review, passing: int) -> dict[str, int | None]:
    open_findings = {finding.id: finding for finding in review.open_findings}
    bounds: dict[str, list[int]] = {name: [] for name in review.scores}
    for assessment in review.assessments:
        if (score := _adjusted(assessment, open_findings, passing)) is not None:
            bounds.setdefault(assessment.specialist, []).append(score)
    for finding in open_findings.values():
        if finding.weight != "suggestion":
            bounds.setdefault(finding.specialist, []).append(CAP[finding.weight])
    lowest = {name: min(found, default=None) for name, found in bounds.items()}
    # A specialist that failed has no good score, though what it did find still counts against the change.
    return lowest | {name: None for name in review.failures if (low := lowest.get(name)) is None or low >= passing}


def unexplained(review: Review, passing: int) -> list[Assessment]:
    return [
        assessment
        for assessment in review.assessments
        if assessment.score is not None and assessment.score < passing and not assessment.claims
    ]


def both_sweeps(first: Assessment, second: Assessment, passing: int) -> Assessment:
    """One assessment from two sweeps of a batch. A suggestion from one does not explain a low score from the other."""
    claims = second.claims | first.claims
    bare = any((sweep.score or 0) < passing and not sweep.claims for sweep in (first, second))
    if bare and {*claims.values()} == {"suggestion"}:
        claims = {}
    score = min(first.score or 0, second.score or 0)
    return first.but(score=score, claims=claims, lookups=first.lookups + second.lookups)


def _adjusted(assessment: Assessment, open_findings: Mapping[str, Finding], passing: int) -> int | None:
    """The score as given, less what the verifier or a person has taken away from its reasons."""
    if assessment.score is None or not assessment.claims:
        return assessment.score
    remaining = {
        claimed: max(severity, open_findings[claimed].weight, key=RANK.__getitem__)
        for claimed, severity in assessment.claims.items()
        if claimed in open_findings
    }
    if not remaining:
        return 10
    worst = min(remaining.values(), key=RANK.__getitem__)
    if worst == "suggestion":
        return max(assessment.score, passing)
    return min(assessment.score, CAP[worst]) if remaining == assessment.claims else CAP[worst]
