"""What people decide: answers, dismissals and lessons. Comments and commands alike come through here."""

from collections.abc import Sequence

from checks.secrets import mask
from integrations.postgres import queue
from integrations.postgres.database import Queries
from memory import lessons
from memory.store import StoredMemory, forget
from reports.wording import DECIDED
from review.errors import BadInput
from review.finding import Dismissal, DismissalKind, Finding, Ruling
from review.memory import Lesson
from review.record import Answer, Decision, Review
from service.actions import overrides
from service.store import changes, endings, events, polls, reviews, threads
from service.store.decisions import add_answer, add_dismissal, add_withdrawal, dismissals, remove_dismissal

NEEDS_REASON: dict[DismissalKind, str] = {
    "dismissed": "A dismissal needs a reason. Later reviews learn from it.",
    "waived": "A waiver needs a reason, such as when or where it will be fixed.",
}


async def answer(database: Queries, review_id: str, given: Answer, author: str, note: str = "") -> Review:
    """Record the answer and queue the review to act on it. Raises `BadInput` if it cannot be taken."""
    if given == "revise" and not note.strip():
        raise BadInput("A revision needs a note that tells the specialists what to look at.")
    async with database.transaction() as session:
        review, repository_id, answered = await reviews.load(session, review_id, lock=True)
        if not (given == "request-changes" and _may_be_held_back(review, answered)):
            _ensure_waiting(review, answered)
        if given == "continue" and not review.lacked_money:
            raise BadInput(f"There is nothing to continue: the budget left no file of {review.change.label} unread.")
        decision = review.decision(given, author, mask(note.strip()))
        await add_answer(session, review, decision)
        if given == "request-changes":
            await overrides.revoke(session, repository_id, review.change, author)
        if lesson := lessons.from_decision(review, decision):
            await StoredMemory(session, repository_id).teach(lesson)
        if review.was_read:
            await reviews.save(session, review.but(status="queued"))
        quick = decision.is_final and review.was_read
        await queue.enqueue(session, repository_id, review.change.key, review.id, quick=quick)
    return review


async def dismiss(
    database: Queries, review_id: str, finding_id: str, author: str, reason: str, kind: DismissalKind = "dismissed"
) -> Finding:
    """Sets a finding aside for as long as it gets no worse, and has the latest review decided again."""
    if not reason.strip():
        raise BadInput(NEEDS_REASON[kind])
    async with database.transaction() as session:
        review, repository_id, _ = await reviews.load(session, review_id, lock=True)
        finding = review.finding(finding_id)
        if finding is None or not (finding.is_open or finding.dismissal):
            raise BadInput(f"There is no open finding {finding_id} on {review.change.label}.")
        key = review.change.key
        if kind == "waived":
            await _ensure_not_ended(session, repository_id, review)
        dismissal = Dismissal(author=author, reason=mask(reason.strip()), kind=kind, severity=finding.severity)
        if lesson := lessons.from_dismissal(review, finding, dismissal):
            dismissal = dismissal.but(lesson=lesson.id)
        if not await add_dismissal(session, repository_id, key, finding_id, dismissal):
            first = (await dismissals(session, repository_id, key))[finding_id]
            raise BadInput(f"Too late: {first.author} already {first.kind} this finding.")
        if lesson:
            await StoredMemory(session, repository_id).teach(lesson)
        await _decide_again(session, repository_id, key)
    return finding


async def reopen(database: Queries, review_id: str, finding_id: str, author: str | None) -> None:
    """Undoes a dismissal or a waiver, and the lesson that it taught. A forge does not say who reopened a thread."""
    async with database.transaction() as session:
        review, repository_id, _ = await reviews.load(session, review_id, lock=True)
        await _ensure_not_ended(session, repository_id, review)
        key = review.change.key
        if not (dismissal := await remove_dismissal(session, repository_id, key, finding_id)):
            raise BadInput(f"Finding {finding_id} has been neither dismissed nor waived, so there is nothing to undo.")
        await events.record_on_change(session, repository_id, key, "reopen", author, finding=finding_id)
        await threads.mark_closed(session, repository_id, key, [finding_id])
        if dismissal.lesson and author:
            await forget(session, dismissal.lesson, author)
        is_read_again = await _read_again(session, repository_id, key, finding_id)
        if not is_read_again and (latest := await _decide_again(session, repository_id, key)):
            await reviews.touch(session, latest.id)
    await polls.wake(database, repository_id)


