"""What each command does. An action gives the reply, which is empty when a reaction says enough."""

import re
from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from functools import partial

from memory.store import StoredMemory, forget
from reports.commands.explain import comment as explanation_comment
from reports.pull_request import replies
from review.change import MIN_SHA_LENGTH
from review.errors import BadInput
from review.finding import DismissalKind, Finding
from review.globs import literal
from review.record import Answer, Review
from service.actions import decisions, explain, overrides, permissions
from service.commands.context import CommandContext, Outcome, Refused, refuse, require
from service.commands.parse import Command, first_word, leading_glob
from service.replies import intake
from service.store import changes, pauses, polls, reviews
from service.store.decisions import dismissals

SHA = re.compile(rf"[0-9a-f]{{{MIN_SHA_LENGTH},}}", re.IGNORECASE)
INTO = re.compile(r"into\s+(\S+)\s*", re.IGNORECASE)


async def act(context: CommandContext, command: Command) -> Outcome:
    if stranger := permissions.refusal_to_command(context.person):
        return Outcome(False, stranger)
    if command.name not in ACTIONS:
        nearest = get_close_matches(command.name[:40], ACTIONS, n=1, cutoff=0)[0]
        return Outcome(False, replies.unknown(command.name, nearest))

    async def run() -> Outcome:
        return Outcome(True, await ACTIONS[command.name](context, command.text))

    return await context.attempt(run())


async def _answer(given: Answer, context: CommandContext, text: str) -> str:
    refuse(permissions.refusal_to_answer(context.person, given))
    if given == "continue" and not SHA.fullmatch(first_word(text)[0]):
        # It settles nothing, so it need not name the commit.
        text = f"{context.change.head} {text}"
    note, login = _after_head(given, context, text), context.person.login
    review = await context.current_review()
    try:
        if review is None:
            raise Refused(replies.unreviewed(context.change.head))
        await decisions.answer(context.session, review.id, given, login, note)
    except (Refused, BadInput) as refusal:
        if given != "request-changes":
            raise
        why = str(refusal) if isinstance(refusal, Refused) else replies.refused(str(refusal))
        why = replies.how_to_hold(why, context.change.head) if review and review.verdict == "APPROVE" else why
        if await overrides.revoke(context.session, context.repository, context.change, login):
            return f"{replies.OVERRIDE_ENDED} {why}"
        raise Refused(why) from None
    return replies.also_passed(review) if given == "approve" else ""


async def _override(context: CommandContext, text: str) -> str:
    refuse(permissions.refusal_to_override(context.person))
    reason, change = _after_head("override", context, text), context.change
    named = INTO.match(reason)
    if named and named[1] == change.target:
        reason = reason[named.end() :]
    elif await reviews.was_just_retargeted(context.session, context.repository, change):
        # The comment may be older than the retarget, and so be about another diff.
        raise Refused(replies.name_the_target(change, reason[named.end() :] if named else reason))
    await overrides.grant(context.session, context.repository, change, context.person.login, reason)
    return ""


async def _set_aside(kind: DismissalKind, command: str, context: CommandContext, text: str) -> str:
    refuse(permissions.refusal_to_decide(context.person))
    require(context.is_open or kind == "dismissed", replies.CLOSED)
    review = await _last_read(context)
    finding, reason = _named_finding(context, review, text)
    if finding is None:
        raise Refused(replies.which_finding(f"{command} ID reason", review))
    refuse(permissions.refusal_to_dismiss(context.person, finding.id, [review]))
    await decisions.dismiss(context.session, review.id, finding.id, context.person.login, reason, kind)
    return ""


async def _reopen(context: CommandContext, text: str) -> str:
    refuse(permissions.refusal_to_decide(context.person))
    require(context.is_open, replies.CLOSED)
    review = await _last_read(context)
    review = review.with_dismissals(await dismissals(context.session, context.repository, context.change.key))
    finding, _ = _named_finding(context, review, text)
    if finding is None:
        raise Refused(replies.which_to_reopen(review))
    require(finding.is_open or finding.dismissal is not None, replies.NOT_A_PERSONS)
    await decisions.reopen(context.session, review.id, finding.id, context.person.login)
    return ""


