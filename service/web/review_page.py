"""The page of one review, and the forms on it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from reports.web import html
from review.record import Answer
from service.daemon.app import Daemon
from service.store import decisions, events, reviews
from service.web import actions, lookups
from service.web.auth import Reader, Running, Sender, Visitor

router = APIRouter(include_in_schema=False)

Typed = Annotated[str, Form()]
Done = Literal["dismissed"] | None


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
    page = html.page(
        "review",
        visitor=visitor,
        review=lookups.as_it_stands(stored).with_dismissals(await decisions.dismissals(database, *change)),
        latest=await reviews.latest(database, *change),
        events=await events.events(database, stored.review.id),
        refusal=refusal and refusal.detail,
        typed=typed,
        done=done,
    )
    return HTMLResponse(page, refusal.status_code if refusal else 200)
