"""The commit status. It fails closed: only an approval or a skip turns it green."""

from integrations.github.discussion import Discussion
from integrations.github.payloads import StatusState
from integrations.github.statuses import set_status
from reports import notes, wording
from review.record import Review


async def hold(discussion: Discussion, review: Review) -> None:
    await report(discussion, review.but(status="running", verdict=None, reason=""))


async def report(discussion: Discussion, review: Review) -> None:
    await set_status(discussion.at, review.change.head, _state(review), notes.status(review))


def _state(review: Review) -> StatusState:
    match review.status, wording.verdict(review):
        case "skipped", _:
            return "success"
        case "failed", _:
            return "error"
        case _, "APPROVE":
            return "success" if review.model else "error"
        case _, "REQUEST_CHANGES":
            return "failure"
    return "pending"
