"""Works out what a comment, a review or a resolved thread asks of Tercet, and passes it to its handler."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from integrations.forge import Discussion, IncomingComment, ReviewVerdict
from reports.pull_request import markers, replies
from review.policy.gate import state_of
from review.record import Answer, Review
from service.commands import buttons
from service.commands.context import CommandContext, Outcome
from service.commands.handlers import act, ask
from service.commands.parse import Command, commands
from service.replies import intake
from service.store.commands import Inbox, Resolution

DECISIONS = (*get_args(Answer), "override")


class Request(NamedTuple):
    thread: str | None
    """The id of the finding in whose thread it stands."""
    commands: Sequence[Command]
    verdict: ReviewVerdict | None
    resolved: str | None
    """The id of the finding whose thread has been resolved."""
    wants_reply: bool
    """It has no command, but its words may be meant for Tercet."""

    @property
    def is_empty(self) -> bool:
        return not (self.commands or self.verdict or self.resolved or self.wants_reply)


def may_be_for_tercet(comment: IncomingComment, login: str) -> bool:
    """Whether the comment is worth storing. It asks the forge nothing."""
    return bool(comment.verdict or commands(comment.body)) or intake.is_candidate(comment, login)


def is_bare_verdict(comment: IncomingComment) -> bool:
    return comment.verdict is not None and not _commands(comment)


async def read_request(discussion: Discussion, comment: IncomingComment, latest: Review | None) -> Request:
    given = _commands(comment)
    thread = await _finding_of_thread(discussion, comment)
    addressed = thread is not None or intake.mentions_tercet(comment, await discussion.login())
    # Most reviews are of changes that Tercet has passed by itself, and are not worth a request.
    verdict_counts = (
        comment.verdict is not None
        and not any(command.name in DECISIONS for command in given)
        and latest is not None
        and (
            state_of(latest) != "success" or latest.decisions or latest.override or latest.change.head != comment.commit
        )
        and buttons.is_latest_verdict(comment, await discussion.reviews())
    )
    return Request(
        thread=thread,
        commands=given,
        verdict=comment.verdict if verdict_counts else None,
        resolved=comment.finding if isinstance(comment, Resolution) else None,
        wants_reply=addressed and not given,
    )


async def carry_out(context: CommandContext, request: Request) -> Outcome:
    """Does all that was asked. A verdict comes first, since it is about the question as its author saw it."""
    attempts = []
    if request.verdict:
        attempts.append(
            await context.attempt(buttons.apply_verdict(context, request.verdict, explains=not request.commands))
        )
    if request.resolved:
        attempts.append(await context.attempt(buttons.apply_resolution(context, request.resolved)))
    if request.wants_reply and context.is_open:
        attempts.append(await context.attempt(_answer_later(context)))
    # A command is refused each time that it is given, and anything else only once.
    earlier_replies = await Inbox(context.session, context.repository).replies_to(context.comment) if attempts else []
    outcomes = [outcome for outcome in attempts if outcome.done or outcome.reply not in earlier_replies]
    outcomes += [await act(context, command) for command in request.commands]
    return Outcome(any(outcome.done for outcome in outcomes), replies.joined(outcome.reply for outcome in outcomes))


def _commands(comment: IncomingComment) -> list[Command]:
    """The comment's commands, less a bare `/tercet approve` that only repeats its review's button."""
    return [command for command in commands(comment.body) if command != (comment.verdict, "")]


async def _answer_later(context: CommandContext) -> Outcome:
    await ask(context, asked=False)
    return Outcome(False)  # The answer is acknowledgement enough, and there may be none.


async def _finding_of_thread(discussion: Discussion, comment: IncomingComment) -> str | None:
    if comment.thread is None or comment.thread == comment.id:
        return None
    first = await discussion.inline_comment(comment.thread)
    return markers.finding_id(first.body) if first and first.author == await discussion.login() else None
