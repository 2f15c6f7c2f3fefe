"""What a token may do, for the forms and the API alike. A refusal is an `HTTPException` that says why."""

from fastapi import HTTPException

from integrations.github.forge import GitHubForge
from memory import store
from reports.pull_request import replies
from reports.wording import DECIDED
from review.errors import BadInput
from review.record import Answer
from review.value import storable
from service.actions import decisions
from service.actions.permissions import identify, needs_another
from service.daemon.app import Daemon
from service.store import reviews
from service.store.reviews import Stored
from service.store.tokens import Token
from service.web import lookups


async def answer(daemon: Daemon, token: Token, review_id: str, given: Answer, note: str, pause: int) -> None:
    _ensure_decider(token)
    stored = await lookups.review(daemon.database, review_id)
    if given != "request-changes" and await _interested(daemon, token, stored):
        raise HTTPException(403, replies.OWN_ESCALATION)
    async with daemon.database.transaction() as session:
        _ensure_open(await reviews.load(session, stored.review.id, lock=True), pause)
        try:
            await decisions.answer(session, stored.review.id, given, token.name, note)
        except BadInput as error:
            raise HTTPException(422 if given == "revise" and not note.strip() else 409, str(error)) from None


async def dismiss(daemon: Daemon, token: Token, review_id: str, finding_id: str, reason: str) -> None:
    _ensure_decider(token)
    stored = await lookups.review(daemon.database, review_id)
    if not any(each.id == finding_id for each in stored.review.findings):
        raise HTTPException(404, f"Review {stored.review.id} has no finding {finding_id}.")
    # A dismissal holds for the whole change, so it may clear what only a later review asks.
    latest = await reviews.latest(daemon.database, stored.repository_id, stored.review.change.key, read=True)
    guarded = any(
        needs_another(review, finding)
        for review in filter(None, [stored.answered, latest])
        for finding in review.findings
        if finding.id == finding_id
    )
    if guarded and await _interested(daemon, token, stored):
        raise HTTPException(403, replies.OWN_FINDING)
    try:
        await decisions.dismiss(daemon.database, stored.review.id, finding_id, token.name, reason)
    except BadInput as error:
        raise HTTPException(409 if reason.strip() else 422, str(error)) from None


async def forget(daemon: Daemon, token: Token, lesson_id: str) -> None:
    _ensure_decider(token)
    if not await store.forget(daemon.database, storable(lesson_id).lower(), token.name):
        raise HTTPException(404, f"There is no lesson {lesson_id} in force. It may have been forgotten already.")


def _ensure_decider(token: Token) -> None:
    if token.role != "decide":
        raise HTTPException(403, "This token may only view. Ask the operator for one made with `--role decide`.")


def _ensure_open(stored: Stored, pause: int) -> None:
    """An answer is about what its author saw, which a later pause may not be."""
    given = stored.answered.decisions
    if pause < len(given):
        first = given[pause]
        raise HTTPException(
            409, f"Too late: {first.author} already {DECIDED[first.answer]}, and the first answer stands."
        )
    if pause > len(given):
        raise HTTPException(409, f"Review {stored.review.id} has not reached pause {pause}. Read it again.")


async def _interested(daemon: Daemon, token: Token, stored: Stored) -> bool:
    change = stored.review.change
    if not stored.repository_id.startswith("github:") or token.name.lower() != (change.author or "").lower():
        return False
    forge = daemon.forges.get(stored.repository_id)
    # Only the team's rules can let an author in, and a replica that does not watch the repository cannot read them.
    return not isinstance(forge, GitHubForge) or (await identify(forge, change, token.name)).interested
