"""The JSON API of one review, which is the document that `tercet show --format json` prints."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from reports.formats.json_review import Json, document
from review.record import Answer
from service.store import events
from service.store.reviews import Stored
from service.web import actions, lookups
from service.web.auth import Caller, Running

router = APIRouter()


class Answering(BaseModel):
    answer: Answer = Field(description="`continue` renews the budget, and reads only what it left unread.")
    pause: int = Field(ge=0, description="The review's `pause` when you read it. No later pause takes this answer.")
    note: str = Field("", description="Why. For `revise` it is required, and says what to look at.")


class Dismissing(BaseModel):
    reason: str = Field(description="Later reviews learn from it.")


@router.get("/reviews/{review_id}")
async def get_review(daemon: Running, review_id: str) -> Json:
    """One review, with its audit trail as `events`."""
    stored = await lookups.review(daemon.database, review_id)
    trail = await events.events(daemon.database, stored.review.id)
    return review_document(stored, full=True) | {"events": [event.model_dump(mode="json") for event in trail]}


@router.post("/reviews/{review_id}/answer", status_code=202)
async def answer_review(daemon: Running, token: Caller, review_id: str, body: Answering) -> Json:
    """Answer a paused review, which a worker then takes on. An answer that comes too late gets 409."""
    await actions.answer(daemon, token, review_id, body.answer, body.note, body.pause)
    return await get_review(daemon, review_id)


@router.post("/reviews/{review_id}/findings/{finding_id}/dismiss", status_code=202)
async def dismiss_finding(daemon: Running, token: Caller, review_id: str, finding_id: str, body: Dismissing) -> Json:
    """Dismiss a finding for the rest of its change's life. A worker then decides again."""
    await actions.dismiss(daemon, token, review_id, finding_id, body.reason)
    return await get_review(daemon, review_id)


def review_document(stored: Stored, *, full: bool) -> Json:
    return document(stored.answered, full=full) | {"pause": len(stored.review.decisions)}
