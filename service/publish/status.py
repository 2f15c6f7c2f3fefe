"""The gate. It fails closed: only an approval or a skip turns it green."""

from integrations.forge import Discussion, StatusState
from reports.pull_request import notes
from review.record import Review


async def hold(discussion: Discussion, review: Review) -> None:
    await report(discussion, review.but(status="running", verdict=None, reason=""))


async def report(discussion: Discussion, review: Review) -> None:
    await discussion.set_status(review.change.head, _state(review), notes.status(review))


def _state(review: Review) -> StatusState:
    match review.status, review.current_verdict:
        case "skipped", _:
            return "success"
        case "failed", _:
            return "error"
        case _, "APPROVE":
            return "success" if review.model else "error"
        case _, "REQUEST_CHANGES":
            return "failure"
    return "pending"
