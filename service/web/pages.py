"""The console's pages, and the forms on them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from reports.web import charts, html
from review.record import Answer, Review, Status, now
from service.daemon.app import Daemon
from service.store import decisions, events, lessons, outages, polls, reviews, stats
from service.store.reviews import Stored
from service.web import actions, lookups
from service.web.auth import Reader, Running, Sender, Visitor
from service.web.lookups import Cursor

OVERVIEW_DAYS = 30

router = APIRouter(include_in_schema=False)

Typed = Annotated[str, Form()]
Done = Literal["dismissed", "forgotten"] | None


@router.get("/")
async def inbox(daemon: Running, visitor: Reader, after: Cursor = None) -> Response:
    page = await reviews.page(daemon.database, "awaiting_human", after, oldest_first=True)
    found = [stored.review for stored in page.items]
    return _page("inbox", visitor, reviews=found, next=page.next, holds=await outages.current(daemon.database))


@router.get("/reviews")
async def listing(daemon: Running, visitor: Reader, status: Status | None = None, after: Cursor = None) -> Response:
    page = await reviews.page(daemon.database, status, after)
    return _page("reviews", visitor, reviews=list(map(_as_it_stands, page.items)), next=page.next, status=status)


@router.get("/reviews/{review_id}")
async def review(daemon: Running, visitor: Reader, review_id: str, done: Done = None) -> Response:
    return await _review(daemon, visitor, review_id, done=done)


@router.post("/reviews/{review_id}/answer")
async def answer(
    daemon: Running,
    visitor: Sender,
    review_id: str,
    answer: Annotated[Answer, Form()],
    pause: Annotated[int, Form(ge=0)],
    note: Typed = "",
) -> Response:
    try:
        await actions.answer(daemon, visitor.token, review_id, answer, note, pause)
    except HTTPException as refusal:
        return await _review(daemon, visitor, review_id, refusal, typed=note)
    return RedirectResponse(f"/reviews/{review_id}", 303)


@router.post("/reviews/{review_id}/findings/{finding_id}/dismiss")
async def dismiss(daemon: Running, visitor: Sender, review_id: str, finding_id: str, reason: Typed = "") -> Response:
    try:
        await actions.dismiss(daemon, visitor.token, review_id, finding_id, reason)
    except HTTPException as refusal:
        return await _review(daemon, visitor, review_id, refusal, typed=reason)
    return RedirectResponse(f"/reviews/{review_id}?done=dismissed", 303)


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


async def _review(
    daemon: Daemon,
    visitor: Visitor,
    review_id: str,
    refusal: HTTPException | None = None,
    *,
    typed: str = "",
    done: Done = None,
) -> Response:
    database = daemon.database
    stored = await lookups.review(database, review_id)
    change = (stored.repository_id, stored.review.change.key)
    return _page(
        "review",
        visitor,
        refusal.status_code if refusal else 200,
        review=_as_it_stands(stored).with_dismissals(await decisions.dismissals(database, *change)),
        latest=await reviews.latest(database, *change),
        events=await events.events(database, stored.review.id),
        refusal=refusal and refusal.detail,
        typed=typed,
        done=done,
    )


def _as_it_stands(stored: Stored) -> Review:
    """A review that has its answer no longer needs a person, though no worker has acted on it yet."""
    if len(stored.answered.decisions) > len(stored.review.decisions) and stored.review.status in ("queued", "running"):
        return stored.answered.but(verdict=None, reason="The answer is recorded, and Tercet acts on it next.")
    return stored.answered


def _page(template: str, visitor: Visitor, code: int = 200, /, **values: object) -> Response:
    return HTMLResponse(html.page(template, visitor=visitor, **values), code)
