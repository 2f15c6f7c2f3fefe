"""What people do in the console, through the forms and the API alike. A refusal is an `HTTPException` that says why."""

from collections.abc import Callable

from fastapi import HTTPException

from memory import store
from reports.wording import DECIDED
from review.errors import BadInput
from review.record import Answer
from review.value import storable
from service.actions import decisions, permissions
from service.actions.permissions import Person
from service.daemon.app import Daemon
from service.store import reviews
from service.store.reviews import Stored
from service.store.tokens import Token
from service.web import lookups


async def answer(daemon: Daemon, token: Token, review_id: str, given: Answer, note: str, pause: int) -> None:
    _ensure_decider(token)
    stored = await lookups.review(daemon.database, review_id)
    await _ensure_allowed(daemon, token, stored, lambda person: permissions.refusal_to_answer(person, given))
    async with daemon.database.transaction() as session:
        _ensure_open(await reviews.load(session, stored.review.id, lock=True), pause)
        try:
            await decisions.answer(session, stored.review.id, given, token.name, note)
        except BadInput as error:
            raise HTTPException(422 if given == "revise" and not note.strip() else 409, str(error)) from None


async def dismiss(daemon: Daemon, token: Token, review_id: str, finding_id: str, reason: str) -> None:
    _ensure_decider(token)
    stored = await lookups.review(daemon.database, review_id)
    if not stored.review.finding(finding_id):
        raise HTTPException(404, f"Review {stored.review.id} has no finding {finding_id}.")
    # A dismissal holds for the whole change, so it may clear what only a later review asks.
    latest = await reviews.latest(daemon.database, stored.repository_id, stored.review.change.key, read=True)
    read = [stored.answered, *filter(None, [latest])]
    await _ensure_allowed(
        daemon, token, stored, lambda person: permissions.refusal_to_dismiss(person, finding_id, read)
    )
    try:
        await decisions.dismiss(daemon.database, stored.review.id, finding_id, token.name, reason)
    except BadInput as error:
        raise HTTPException(409 if reason.strip() else 422, str(error)) from None


async def forget(daemon: Daemon, token: Token, lesson_id: str) -> None:
    _ensure_decider(token)
    if not await store.forget(daemon.database, storable(lesson_id).lower(), token.name):
        raise HTTPException(404, f"There is no lesson {lesson_id} in force. It may have been forgotten already.")


def _ensure_decider(token: Token) -> None:
    if refusal := permissions.refusal_of_token(token):
        raise HTTPException(403, refusal)


def _ensure_open(stored: Stored, pause: int) -> None:
    """Raises unless the review is in that pause: an answer is about what its author saw."""
    given = stored.answered.decisions
    if pause < len(given):
        first = given[pause]
        raise HTTPException(
            409, f"Too late: {first.author} already {DECIDED[first.answer]}, and the first answer stands."
        )
    if pause > len(given):
        raise HTTPException(409, f"Review {stored.review.id} has not reached pause {pause}. Read it again.")


async def _ensure_allowed(
    daemon: Daemon, token: Token, stored: Stored, refusal: Callable[[Person], str | None]
) -> None:
    forge = daemon.forges.get(stored.repository_id)
    person = await permissions.token_holder(token, stored.review, forge.host if forge else None, fresh=True)
    if why := refusal(person):
        raise HTTPException(403, why)
