"""The console's lists and figures, and the forms on them."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from reports.web import charts, html
from review.record import Status, now
from service.store import lessons, outages, polls, reviews, stats
from service.web import actions, lookups
from service.web.auth import Reader, Running, Sender, Visitor
from service.web.lookups import Cursor

OVERVIEW_DAYS = 30

router = APIRouter(include_in_schema=False)

Done = Literal["forgotten"] | None


@router.get("/")
async def inbox(daemon: Running, visitor: Reader, after: Cursor = None) -> Response:
    page = await reviews.page(daemon.database, "awaiting_human", after, oldest_first=True)
    found = [stored.review for stored in page.items]
    return _page("inbox", visitor, reviews=found, next=page.next, holds=await outages.current(daemon.database))


@router.get("/reviews")
async def listing(daemon: Running, visitor: Reader, status: Status | None = None, after: Cursor = None) -> Response:
    page = await reviews.page(daemon.database, status, after)
    return _page("reviews", visitor, reviews=list(map(lookups.as_it_stands, page.items)), next=page.next, status=status)


@router.get("/overview")
async def overview(daemon: Running, visitor: Reader) -> Response:
    database = daemon.database
    recent, month = await stats.recent(database, OVERVIEW_DAYS), await stats.recent(database, now().day)
    return _page(
        "overview",
        visitor,
        recent=recent,
        charts=charts.overview(recent, month, daemon.settings.monthly_budget_usd),
        workload=await stats.workload(database),
        holds=await outages.current(database),
        polls=await polls.latest(database),
    )


@router.get("/memory")
async def memory(daemon: Running, visitor: Reader, after: Cursor = None, done: Done = None) -> Response:
    page = await lessons.page(daemon.database, after)
    return _page("memory", visitor, lessons=page.items, next=page.next, done=done)


@router.post("/memory/{lesson_id}/forget")
async def forget(daemon: Running, visitor: Sender, lesson_id: str) -> Response:
    await actions.forget(daemon, visitor.token, lesson_id)
    return RedirectResponse("/memory?done=forgotten", 303)


def _page(template: str, visitor: Visitor, code: int = 200, /, **values: object) -> Response:
    return HTMLResponse(html.page(template, visitor=visitor, **values), code)
