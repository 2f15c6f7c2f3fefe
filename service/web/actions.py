"""What people do in the console, through the forms and the API alike. A refusal is an `HTTPException` that says why.

An action that its own author has just carried out succeeds again and changes nothing, so a double click is one.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from fastapi import HTTPException

from checks.secrets import mask
from integrations.postgres.database import Queries
from memory import store
from reports import approval
from reports.commands.events import Event
from review.errors import BadInput
from review.finding import RANK, DismissalKind, Finding
from review.record import Answer, Review
from review.value import storable
from service.actions import decisions, operations, overrides, permissions
from service.actions.permissions import Person
from service.daemon.app import Daemon
from service.store import events, history, lessons, reviews
from service.store.decisions import dismissals
from service.store.reviews import Stored
from service.store.tokens import Token
from service.web import lookups


class Forbidden(HTTPException):
    """A refusal by the team's rules, which may be newer than the review's copy of them."""

    def __init__(self, why: str, person: Person) -> None:
        super().__init__(403, why)
        self.person = person


async def answer(
    daemon: Daemon, token: Token, review_id: str, given: Answer, note: str, pause: int, seen: str = ""
) -> None:
    """Answers an escalation. `seen` is the `approval.scope` that a page or the API showed."""
    stored = await _review(daemon, token, review_id)
    await _ensure_allowed(daemon, token, stored, lambda person: permissions.refusal_to_answer(person, given))
    async with _locked(daemon, stored, malformed=given == "revise" and not note.strip()) as (session, stored):
        answers = stored.answered.decisions
        if pause > len(answers):
            raise BadInput(f"Review {stored.review.id} has not reached pause {pause}. Read it again.")
        if first := next(iter(answers[pause:]), None):
            if (first.author, first.answer, first.note) == (token.name, given, _as_stored(note)):
                return
            raise decisions.too_late(first)
        if given == "approve" and stored.review.questions and seen not in ("", approval.scope(stored.review)):
            raise BadInput("What an approval would pass has changed since you read the review. Read it again.")
        await decisions.answer(session, stored.review.id, given, token.name, note)


async def dismiss(
    daemon: Daemon, token: Token, review_id: str, finding_id: str, reason: str, kind: DismissalKind
) -> None:
    stored = await _review(daemon, token, review_id)
    finding, change = _finding(stored, finding_id), (stored.repository_id, stored.review.change.key)
    # A dismissal holds for the whole change, so it may clear what only a later review asks.
    read = [stored.answered, *filter(None, [await reviews.latest(daemon.database, *change, read=True)])]
    await _ensure_allowed(
        daemon, token, stored, lambda person: permissions.refusal_to_dismiss(person, finding_id, read)
    )
    async with _locked(daemon, stored, malformed=not reason.strip()) as (session, stored):
        first = (await dismissals(session, *change)).get(finding_id)
        same = first and (first.author, first.kind, first.reason) == (token.name, kind, _as_stored(reason))
        if not (first and same and first.covers(finding.severity)):
            _ensure_unchanged(finding, read[-1])
            await decisions.dismiss(session, stored.review.id, finding_id, token.name, reason, kind)


async def reopen(daemon: Daemon, token: Token, review_id: str, finding_id: str) -> None:
    stored = await _review(daemon, token, review_id)
    _finding(stored, finding_id)
    await _ensure_allowed(daemon, token, stored, permissions.refusal_to_decide)
    async with _locked(daemon, stored) as (session, stored):
        trail = await events.events(session, (await history.load(session, stored)).latest_id)
        own = [event for event in trail if event.detail.get("finding") == finding_id]
        if not _ends_with(own, "reopen", token):
            await decisions.reopen(session, stored.review.id, finding_id, token.name)


async def override(daemon: Daemon, token: Token, review_id: str, reason: str) -> None:
    stored = await _review(daemon, token, review_id)
    await _ensure_allowed(daemon, token, stored, permissions.refusal_to_override)
    malformed = not 0 < len(reason.strip()) <= overrides.MAX_REASON_LENGTH
    async with _locked(daemon, stored, malformed=malformed) as (session, stored):
        await _ensure_current(session, stored)
        first = stored.review.override
        if not (first and (first.author, first.reason) == (token.name, _as_stored(reason))):
            await overrides.grant(session, stored.repository_id, stored.review.change, token.name, reason)


async def end_override(daemon: Daemon, token: Token, review_id: str) -> None:
    stored = await _review(daemon, token, review_id)
    await _ensure_allowed(daemon, token, stored, permissions.refusal_to_decide)
    async with _locked(daemon, stored) as (session, stored):
        if await overrides.revoke(session, stored.repository_id, stored.review.change, token.name):
            return
        own = [event for event in await events.events(session, stored.review.id) if event.kind.startswith("override")]
        if not _ends_with(own, "override_ended", token):
            raise BadInput(f"No override of {stored.review.change.head[:7]} is in force, so there is none to end.")


async def retry(daemon: Daemon, token: Token, review_id: str) -> str:
    """Retries a failed review, and returns the id of the new one."""
    async with _locked(daemon, await _review(daemon, token, review_id)) as (session, stored):
        own = [event for event in await events.events(session, stored.review.id) if event.kind == "retry"]
        if _ends_with(own, "retry", token):
            return str(own[-1].detail["review"])
        return (await operations.retry(session, stored.review.id, token.name)).id


async def forget(daemon: Daemon, token: Token, lesson_id: str) -> None:
    _ensure_decider(token)
    lesson_id = storable(lesson_id).lower()
    if repository_id := await lessons.repository_of(daemon.database, lesson_id):
        forge, known = daemon.forges.get(repository_id), await reviews.last_authority(daemon.database, repository_id)
        if why := await permissions.refusal_to_forget(token, known, forge.host if forge else None, fresh=True):
            raise HTTPException(403, why)
    if not await store.forget(daemon.database, lesson_id, token.name):
        raise HTTPException(404, f"There is no lesson {lesson_id} in force. It may have been forgotten already.")


async def _review(daemon: Daemon, token: Token, review_id: str) -> Stored:
    _ensure_decider(token)
    return await lookups.review(daemon.database, review_id)


def _finding(stored: Stored, finding_id: str) -> Finding:
    if finding := stored.review.finding(finding_id):
        return finding
    raise HTTPException(404, f"Review {stored.review.id} has no finding {finding_id}.")


def _ensure_unchanged(finding: Finding, latest: Review) -> None:
    """Refuses a finding that has been fixed or has become more severe since the review that showed it."""
    now = latest.finding(finding.id)
    if now is None or now.fixed_in:
        raise BadInput(f"Finding {finding.id} is fixed or gone in the latest review, {latest.id}.")
    if RANK[now.severity] < RANK[finding.severity]:
        raise BadInput(f"Finding {finding.id} has become more severe. Read the latest review, {latest.id}, first.")


@asynccontextmanager
async def _locked(daemon: Daemon, stored: Stored, *, malformed: bool = False) -> AsyncIterator[tuple[Queries, Stored]]:
    """Locks and reloads the review, so that a second click waits. `BadInput` becomes 409, or 422 if `malformed`."""
    try:
        async with daemon.database.transaction() as session:
            yield session, await reviews.load(session, stored.review.id, lock=True)
    except BadInput as error:
        raise HTTPException(422 if malformed else 409, str(error)) from None


def _as_stored(text: str) -> str:
    return storable(mask(text.strip()))


def _ends_with(trail: list[Event], kind: str, token: Token) -> bool:
    return bool(trail) and (trail[-1].kind, trail[-1].actor) == (kind, token.name)


def _ensure_decider(token: Token) -> None:
    if refusal := permissions.refusal_of_token(token):
        raise HTTPException(403, refusal)


async def _ensure_current(session: Queries, stored: Stored) -> None:
    past, review = await history.load(session, stored), stored.review
    if past.latest_id != review.id:
        raise BadInput(f"{review.change.label} has a newer review, {past.latest_id}. Read that one first.")
    if not past.followed:
        state = past.ending or "closed, a draft, or paused at a later commit"
        raise BadInput(f"{review.change.label} is {state}, so this review holds nothing back.")


async def _ensure_allowed(
    daemon: Daemon, token: Token, stored: Stored, refusal: Callable[[Person], str | None]
) -> None:
    forge = daemon.forges.get(stored.repository_id)
    person = await permissions.token_holder(token, stored.review, forge.host if forge else None, fresh=True)
    if why := refusal(person):
        raise Forbidden(why, person)
