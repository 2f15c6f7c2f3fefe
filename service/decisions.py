"""A person's answer to a paused review. Every way of answering comes through here."""

from checks.secrets import mask
from integrations.postgres import queue
from integrations.postgres.database import Database
from reports.wording import DECIDED
from review.errors import BadInput
from review.record import Answer, Review
from service import reviews


async def answer(database: Database, review_id: str, given: Answer, author: str, note: str = "") -> Review:
    """Record the answer and queue the review to act on it. Raises `BadInput` if it cannot be taken."""
    if given == "revise" and not note.strip():
        raise BadInput("A revision needs a note that tells the specialists what to look at.")
    async with database.transaction() as session:
        review, repository_id, answered = await reviews.load(session, review_id, lock=True)
        _ensure_waiting(review, answered)
        await session.run(
            "INSERT INTO decisions (review_id, pause, decision) VALUES (%(id)s, %(pause)s, %(decision)s)",
            id=review.id,
            pause=len(review.decisions),
            decision=review.decision(given, author, mask(note.strip())).model_dump_json(),
        )
        await reviews.save(session, review.but(status="queued"))
        await queue.enqueue(session, repository_id, review.change.key, review.id, quick=given != "revise")
    return review


def _ensure_waiting(review: Review, answered: Review) -> None:
    if review.status == "superseded":
        raise BadInput(f"Review {review.id} is superseded: {review.change.label} has moved on or was closed.")
    waiting = review.verdict == "NEEDS_HUMAN" and review.status != "failed"
    if answered.decisions and (not waiting or len(answered.decisions) > len(review.decisions)):
        first = answered.decisions[-1]
        raise BadInput(f"Too late: {first.author} already {DECIDED[first.answer]}, and the first answer stands.")
    if not waiting:
        raise BadInput(f"Review {review.id} is not waiting for an answer: it is {review.status}.")
