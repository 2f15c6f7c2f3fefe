"""What an edit of a title or description does to the review of a head that has not moved."""

from checks.masking import masked_change
from review.change import Change
from review.intent import Recheck, statement_key
from review.record import Review
from service.publish.approvals import verdict_marks


def is_reworded(seen: Change, change: Change) -> bool:
    """Whether the text differs at all. `seen` is masked, and masking takes time, so that is tried second."""
    return _text(seen) != _text(change) and _text(seen) != _text(masked_change(change))


def is_outdated(review: Review, change: Change) -> bool:
    """Whether the review rests on what the change no longer says. No edit restarts one that failed or was cancelled."""
    if review.status in ("failed", "skipped") or (review.was_read and review.model is None):
        return False
    return statement_key(masked_change(review.change)) != statement_key(masked_change(change))


def may_be_replaced(review: Review) -> bool:
    """Whether an edit may replace the review now. One that has begun, or that a person has acted on, ends first."""
    unbegun = review.status == "queued" and review.graph is None and not (review.requested or review.decisions)
    return unbegun or review.status not in ("queued", "running")


def recheck_of(review: Review) -> Recheck | None:
    """What the review that replaces this one keeps of it."""
    if not review.was_read:
        return review.recheck
    return Recheck(
        after_request=review.requested or bool(review.recheck and review.recheck.after_request),
        verdict=review.current_verdict,
        marks=verdict_marks(review),
    )


def _text(change: Change) -> tuple[str, str]:
    return change.title, change.description
