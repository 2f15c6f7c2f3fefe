"""The commit status, or an App's check run. It fails closed: only an approval or a skip turns it green."""

from integrations.github.app import Installation
from integrations.github.check_runs import set_check
from integrations.github.discussion import Discussion
from integrations.github.payloads import StatusState
from integrations.github.statuses import set_status
from reports.pull_request import notes
from review.record import Review


async def hold(discussion: Discussion, review: Review) -> None:
    await report(discussion, review.but(status="running", verdict=None, reason=""))


async def report(discussion: Discussion, review: Review) -> None:
    show = set_check if isinstance(discussion.at.github.identity, Installation) else set_status
    await show(discussion.at, review.change.head, _state(review), notes.status(review))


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