async def _ask(context: CommandContext, text: str) -> str:
    require(bool(text), replies.NO_QUESTION)
    require(context.is_open, replies.CLOSED)
    await ask(context, asked=True)
    return ""


async def ask(context: CommandContext, *, asked: bool) -> None:
    """Queues an answer to the comment. `asked` says that it has the command, and is surely meant for Tercet."""
    place = context.session, context.repository, context.change
    await intake.request(*place, context.comment, context.person, context.thread, asked=asked)


async def _forget(context: CommandContext, text: str) -> str:
    refuse(permissions.refusal_to_decide(context.person))
    # Someone's rights here say nothing about another repository's lessons.
    lessons = await StoredMemory(context.session, context.repository).lessons()
    wanted = first_word(text)[0].lower()
    if not (lesson := next((lesson for lesson in lessons if lesson.id == wanted), None)):
        raise Refused(replies.which_lesson([taught for taught in lessons if taught.source == context.change.label]))
    await forget(context.session, lesson.id, context.person.login)
    return replies.forgotten(lesson)


async def _remember(context: CommandContext, text: str) -> str:
    refuse(permissions.refusal_to_decide(context.person))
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
    finding, _ = _named_finding(context, review, text)
    if finding is None:
        raise Refused(replies.which_finding("explain ID", review))
    return explanation_comment(await explain.stored(context.session, review, finding))


async def _review(context: CommandContext, _: str) -> str:
    session, change = context.session, context.change
    require(context.is_open, replies.CLOSED)
    require(not change.draft, replies.DRAFT)
    require(not await pauses.is_paused(session, context.repository, pauses.WHOLE_REPOSITORY), replies.ALL_PAUSED)
    latest = await context.latest()
    if latest and latest.change.is_same(change):
        require(latest.status not in ("queued", "running"), replies.under_way(change.head))
        refuse(permissions.refusal_to_review_again(context.person, latest))
    replacing = latest.id if latest else None
    may_approve = permissions.refusal_to_answer(context.person, "approve") is None
    started = await changes.start_review(
        session, context.repository, change, replacing=replacing, requested=True, lifts_refusals=may_approve
    )
    require(started is not None, replies.under_way(change.head))
    await polls.wake(session, context.repository)
    return ""


async def _pause(context: CommandContext, _: str) -> str:
    await pauses.pause(context.session, context.repository, context.change.key, context.person.login)
    return replies.PAUSED


async def _unpause(context: CommandContext, _: str) -> str:
    lifted = await pauses.unpause(context.session, context.repository, context.change.key)
    if await pauses.is_paused(context.session, context.repository, pauses.WHOLE_REPOSITORY):
        return replies.ALL_PAUSED
    require(lifted, replies.NOT_PAUSED)
    await polls.wake(context.session, context.repository)
    return ""


async def _help(context: CommandContext, _: str) -> str:
    return replies.manual(context.change.head)


ACTIONS: dict[str, Callable[[CommandContext, str], Awaitable[str]]] = {
    "approve": partial(_answer, "approve"),
    "request-changes": partial(_answer, "request-changes"),
    "revise": partial(_answer, "revise"),
    "continue": partial(_answer, "continue"),
    "override": _override,
    "dismiss": partial(_set_aside, "dismissed", "dismiss"),
    "waive": partial(_set_aside, "waived", "waive"),
    "reopen": _reopen,
    "remember": _remember,
    "forget": _forget,
    "ask": _ask,
    "explain": _explain,
    "review": _review,
    "pause": _pause,
    "unpause": _unpause,
    "help": _help,
}


def _after_head(command: str, context: CommandContext, text: str) -> str:
    """What follows the SHA, which must be that of an open change's head."""
    require(context.is_open, replies.CLOSED)
    (sha, rest), head = first_word(text), context.change.head
    require(context.change.has_head(sha), replies.wrong_commit(command, text, head))
    return rest


async def _last_read(context: CommandContext) -> Review:
    if review := await context.latest(read=True):
        return review
    raise Refused(replies.unreviewed(context.change.head))


def _named_finding(context: CommandContext, review: Review, text: str) -> tuple[Finding | None, str]:
    """The finding that the text names, or else the thread's, and the rest of the text."""
    word, rest = first_word(text)
    if named := review.finding(word.lower()):
        return named, rest
    return review.finding(context.thread), text
