"""Reviews as they are stored."""

from typing import Any, NamedTuple

from integrations.postgres.database import Queries
from review.errors import BadInput
from review.record import Decision, Review

UNFINISHED = "('queued', 'running', 'awaiting_human')"
SELECT = """
    SELECT reviews.*,
        (SELECT coalesce(json_agg(call ORDER BY at), '[]') FROM calls WHERE review_id = reviews.id) AS calls,
        (SELECT coalesce(json_agg(decision ORDER BY pause), '[]') FROM decisions WHERE review_id = reviews.id) AS given,
        (SELECT cause FROM holds WHERE service <> 'github' ORDER BY until DESC LIMIT 1) AS held
    FROM reviews"""


class Stored(NamedTuple):
    review: Review
    repository_id: str
    answered: Review
    """The review with the decisions that have been given but not yet acted on."""


async def load(database: Queries, review_id: str, *, lock: bool = False) -> Stored:
    if lock:
        await database.run("SELECT FROM reviews WHERE id = %(id)s FOR NO KEY UPDATE", id=review_id)
    if row := await database.row(f"{SELECT} WHERE id = %(id)s", id=review_id):
        return _stored(row)
    raise BadInput(f"There is no review {review_id}. `tercet list` shows the ids.")


async def find(database: Queries, name: str) -> Stored:
    """By id, or the latest review of `OWNER/NAME#N` or `REPOSITORY@BRANCH`."""
    repository, mark, key = name.rpartition("#") if "#" in name else name.rpartition("@")
    if not mark:
        return await load(database, name.lower())
    row = await database.row(
        f"""{SELECT} WHERE change_key = %(key)s
            AND repository_id IN (SELECT id FROM repositories WHERE lower(name) = lower(%(repository)s))
            ORDER BY position DESC LIMIT 1""",
        repository=repository,
        key=key,
    )
    if row is None:
        raise BadInput(f"There is no review of {name}. `tercet list` shows what has been reviewed.")
    return _stored(row)


async def latest(database: Queries, repository_id: str, change_key: str, *, read: bool = False) -> Review | None:
    """A change's latest review or, with `read`, the latest that got as far as a verdict."""
    row = await database.row(
        f"""{SELECT} WHERE repository_id = %(id)s AND change_key = %(key)s {"AND was_read" if read else ""}
            ORDER BY position DESC LIMIT 1""",
        id=repository_id,
        key=change_key,
    )
    return _stored(row).answered if row else None


async def newest(database: Queries, status: str | None = None, most: int = 50) -> list[Review]:
    where = "WHERE status = %(status)s" if status else ""
    rows = await database.rows(f"{SELECT} {where} ORDER BY position DESC LIMIT %(most)s", status=status, most=most)
    return [_stored(row).review for row in rows]


async def save(database: Queries, review: Review) -> bool:
    """False, and nothing is written, if the review has been superseded."""
    return bool(
        await database.run(
            """UPDATE reviews SET status = %(status)s, verdict = %(verdict)s, record = %(record)s,
                   was_read = %(read)s, updated_at = now()
               WHERE id = %(id)s AND status <> 'superseded'""",
            id=review.id,
            status=review.status,
            verdict=review.verdict,
            read=review.was_read,
            record=record_of(review),
        )
    )


async def begin_attempt(database: Queries, review_id: str) -> int:
    """How many have failed so far. One that never ended has killed its worker, unless the database restarted."""
    [row] = await database.rows(
        """UPDATE reviews SET running_since = now(),
               attempts = attempts + coalesce(running_since > pg_postmaster_start_time(), false)::int
           WHERE id = %(id)s RETURNING attempts""",
        id=review_id,
    )
    return int(row["attempts"])


async def end_attempt(database: Queries, review_id: str, failed: int) -> None:
    query = "UPDATE reviews SET running_since = NULL, attempts = %(failed)s WHERE id = %(id)s"
    await database.run(query, id=review_id, failed=failed)


def record_of(review: Review) -> str:
    """Calls have their own table, since they are paid for whether or not the review is saved again."""
    return review.model_dump_json(exclude={"calls"})


def _stored(row: dict[str, Any]) -> Stored:
    review = Review.model_validate(row["record"] | {"status": row["status"], "calls": row["calls"]})
    if review.status == "queued" and row["held"] and not review.reason:
        review = review.but(reason=f"Waiting. {row['held']}")
    given = tuple(map(Decision.model_validate, row["given"]))
    return Stored(review, row["repository_id"], review.but(decisions=given))
