"""The console's lists and figures, and the forms on them."""

from collections.abc import Iterable
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from reports.web import charts, html
from review.record import Review, now
from review.value import storable
from service.actions import permissions
from service.daemon.app import Daemon
from service.store import lessons, listings, outages, polls, repositories, reviews, stats, watchlists
from service.store.listings import Listed
from service.store.pagination import PAGE_SIZE
from service.web import actions, filters, lookups
from service.web.auth import CurrentDaemon, Reader, Sender, Visitor
from service.web.filters import SearchQuery
from service.web.lookups import Cursor

OVERVIEW_DAYS = 30

router = APIRouter(include_in_schema=False)


@router.get("/")
async def inbox(daemon: CurrentDaemon, visitor: Reader, after: Cursor = None) -> Response:
    page = await listings.questions(daemon.database, after)
    failed = await reviews.failed(daemon.database)
    return _page(
        "inbox",
        visitor,
        questions=_rows(page.items),
        next=page.next,
        failures=len(failed),
        failed=_rows(await listings.of_reviews(daemon.database, failed[-PAGE_SIZE:])),
        **await _problems(daemon),
    )


@router.get("/reviews")
async def listing(daemon: CurrentDaemon, visitor: Reader, wanted: SearchQuery, after: Cursor = None) -> Response:
    page = await listings.page(daemon.database, wanted, after)
    known = await repositories.known(daemon.database)
    return _page(
        "reviews",
        visitor,
        rows=_rows(page.items),
        next=page.next and f"/reviews?{urlencode(filters.parameters(wanted) | {'after': page.next})}",
        wanted=wanted,
        repositories=[(name, name) for name in dict.fromkeys(repository.name for repository in known)],
    )


@router.get("/overview")
async def overview(daemon: CurrentDaemon, visitor: Reader) -> Response:
    database = daemon.database
    recent, month = await stats.recent(database, OVERVIEW_DAYS), await stats.recent(database, now().day)
    return _page(
        "overview",
        visitor,
        recent=recent,
        charts=charts.overview(recent, month, daemon.settings.monthly_budget_usd),
        workload=await stats.workload(database),
        failures=len(await reviews.failed(database)),
        **await _problems(daemon),
    )


@router.get("/memory")
async def memory(
    daemon: CurrentDaemon, visitor: Reader, after: Cursor = None, done: Literal["forgotten"] | None = None
) -> Response:
    page = await lessons.page(daemon.database, after)
    refusals = {
        repository_id: await permissions.refusal_to_forget(
            visitor.token, await reviews.last_authority(daemon.database, repository_id), None, fresh=False
        )
        for repository_id in {taught.repository_id for taught in page.items}
    }
    return _page("memory", visitor, lessons=page.items, refusals=refusals, after=after, next=page.next, done=done)


@router.post("/memory/{lesson_id}/forget")
async def forget(
    daemon: CurrentDaemon, visitor: Sender, lesson_id: str, after: Annotated[int | None, Form()] = None
) -> Response:
    try:
        await actions.forget(daemon, visitor.token, lesson_id)
    except HTTPException as refusal:
        # The second half of a double click finds that the first has done it.
        if refusal.status_code != 404 or not await lessons.is_forgotten(daemon.database, storable(lesson_id).lower()):
            raise
    return RedirectResponse("/memory?done=forgotten" + (f"&after={after}" if after else ""), 303)


async def _problems(daemon: Daemon) -> dict[str, object]:
    """What the notices at the top of a page are made from."""
    watched = await watchlists.of_all(daemon.database, daemon.watchlist.replica)
    return {"holds": await outages.current(daemon.database), "polls": await polls.latest(daemon.database, watched)}


def _rows(found: Iterable[Listed]) -> list[tuple[Review, Listed]]:
    return [(lookups.as_it_stands(listed.stored), listed) for listed in found]


def _page(template: str, visitor: Visitor, /, **values: object) -> Response:
    return HTMLResponse(html.page(template, visitor=visitor, **values))
