"""The page of one review, and the forms on it."""

import asyncio
from collections.abc import Awaitable
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from reports.web import html
from review.record import Answer
from service import review_state
from service.actions import permissions
from service.daemon.app import Daemon
from service.store import events, excerpts, history, pauses, reviews
from service.web import actions, lookups
from service.web.auth import CurrentDaemon, Reader, Sender, Visitor
from service.web.controls import Controls

router = APIRouter(prefix="/reviews/{review_id}", include_in_schema=False)

FormText = Annotated[str, Form()]
Done = Literal["dismissed", "waived", "reopened", "retried"] | None


class Draft(NamedTuple):
    """What someone typed into one form."""

    form: str = ""
    text: str = ""


NO_DRAFT = Draft()


@router.get("")
async def review(
    daemon: CurrentDaemon, visitor: Reader, review_id: str, done: Done = None, still: bool = False
) -> Response:
    """The review's page. With `still` it does not reload itself, so that one can type while the review waits."""
    return await _page(daemon, visitor, review_id, done=done, still=still)


@router.post("/answer")
async def answer(
    daemon: CurrentDaemon,
    visitor: Sender,
    review_id: str,
    answer: Annotated[Answer, Form()],
    pause: Annotated[int, Form(ge=0)],
    note: FormText = "",
    seen: FormText = "",
) -> Response:
    action = actions.answer(daemon, visitor.token, review_id, answer, note, pause, seen)
    return await _submit(daemon, visitor, review_id, action, Draft("answer", note))


@router.post("/findings/{finding_id}/dismiss")
async def dismiss(
    daemon: CurrentDaemon, visitor: Sender, review_id: str, finding_id: str, reason: FormText = ""
) -> Response:
    action = actions.dismiss(daemon, visitor.token, review_id, finding_id, reason, "dismissed")
    return await _submit(daemon, visitor, review_id, action, Draft(finding_id, reason), "dismissed")


@router.post("/findings/{finding_id}/waive")
async def waive(
    daemon: CurrentDaemon, visitor: Sender, review_id: str, finding_id: str, reason: FormText = ""
) -> Response:
    action = actions.dismiss(daemon, visitor.token, review_id, finding_id, reason, "waived")
    return await _submit(daemon, visitor, review_id, action, Draft(finding_id, reason), "waived")


@router.post("/findings/{finding_id}/reopen")
async def reopen(daemon: CurrentDaemon, visitor: Sender, review_id: str, finding_id: str) -> Response:
    action = actions.reopen(daemon, visitor.token, review_id, finding_id)
    return await _submit(daemon, visitor, review_id, action, done="reopened")


@router.post("/override")
async def override(daemon: CurrentDaemon, visitor: Sender, review_id: str, reason: FormText = "") -> Response:
    action = actions.override(daemon, visitor.token, review_id, reason)
    return await _submit(daemon, visitor, review_id, action, Draft("override", reason))


@router.post("/override/end")
async def end_override(daemon: CurrentDaemon, visitor: Sender, review_id: str) -> Response:
    return await _submit(daemon, visitor, review_id, actions.end_override(daemon, visitor.token, review_id))


@router.post("/retry")
async def retry(daemon: CurrentDaemon, visitor: Sender, review_id: str) -> Response:
    return await _submit(daemon, visitor, review_id, actions.retry(daemon, visitor.token, review_id), done="retried")


async def _submit(
    daemon: Daemon,
    visitor: Visitor,
    review_id: str,
    action: Awaitable[object],
    draft: Draft = NO_DRAFT,
    done: Done = None,
) -> Response:
    """Leads to the change's latest review, where the action takes effect. A refusal keeps what was typed."""
    try:
        await action
    except HTTPException as refusal:
        return await _page(daemon, visitor, review_id, refusal=refusal, draft=draft, still=True)
    past = await history.load(daemon.database, await lookups.review(daemon.database, review_id))
    return RedirectResponse(f"/reviews/{past.latest_id}{f'?done={done}' if done else ''}", 303)


async def _page(
    daemon: Daemon,
    visitor: Visitor,
    review_id: str,
    *,
    still: bool,
    done: Done = None,
    refusal: HTTPException | None = None,
    draft: Draft = NO_DRAFT,
) -> Response:
    database, settings = daemon.database, daemon.settings
    stored = await lookups.review(database, review_id)
    state = latest = await review_state.load(database, settings, stored)
    if not state.is_latest:
        latest = await review_state.load(database, settings, await reviews.load(database, state.history.latest_id))
    if isinstance(refusal, actions.Forbidden):
        person = refusal.person
    else:
        person = await permissions.token_holder(visitor.token, stored.review, None, fresh=False)
    paused = await pauses.is_paused(database, stored.repository_id, stored.review.change.key)
    contents = html.WebContents(
        state.review,
        excerpts=await excerpts.load(database, stored.review),
        reactions=await history.reactions(database, stored),
        wait=state.wait,
    )
    # Highlighting a large review would hold up the polls and the workers, which share this loop.
    page = await asyncio.to_thread(
        html.page,
        "review",
        visitor=visitor,
        contents=contents,
        state=state,
        latest=latest,
        controls=Controls(state, visitor.token, person, paused),
        events=await events.events(database, stored.review.id),
        refusal=refusal and refusal.detail,
        draft=draft,
        done=done,
        still=still,
    )
    return HTMLResponse(page, refusal.status_code if refusal else 200)
