"""What the forge's own buttons mean to Tercet: Approve, Request changes, and resolving a thread."""

from collections.abc import Sequence

from integrations.forge import Host, IncomingComment, PostedReview, ReviewVerdict
from integrations.markdown import own_words
from integrations.postgres.database import Queries
from reports.pull_request import buttons, replies
from review.policy.gate import state_of
from review.record import Review
from service.actions import decisions, permissions
from service.commands.context import CommandContext, Outcome, refuse, require
from service.store import escalations, threads
from service.store.commands import Inbox
from service.store.decisions import dismissals

IGNORED = Outcome(False)
MAX_NOTE_LENGTH = 300


async def record_escalation(database: Queries, host: Host, review: Review) -> None:
    """Records which reviews people had given on the forge before they could see this review's questions."""
    if review.current_verdict == "NEEDS_HUMAN" and not await escalations.is_recorded(database, review):
        earlier = await escalations.before_edit(database, review) if review.recheck and not review.decisions else None
        if earlier is None:
            given = await host.discussion(review.change.pull_number).reviews()
            earlier = [posted.id for posted in given if posted.is_verdict]
        await escalations.record(database, review, earlier)


def is_latest_verdict(comment: IncomingComment, posted: Sequence[PostedReview]) -> bool:
    """Whether the review still stands: it has not been dismissed, and its author has not changed their mind."""
    theirs = [review for review in posted if review.author == comment.author and review.is_verdict]
    return bool(theirs) and theirs[-1].id == comment.id and theirs[-1].state != "DISMISSED"


async def apply_verdict(context: CommandContext, verdict: ReviewVerdict, *, explains: bool) -> Outcome:
    """Takes a review's verdict as the answer to the open question. With `explains`, says why if it changes nothing."""
    review, person, head = await context.current_review(), context.person, context.change.head
    if review is None or review.override or review.status != "awaiting_human":
        return Outcome(False, _why_it_changes_nothing(context, review, verdict) if explains else "")
    if refusal := permissions.refusal_to_answer(person, verdict):
        return Outcome(False, buttons.not_counted(refusal))
    require(person.is_approver, buttons.not_an_approver(verdict, head))
    require(context.comment.commit == head, buttons.other_commit(verdict, head))
    in_time = await escalations.came_after(context.session, review, context.comment.id)
    require(in_time, buttons.too_early(verdict, review))
    # What goes with an Approve is about the whole change, and would make a poor lesson about the question.
    note = "" if verdict == "approve" else " ".join(own_words(context.comment.body))[:MAX_NOTE_LENGTH]
    await decisions.answer(context.session, review.id, verdict, person.login, note)
    return Outcome(True, replies.also_passed(review) if verdict == "approve" else "")


async def apply_resolution(context: CommandContext, finding_id: str) -> Outcome:
    """Waives the warning whose thread a member has resolved."""
    review, person = await context.current_review(), context.person
    if review is None:
        # There has just been a push. The thread is looked at again once that has been reviewed.
        await Inbox(context.session, context.repository).drop_resolutions(context.comment.number, context.comment.id)
        return IGNORED
    review = review.with_dismissals(await dismissals(context.session, context.repository, context.change.key))
    finding = review.finding(finding_id)
    if finding is None or not finding.is_open or finding.severity == "suggestion" or finding.key in review.approved:
        return IGNORED
    if person.is_author:
        earlier_replies = await Inbox(context.session, context.repository).replies_to(context.comment)
        return IGNORED if buttons.has_named(earlier_replies, finding) else Outcome(False, buttons.still_open(review))
    if refusal := permissions.refusal_to_dismiss(person, finding_id, [review]):
        refuse(buttons.not_waived(refusal))
    require(not permissions.is_high_stakes(review, finding), buttons.takes_a_reason(finding))
    was_closed = await threads.was_closed(context.session, context.repository, context.change.key, finding_id)
    require(not was_closed, buttons.open_again(finding))
    await decisions.dismiss(context.session, review.id, finding_id, person.login, replies.RESOLVED, "waived")
    # After a push, whoever resolves a thread may well believe that it is fixed.
    return Outcome(True, buttons.waived_unfixed(review, finding) if finding.carried else "")


def _why_it_changes_nothing(context: CommandContext, review: Review | None, verdict: ReviewVerdict) -> str:
    """The reply to a verdict that differs from the gate, if its author could have answered. Otherwise empty."""
    person, change = context.person, context.change
    could_answer = person.is_approver and not permissions.refusal_to_answer(person, verdict)
    if not (could_answer and context.is_open and context.comment.commit == change.head) or change.draft:
        return ""
    if verdict == "request-changes":
        return buttons.still_passed(review) if review else ""
    passes = review is not None and (review.override or state_of(review) == "success")
    return buttons.still_held(review, change.head) if context.gates and not passes else ""
