"""The JSON API of one review, which is the document that `tercet show --format json` prints."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from reports import approval
from reports.formats.json_review import Json, document
from review.record import Answer
from service import review_state
from service.store import events
from service.store.reviews import Stored
from service.web import actions, lookups
from service.web.auth import Caller, CurrentDaemon

router = APIRouter()


class Answering(BaseModel):
    answer: Answer = Field(description="`continue` renews the budget, and reads only what it left unread.")
    pause: int = Field(ge=0, description="The review's `pause` when you read it. No later pause takes this answer.")
    note: str = Field("", description="Why. For `revise` it is required, and says what to look at.")
    seen: str = Field("", description="The review's `seen` when you read it. An approval then passes nothing else.")


class Dismissing(BaseModel):
    reason: str = Field(description="Why the finding is wrong. Later reviews may learn from it.")


class Waiving(BaseModel):
    reason: str = Field(description="Why the finding need not be fixed now. It teaches nothing.")


class Overriding(BaseModel):
    reason: str = Field(description="It is shown in the summary, and kept in the audit trail.")


@router.get("/reviews/{review_id}")
async def get_review(daemon: CurrentDaemon, review_id: str) -> Json:
    """One review, with its audit trail as `events`. `waiting` is null once the forge shows it as it is."""
    stored = await lookups.review(daemon.database, review_id)
    trail = await events.events(daemon.database, stored.review.id)
    state = await review_state.load(daemon.database, daemon.settings, stored)
    return review_document(stored, full=True) | {
        "seen": approval.scope(stored.review),
        "waiting": state.waiting,
        "ending": state.history.ending,
        "events": [event.model_dump(mode="json") for event in trail],
    }


@router.post("/reviews/{review_id}/answer", status_code=202)
async def answer_review(daemon: CurrentDaemon, token: Caller, review_id: str, body: Answering) -> Json:
    """Answer a paused review, which a worker then takes on. An answer that comes too late gets 409."""
    await actions.answer(daemon, token, review_id, body.answer, body.note, body.pause, body.seen)
    return await get_review(daemon, review_id)


@router.post("/reviews/{review_id}/findings/{finding_id}/dismiss", status_code=202)
async def dismiss_finding(
    daemon: CurrentDaemon, token: Caller, review_id: str, finding_id: str, body: Dismissing
) -> Json:
    """Dismiss a finding for the rest of its change's life. A worker then decides again."""
    await actions.dismiss(daemon, token, review_id, finding_id, body.reason, "dismissed")
    return await get_review(daemon, review_id)


@router.post("/reviews/{review_id}/findings/{finding_id}/waive", status_code=202)
async def waive_finding(daemon: CurrentDaemon, token: Caller, review_id: str, finding_id: str, body: Waiving) -> Json:
    """Set aside a finding that is true, but need not be fixed now. A worker then decides again."""
    await actions.dismiss(daemon, token, review_id, finding_id, body.reason, "waived")
    return await get_review(daemon, review_id)


@router.post("/reviews/{review_id}/findings/{finding_id}/reopen", status_code=202)
async def reopen_finding(daemon: CurrentDaemon, token: Caller, review_id: str, finding_id: str) -> Json:
    """Undo a dismissal or a waiver. A worker then decides again."""
    await actions.reopen(daemon, token, review_id, finding_id)
    return await get_review(daemon, review_id)


@router.post("/reviews/{review_id}/override", status_code=202)
async def override_review(daemon: CurrentDaemon, token: Caller, review_id: str, body: Overriding) -> Json:
    """Pass the commit of a pull request's latest review, whatever its state. The next poll sets the gate."""
    await actions.override(daemon, token, review_id, body.reason)
    return await get_review(daemon, review_id)


@router.delete("/reviews/{review_id}/override", status_code=202)
async def end_override(daemon: CurrentDaemon, token: Caller, review_id: str) -> Json:
    """Give the gate back to the review."""
    await actions.end_override(daemon, token, review_id)
    return await get_review(daemon, review_id)


@router.post("/reviews/{review_id}/retry", status_code=202)
async def retry_review(daemon: CurrentDaemon, token: Caller, review_id: str) -> Json:
    """Queue a new review in place of a failed one, and return the new one."""
    return await get_review(daemon, await actions.retry(daemon, token, review_id))


def review_document(stored: Stored, *, full: bool) -> Json:
    return document(stored.answered, full=full) | {"pause": len(stored.review.decisions)}
