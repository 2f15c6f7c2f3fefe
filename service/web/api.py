"""The JSON API. A review is the document that `tercet show --format json` prints."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from reports.commands import memory
from reports.commands import stats as figures
from reports.formats.json_review import Json, document
from review.record import Answer, Status
from service.store import events, lessons, reviews, stats
from service.store.pagination import PAGE_SIZE
from service.store.reviews import Stored
from service.store.tokens import Token
from service.web import actions, lookups
from service.web.auth import Running, bearer
from service.web.lookups import Cursor

Caller = Annotated[Token, Depends(bearer)]
Limit = Annotated[int, Query(ge=1, le=100)]


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do about it.")


class Listing(BaseModel):
    items: list[Json]
    next: int | None = Field(description="Pass it as `after` for the next page. Null on the last.")


class Answering(BaseModel):
    answer: Answer = Field(description="`continue` renews the budget, and reads only what it left unread.")
    pause: int = Field(ge=0, description="The review's `pause` when you read it. No later pause takes this answer.")
    note: str = Field("", description="Why. For `revise` it is required, and says what to look at.")


class Dismissing(BaseModel):
    reason: str = Field(description="Later reviews learn from it.")


router = APIRouter(
    prefix="/api",
    dependencies=[Depends(bearer)],
    responses={"4XX": {"model": Problem, "description": "Refused"}, 503: {"model": Problem, "description": "Outage"}},
)


@router.get("/reviews")
async def list_reviews(
    daemon: Running,
    status: Status | None = None,
    order: Literal["newest", "oldest"] = "newest",
    after: Cursor = None,
    limit: Limit = PAGE_SIZE,
) -> Listing:
    """Reviews without their findings and files. `status=awaiting_human&order=oldest` is the inbox."""
    page = await reviews.page(daemon.database, status, after, limit, oldest_first=order == "oldest")
    return Listing(items=[_document(stored, full=False) for stored in page.items], next=page.next)


@router.get("/reviews/{review_id}")
async def get_review(daemon: Running, review_id: str) -> Json:
    """One review, with its audit trail as `events`."""
    stored = await lookups.review(daemon.database, review_id)
    trail = await events.events(daemon.database, stored.review.id)
    return _document(stored, full=True) | {"events": [event.model_dump(mode="json") for event in trail]}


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


@router.get("/lessons")
async def list_lessons(daemon: Running, after: Cursor = None, limit: Limit = PAGE_SIZE) -> Listing:
    """The lessons in force, newest first."""
    page = await lessons.page(daemon.database, after, limit)
    items = [item for repository, lesson in page.items for item in memory.document({repository: [lesson]})]
    return Listing(items=items, next=page.next)


@router.delete("/lessons/{lesson_id}", status_code=204)
async def forget_lesson(daemon: Running, token: Caller, lesson_id: str) -> None:
    """Keep a lesson out of all later reviews."""
    await actions.forget(daemon, token, lesson_id)


@router.get("/stats")
async def get_stats(daemon: Running, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Json:
    """What `tercet stats --json` prints."""
    return figures.document(await stats.recent(daemon.database, days))


@router.get("/openapi.json", include_in_schema=False)
async def description(request: Request) -> Any:
    return request.app.openapi()


def _document(stored: Stored, *, full: bool) -> Json:
    return document(stored.answered, full=full) | {"pause": len(stored.review.decisions)}
