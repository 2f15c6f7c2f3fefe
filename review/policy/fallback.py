"""Restores earlier assessments and rulings where a revision fails, so that no round reads less than the last."""

from collections.abc import Iterable, Mapping

from review.assessment import Assessment, Fallback
from review.english import count
from review.record import Review


def fallback_of(review: Review) -> Fallback:
    """What a round that is about to begin can fall back on."""
    failed = paths_by_specialist(assessment for assessment in review.assessments if assessment.failure)
    return Fallback(
        assessments=without((assessment for assessment in review.assessments if not assessment.failure), failed),
        findings=[finding for finding in review.findings if finding.ruling],
        purpose=review.purpose,
    )


def with_earlier_readings(review: Review) -> Review:
    """Puts the earlier assessments in the place of those that failed in this round."""
    if review.standing is None:
        return review
    failures = [assessment for assessment in review.assessments if assessment.failure]
    failed = paths_by_specialist(failures)
    earlier = tuple(
        part
        for assessment in review.standing.assessments
        if (part := assessment.only(failed.get(assessment.specialist, ()))).patches
        or (not assessment.patches and assessment.specialist in failed and assessment not in review.assessments)
    )
    covered = paths_by_specialist(earlier)
    if not (paths := set().union(*covered.values())):
        return review
    causes = "; ".join(sorted({assessment.failure or "" for assessment in failures}))
    notice = f"Round {review.revisions + 1} left {count(len(paths), 'file')} as read before: {causes}."
    succeeded = tuple(assessment for assessment in review.assessments if not assessment.failure)
    return review.but(assessments=succeeded + earlier + without(failures, covered), notices=(*review.notices, notice))


def with_earlier_rulings(review: Review) -> Review:
    """Ends a round. A finding that it did not rule on, and that is no worse than it was, keeps its ruling."""
    if (before := review.standing) is None:
        return review
    unruled = {finding.id: finding for finding in review.findings if finding.ruling is None}
    restored = [
        now.but(ruling=then.ruling, severity=then.severity)
        for then in before.findings
        if (now := unruled.get(then.id)) and (now.severity, now.absorbed) == (then.unruled().severity, then.absorbed)
    ]
    if restored:
        notice = f"Round {review.revisions + 1} did not verify {count(len(restored), 'finding')} again."
        review = review.with_findings(restored).but(notices=(*review.notices, f"{notice} The earlier rulings stand."))
    checked = review.purpose.basis and not review.purpose.failure
    return review.but(standing=None, purpose=review.purpose if checked or not before.purpose.basis else before.purpose)


def paths_by_specialist(assessments: Iterable[Assessment]) -> dict[str, set[str]]:
    paths: dict[str, set[str]] = {}
    for assessment in assessments:
        paths.setdefault(assessment.specialist, set()).update(assessment.patches)
    return paths


def without(assessments: Iterable[Assessment], paths: Mapping[str, set[str]]) -> tuple[Assessment, ...]:
    """The assessments, less each specialist's `paths`. One that loses its last file goes, unless it backs findings."""
    return tuple(
        part
        for assessment in assessments
        if (part := assessment.only(assessment.patches.keys() - paths.get(assessment.specialist, set()))).patches
        or part.claims
        or not assessment.patches
    )
