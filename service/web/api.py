"""The JSON API. A review is the document that `tercet show --format json` prints."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from reports.commands import memory
from reports.commands import stats as figures
from reports.formats.json_review import Json
from service.store import lessons, listings, stats
from service.store.listings import Listed
from service.store.pagination import PAGE_SIZE
from service.web import actions, review_api
from service.web.auth import Caller, CurrentDaemon, bearer
from service.web.filters import SearchQuery
from service.web.lookups import Cursor

Limit = Annotated[int, Query(ge=1, le=100)]


class Problem(BaseModel):
    detail: str = Field(description="The cause, and what to do about it.")


class Listing(BaseModel):
    items: list[Json]
    next: int | None = Field(description="Pass it as `after` for the next page. Null on the last.")


router = APIRouter(
    prefix="/api",
    dependencies=[Depends(bearer)],
    responses={"4XX": {"model": Problem, "description": "Refused"}, 503: {"model": Problem, "description": "Outage"}},
)
router.include_router(review_api.router)


@router.get("/reviews")
async def list_reviews(
    daemon: CurrentDaemon,
    wanted: SearchQuery,
    order: Literal["newest", "oldest"] = "newest",
    after: Cursor = None,
    limit: Limit = PAGE_SIZE,
) -> Listing:
    """Reviews without their findings and files. `repository` and `change` give one pull request's, push by push."""
    page = await listings.page(daemon.database, wanted, after, limit, oldest_first=order == "oldest")
    return Listing(items=list(map(_item, page.items)), next=page.next)


@router.get("/lessons")
async def list_lessons(daemon: CurrentDaemon, after: Cursor = None, limit: Limit = PAGE_SIZE) -> Listing:
    """The lessons in force, newest first."""
    page = await lessons.page(daemon.database, after, limit)
    items = [item for repository, lesson, _ in page.items for item in memory.document({repository: [lesson]})]
    return Listing(items=items, next=page.next)


@router.delete("/lessons/{lesson_id}", status_code=204)
async def forget_lesson(daemon: CurrentDaemon, token: Caller, lesson_id: str) -> None:
    """Keep a lesson out of all later reviews."""
    await actions.forget(daemon, token, lesson_id)


@router.get("/stats")
async def get_stats(daemon: CurrentDaemon, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Json:
    """What `tercet stats --json` prints."""
    return figures.document(await stats.recent(daemon.database, days))


@router.get("/openapi.json", include_in_schema=False)
async def description(request: Request) -> Any:
    return request.app.openapi()


def _item(listed: Listed) -> Json:
    return review_api.review_document(listed.stored, full=False) | {"ending": listed.ending}