async def withdraw(database: Queries, review_id: str, finding_id: str, ruling: Ruling) -> None:
    """Takes a finding back, since the verifier has refuted it on someone's objection. It teaches nothing."""
    async with database.transaction() as session:
        review, repository_id, answered = await reviews.load(session, review_id, lock=True)
        latest = await reviews.latest(session, repository_id, review.change.key)
        at_rest = review.status in ("done", "awaiting_human") and answered.decisions == review.decisions
        finding = review.finding(finding_id)
        if not (latest and latest.id == review.id and at_rest and finding and finding.is_open):
            raise BadInput(f"Review {review.id} has moved on, so finding {finding_id} was not withdrawn.")
        await add_withdrawal(session, review.id, finding_id, ruling.but(round=review.revisions))
        await events.record(session, review.id, "withdrawal", None, finding=finding_id, reason=ruling.reason)
        await _decide_again(session, repository_id, review.change.key)


async def teach(
    database: Queries, repository_id: str, author: str, text: str, paths: Sequence[str] = (), source: str | None = None
) -> Lesson:
    if not 0 < len(text.strip()) <= lessons.MAX_LESSON_LENGTH:
        raise BadInput(f"A lesson needs some text, and at most {lessons.MAX_LESSON_LENGTH} characters of it.")
    lesson = Lesson(kind="remark", text=mask(text.strip()), paths=paths, author=author, source=source)
    await StoredMemory(database, repository_id).teach(lesson)
    return lesson


def too_late(first: Decision) -> BadInput:
    """The error for an answer that comes after another."""
    return BadInput(f"Too late: {first.author} already {DECIDED[first.answer]}, and the first answer stands.")


async def _read_again(session: Queries, repository_id: str, key: str, finding_id: str) -> bool:
    """Starts a review if a push has touched the finding since it was verified, so that gone code blocks nothing."""
    latest = await reviews.latest(session, repository_id, key)
    finding = latest.finding(finding_id) if latest and latest.status in ("done", "awaiting_human") else None
    if not (latest and finding and finding.recheck):
        return False
    tracked = (await changes.open_changes(session, repository_id)).get(key)
    return bool(tracked and await changes.start_review(session, repository_id, tracked.change, replacing=latest.id))


async def _decide_again(session: Queries, repository_id: str, key: str) -> Review | None:
    """Queues the change's latest review, and returns it. That of a change that is not followed stays as it was."""
    if not await changes.is_followed(session, repository_id, key):
        return None
    if latest := await reviews.latest(session, repository_id, key):
        await queue.enqueue(session, repository_id, key, latest.id, quick=latest.verdict is not None)
    return latest


async def _ensure_not_ended(session: Queries, repository_id: str, review: Review) -> None:
    if ending := await endings.of(session, repository_id, review.change.key):
        raise BadInput(f"{review.change.label} was {ending}, so its review stays as it was.")


def _may_be_held_back(review: Review, answered: Review) -> bool:
    """Whether a request for changes can be taken. It needs no question, but overturns no other person's answer."""
    unanswered = answered.decisions == review.decisions and not any(decision.is_final for decision in review.decisions)
    return unanswered and review.status not in ("superseded", "failed")


def _ensure_waiting(review: Review, answered: Review) -> None:
    if review.status == "superseded":
        raise BadInput(f"Review {review.id} is superseded: {review.change.label} has moved on or was closed.")
    waiting = review.verdict == "NEEDS_HUMAN" and review.status != "failed"
    if answered.decisions and (not waiting or len(answered.decisions) > len(review.decisions)):
        raise too_late(answered.decisions[-1])
    if not waiting:
        raise BadInput(f"Review {review.id} is not waiting for an answer: it is {review.status}.")
