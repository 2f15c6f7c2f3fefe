"""What each command does. An action gives the reply, which is empty when a reaction says enough."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from integrations.postgres.database import Queries
from reports.commands.explain import comment as explanation_comment
from reports.pull_request import replies
from review.change import Change
from review.errors import BadInput
from review.finding import Finding
from review.globs import literal
from review.record import Answer, Review
from service.actions import decisions, explain, permissions
from service.actions.permissions import Person
from service.commands.parse import Command, first_word, leading_glob
from service.store import changes, pauses, polls, reviews

MIN_SHA_LENGTH = 7
SHA = re.compile(rf"[0-9a-f]{{{MIN_SHA_LENGTH},}}", re.IGNORECASE)


class Refused(Exception):
    """Its argument is the reply."""


class Outcome(NamedTuple):
    done: bool
    reply: str


@dataclass(frozen=True)
class CommandContext:
    """Where a command was given, and by whom."""

    session: Queries
    repository: str
    change: Change
    """As the forge has it now."""
    is_open: bool
    person: Person
    thread: str | None
    """The id of the finding in whose thread it stands."""

    async def latest(self, *, read: bool = False) -> Review | None:
        return await reviews.latest(self.session, self.repository, self.change.key, read=read)


async def act(context: CommandContext, command: Command) -> Outcome:
    if stranger := permissions.refusal_to_command(context.person):
        return Outcome(False, stranger)
    if command.name not in ACTIONS:
        nearest = get_close_matches(command.name[:40], ACTIONS, n=1, cutoff=0)[0]
        return Outcome(False, replies.unknown(command.name, nearest))
    try:
        async with context.session.transaction():
            return Outcome(True, await ACTIONS[command.name](context, command.text))
    except Refused as refusal:
        return Outcome(False, str(refusal))
    except BadInput as error:
        return Outcome(False, replies.refused(str(error)))


async def _answer(given: Answer, context: CommandContext, text: str) -> str:
    _refuse(permissions.refusal_to_answer(context.person, given))
    _require(context.is_open, replies.CLOSED)
    (sha, note), head = first_word(text), context.change.head
    if given == "continue" and not SHA.fullmatch(sha):
        # It settles nothing, so it need not name the commit.
        sha, note = head, text
    _require(len(sha) >= MIN_SHA_LENGTH and head.startswith(sha.lower()), replies.wrong_commit(given, text, head))
    review = await context.latest()
    if review is None or not review.change.is_same(context.change):
        raise Refused(replies.unreviewed(head))
    await decisions.answer(context.session, review.id, given, context.person.login, note)
    return ""


async def _dismiss(context: CommandContext, text: str) -> str:
    _refuse(permissions.refusal_to_decide(context.person))
    review = await _last_read(context)
    finding, reason = _meant(context, review, text)
    if finding is None:
        raise Refused(replies.which_finding("dismiss ID reason", review))
    _refuse(permissions.refusal_to_dismiss(context.person, finding.id, [review]))
    await decisions.dismiss(context.session, review.id, finding.id, context.person.login, reason)
    return ""


async def _remember(context: CommandContext, text: str) -> str:
    _refuse(permissions.refusal_to_decide(context.person))
    review = await context.latest(read=True)
    if review and (finding := review.finding(context.thread)):
        glob: str | None = literal(finding.path)
    else:
        glob, text = leading_glob(text, [file.path for file in review.files] if review else [])
    paths = [glob] if glob else []
    lesson = await decisions.teach(
        context.session, context.repository, context.person.login, text, paths, context.change.label
    )
    return replies.remembered(lesson)


async def _explain(context: CommandContext, text: str) -> str:
    review = await _last_read(context)
    finding, _ = _meant(context, review, text)
    if finding is None:
        raise Refused(replies.which_finding("explain ID", review))
    return explanation_comment(await explain.stored(context.session, review, finding))


async def _review(context: CommandContext, _: str) -> str:
    session, change = context.session, context.change
    _require(context.is_open, replies.CLOSED)
    _require(not change.draft, replies.DRAFT)
    _require(pauses.WHOLE_REPOSITORY not in await pauses.paused(session, context.repository), replies.ALL_PAUSED)
    latest = await context.latest()
    if latest and latest.change.is_same(change):
        _require(latest.status not in ("queued", "running"), replies.under_way(change.head))
        _refuse(permissions.refusal_to_review_again(context.person, latest))
    replacing = latest.id if latest else None
    may_approve = permissions.refusal_to_answer(context.person, "approve") is None
    started = await changes.start_review(
        session, context.repository, change, replacing=replacing, requested=True, lifts_refusals=may_approve
    )
    _require(started is not None, replies.under_way(change.head))
    await polls.wake(session, context.repository)
    return ""


async def _pause(context: CommandContext, _: str) -> str:
    await pauses.pause(context.session, context.repository, context.change.key, context.person.login)
    return replies.PAUSED


async def _unpause(context: CommandContext, _: str) -> str:
    lifted = await pauses.unpause(context.session, context.repository, context.change.key)
    if pauses.WHOLE_REPOSITORY in await pauses.paused(context.session, context.repository):
        return replies.ALL_PAUSED
    _require(lifted, replies.NOT_PAUSED)
    await polls.wake(context.session, context.repository)
    return ""


async def _help(context: CommandContext, _: str) -> str:
    return replies.manual(context.change.head)


ACTIONS: dict[str, Callable[[CommandContext, str], Awaitable[str]]] = {
    "approve": partial(_answer, "approve"),
    "request-changes": partial(_answer, "request-changes"),
    "revise": partial(_answer, "revise"),
    "continue": partial(_answer, "continue"),
    "dismiss": _dismiss,
    "remember": _remember,
    "explain": _explain,
    "review": _review,
    "pause": _pause,
    "unpause": _unpause,
    "help": _help,
}


def _refuse(refusal: str | None) -> None:
    if refusal:
        raise Refused(refusal)


def _require(holds: bool, refusal: str) -> None:
    if not holds:
        raise Refused(refusal)


async def _last_read(context: CommandContext) -> Review:
    if review := await context.latest(read=True):
        return review
    raise Refused(replies.unreviewed(context.change.head))


def _meant(context: CommandContext, review: Review, text: str) -> tuple[Finding | None, str]:
    """The finding that the text names, or else the thread's, and the rest of the text."""
    word, rest = first_word(text)
    if named := review.finding(word.lower()):
        return named, rest
    return review.finding(context.thread), text
