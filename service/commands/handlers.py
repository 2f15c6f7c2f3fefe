"""What each command does. An action gives the reply, which is empty when a reaction says enough."""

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
from service.actions import decisions, explain
from service.actions.permissions import Person, needs_another
from service.commands.parse import Command, first_word, leading_glob
from service.store import changes, pauses, reviews

MIN_SHA_LENGTH = 7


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
    """As GitHub has it now."""
    is_open: bool
    person: Person
    thread: str | None
    """The id of the finding in whose thread it stands."""

    async def latest(self, *, read: bool = False) -> Review | None:
        return await reviews.latest(self.session, self.repository, self.change.key, read=read)


async def act(scene: CommandContext, command: Command) -> Outcome:
    if scene.person.standing == "stranger":
        return Outcome(False, replies.STRANGER)
    if command.name not in ACTIONS:
        nearest = get_close_matches(command.name[:40], ACTIONS, n=1, cutoff=0)[0]
        return Outcome(False, replies.unknown(command.name, nearest))
    try:
        async with scene.session.transaction():
            return Outcome(True, await ACTIONS[command.name](scene, command.text))
    except Refused as refusal:
        return Outcome(False, str(refusal))
    except BadInput as error:
        return Outcome(False, replies.refused(str(error)))


async def _answer(given: Answer, scene: CommandContext, text: str) -> str:
    _require(scene.person.standing == "member", replies.MEMBERS_ONLY)
    _require(given == "request-changes" or not scene.person.interested, replies.OWN_ESCALATION)
    _require(scene.is_open, replies.CLOSED)
    (sha, note), head = first_word(text), scene.change.head
    _require(len(sha) >= MIN_SHA_LENGTH and head.startswith(sha.lower()), replies.wrong_commit(given, text, head))
    review = await scene.latest()
    if review is None or review.change.head != head:
        raise Refused(replies.unreviewed(head))
    await decisions.answer(scene.session, review.id, given, scene.person.login, note)
    return ""


async def _dismiss(scene: CommandContext, text: str) -> str:
    _require(scene.person.standing == "member", replies.MEMBERS_ONLY)
    review = await _last_read(scene)
    finding, reason = _meant(scene, review, text)
    if finding is None:
        raise Refused(replies.which_finding("dismiss ID reason", review))
    _require(not (scene.person.interested and needs_another(review, finding)), replies.OWN_FINDING)
    await decisions.dismiss(scene.session, review.id, finding.id, scene.person.login, reason)
    return ""


async def _remember(scene: CommandContext, text: str) -> str:
    _require(scene.person.standing == "member", replies.MEMBERS_ONLY)
    review = await scene.latest(read=True)
    if review and (finding := _by_id(review, scene.thread)):
        glob: str | None = literal(finding.path)
    else:
        glob, text = leading_glob(text, [file.path for file in review.files] if review else [])
    paths = [glob] if glob else []
    lesson = await decisions.teach(scene.session, scene.repository, scene.person.login, text, paths, scene.change.label)
    return replies.remembered(lesson)


async def _explain(scene: CommandContext, text: str) -> str:
    review = await _last_read(scene)
    finding, _ = _meant(scene, review, text)
    if finding is None:
        raise Refused(replies.which_finding("explain ID", review))
    return explanation_comment(await explain.stored(scene.session, review, finding))


async def _review(scene: CommandContext, _: str) -> str:
    session, change = scene.session, scene.change
    _require(scene.is_open, replies.CLOSED)
    _require(not change.draft, replies.DRAFT)
    _require(pauses.WHOLE_REPOSITORY not in await pauses.paused(session, scene.repository), replies.ALL_PAUSED)
    latest = await scene.latest()
    if latest and latest.change.head == change.head:
        _require(latest.status not in ("queued", "running"), replies.under_way(change.head))
        _require(scene.person.standing == "member" or not latest.requested, replies.ONCE_A_COMMIT)
    replacing = latest.id if latest else None
    started = await changes.start_review(session, scene.repository, change, replacing=replacing, requested=True)
    _require(started is not None, replies.under_way(change.head))
    return ""


async def _pause(scene: CommandContext, _: str) -> str:
    await pauses.pause(scene.session, scene.repository, scene.change.key, scene.person.login)
    return replies.PAUSED


async def _unpause(scene: CommandContext, _: str) -> str:
    lifted = await pauses.unpause(scene.session, scene.repository, scene.change.key)
    if pauses.WHOLE_REPOSITORY in await pauses.paused(scene.session, scene.repository):
        return replies.ALL_PAUSED
    _require(lifted, replies.NOT_PAUSED)
    return ""


async def _help(scene: CommandContext, _: str) -> str:
    return replies.manual(scene.change.head)


ACTIONS: dict[str, Callable[[CommandContext, str], Awaitable[str]]] = {
    "approve": partial(_answer, "approve"),
    "request-changes": partial(_answer, "request-changes"),
    "revise": partial(_answer, "revise"),
    "dismiss": _dismiss,
    "remember": _remember,
    "explain": _explain,
    "review": _review,
    "pause": _pause,
    "unpause": _unpause,
    "help": _help,
}


def _require(holds: bool, refusal: str) -> None:
    if not holds:
        raise Refused(refusal)


async def _last_read(scene: CommandContext) -> Review:
    if review := await scene.latest(read=True):
        return review
    raise Refused(replies.unreviewed(scene.change.head))


def _meant(scene: CommandContext, review: Review, text: str) -> tuple[Finding | None, str]:
    """The finding that the text names, or else the thread's, and the rest of the text."""
    word, rest = first_word(text)
    if named := _by_id(review, word.lower()):
        return named, rest
    return _by_id(review, scene.thread), text


def _by_id(review: Review, finding_id: str | None) -> Finding | None:
    return next((each for each in review.findings if each.id == finding_id), None)
