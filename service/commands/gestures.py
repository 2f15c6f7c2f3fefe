"""What the forge's own buttons mean to Tercet: Approve, Request changes, and resolving a thread."""

from collections.abc import Sequence

from integrations.forge import Host, IncomingComment, PostedReview, ReviewVerdict
from integrations.markdown import own_words
from integrations.postgres.database import Queries
from reports.pull_request import gestures, replies
from review.record import Review
from service.actions import decisions, permissions
from service.commands.context import CommandContext, Outcome, refuse, require
from service.commands.parse import commands
from service.store import askings
from service.store.commands import Inbox
from service.store.decisions import dismissals

IGNORED = Outcome(False)
MAX_NOTE_LENGTH = 300


async def note_asking(database: Queries, host: Host, review: Review) -> None:
    """Notes which reviews people had given on the forge before they could see this one's questions."""
    if review.current_verdict == "NEEDS_HUMAN" and not await askings.is_recorded(database, review):
        given = await host.discussion(review.change.pull_number).reviews()
        await askings.record(database, review, [posted.id for posted in given if posted.is_verdict])


def is_latest_verdict(comment: IncomingComment, posted: Sequence[PostedReview]) -> bool:
    """Whether the review still stands: it has not been dismissed, and its author has not changed their mind."""
    theirs = [review for review in posted if review.author == comment.author and review.is_verdict]
    return bool(theirs) and theirs[-1].id == comment.id and theirs[-1].state != "DISMISSED"


async def heed_verdict(context: CommandContext, verdict: ReviewVerdict) -> Outcome:
    """Takes a review's verdict for the answer to the open question. Most reviews answer none, and get no reply."""
    review, person, head = await context.current_review(), context.person, context.change.head
    if review is None or review.override:
        return IGNORED
    if review.status != "awaiting_human":
        return IGNORED if commands(context.comment.body) else _without_question(context, review, verdict)
    if refusal := permissions.refusal_to_answer(person, verdict):
        return Outcome(False, gestures.not_counted(refusal))
    require(person.is_approver, gestures.not_an_approver(verdict, head))
    require(context.comment.commit == head, gestures.other_commit(verdict, head))
    in_time = await askings.came_after(context.session, review, context.comment.id)
    require(in_time, gestures.too_early(verdict, head))
    # What goes with an Approve is about the whole change, and would make a poor lesson about the question.
    note = "" if verdict == "approve" else " ".join(own_words(context.comment.body))[:MAX_NOTE_LENGTH]
    await decisions.answer(context.session, review.id, verdict, person.login, note)
    return Outcome(True, replies.also_passed(review) if verdict == "approve" else "")


async def heed_resolution(context: CommandContext, finding_id: str) -> Outcome:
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
    require(not person.is_author, gestures.still_open(review))
    if refusal := permissions.refusal_to_dismiss(person, finding_id, [review]):
        refuse(gestures.not_waived(refusal))
    require(finding.severity == "warning", gestures.critical_stays(finding))
    await decisions.dismiss(context.session, review.id, finding_id, person.login, replies.RESOLVED, "waived")
    return Outcome(True)


def _without_question(context: CommandContext, review: Review, verdict: ReviewVerdict) -> Outcome:
    """Someone who could have answered, and approves what Tercet still holds back, is told what would pass it."""
    person = context.person
    holds = review.current_verdict == "REQUEST_CHANGES" or review.status == "failed"
    could_answer = person.is_approver and not permissions.refusal_to_answer(person, verdict)
    if verdict == "approve" and holds and could_answer and context.comment.commit == context.change.head:
        return Outcome(False, gestures.still_held(review))
    return IGNORED
