"""What follows from the verifier's rulings, besides the rulings themselves."""

from collections.abc import Collection

from review.finding import Dropped, Finding
from review.findings.duplicates import merge, with_merged_ids
from review.record import Review

UNCONFIRMED = "a suggestion that the verifier did not confirm"


def unruled_suggestions(review: Review) -> list[Finding]:
    return [finding for finding in review.open_findings if finding.severity == "suggestion" and not finding.ruling]


def drop_unconfirmed_suggestions(review: Review) -> Review:
    """Drops the new suggestions that are in doubt, since they are worth neither a revision nor a question."""
    doubted = [
        finding
        for finding in review.open_findings
        if finding.severity == "suggestion" and not (finding.ruled("confirmed") or finding.carried)
    ]
    ids = {finding.id for finding in doubted}
    dropped = (
        Dropped(**finding.model_dump(include=set(Dropped.model_fields)), reason=UNCONFIRMED) for finding in doubted
    )
    return review.but(
        findings=tuple(finding for finding in review.findings if finding.id not in ids),
        dropped=tuple(dict.fromkeys([*review.dropped, *dropped])),
    )


def merge_lowered(review: Review, lowered: Collection[str]) -> Review:
    """Merges each lowered finding into the earlier one that it differed from only by its severity."""
    new = [finding for finding in review.open_findings if finding.id in lowered and not finding.carried]
    earlier = [finding for finding in review.findings if finding.carried and (finding.is_open or finding.dismissal)]
    merged, ids = merge(earlier, new)
    repeats = {id_: kept for id_, kept in ids.items() if kept != id_}
    review = review.with_findings(finding for finding in merged if finding.id in repeats.values())
    return review.but(
        findings=tuple(finding for finding in review.findings if finding.id not in repeats),
        assessments=tuple(with_merged_ids(assessment, repeats) for assessment in review.assessments),
    )
