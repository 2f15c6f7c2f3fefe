"""Reviews as they are stored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from integrations.postgres.database import Queries
from integrations.postgres.job import OWNED, Job
from review.authority import Authority, Override
from review.change import Change
from review.errors import BadInput
from review.record import Decision, Review, outage_reason

UNFINISHED = "('queued', 'running', 'awaiting_human')"
OVERRIDDEN = """EXISTS (
    SELECT FROM overrides WHERE (repository_id, change_key) = (reviews.repository_id, reviews.change_key) AND in_force
        AND (override->>'head', override->>'target')
            IS NOT DISTINCT FROM (record->'change'->>'head', record->'change'->>'target'))"""
# In the same statement as the write, since a worker can freeze between two.
_STILL_OWNED = f"EXISTS (SELECT FROM procrastinate_jobs WHERE {OWNED})"
SELECT = """
    SELECT reviews.*,
        (SELECT coalesce(json_agg(call ORDER BY at), '[]') FROM calls
            WHERE review_id = reviews.id AND call->>'comment' IS NULL) AS calls,
        (SELECT coalesce(json_agg(decision ORDER BY pause), '[]') FROM decisions WHERE review_id = reviews.id) AS given,
        (SELECT cause FROM holds WHERE service IN ('model', 'budget') ORDER BY until DESC LIMIT 1) AS held,
        (SELECT override FROM overrides
         WHERE (repository_id, change_key) = (reviews.repository_id, reviews.change_key) AND in_force) AS override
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
    """Finds a review by its id, or the latest review of `OWNER/NAME#N` or `REPOSITORY@BRANCH`."""
    # A folder and a branch may each hold either mark, so every cut is tried.
    cuts = [at for at, character in enumerate(name) if character in "#@"]
    if not cuts:
        return await load(database, name.lower())
    row = await database.row(
        f"""{SELECT} WHERE (repository_id, change_key) IN (
                SELECT repositories.id, cut.key FROM unnest(%(names)s::text[], %(keys)s::text[]) AS cut (name, key)
                JOIN repositories ON lower(repositories.name) = lower(cut.name))
            ORDER BY position DESC LIMIT 1""",
        names=[name[:at] for at in cuts],
        keys=[name[at + 1 :] for at in cuts],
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


async def was_just_retargeted(database: Queries, repository_id: str, change: Change) -> bool:
    """Whether the change's review at the last complete poll, or any since, saw it aimed elsewhere."""
    rows = await database.rows(
        """WITH own AS (
               SELECT position, record->'change'->>'target' AS target, created_at < polled_at AS is_old
               FROM reviews JOIN repositories ON repositories.id = repository_id
               WHERE repository_id = %(id)s AND change_key = %(key)s)
           SELECT FROM own WHERE target <> %(target)s AND position >= ALL (SELECT position FROM own WHERE is_old)""",
        id=repository_id,
        key=change.key,
        target=change.target,
    )
    return bool(rows)


async def load_all(database: Queries, review_ids: Sequence[str]) -> list[Stored]:
    query = f"{SELECT} WHERE id = ANY(%(ids)s) ORDER BY array_position(%(ids)s::text[], id)"
    return [_stored(row) for row in await database.rows(query, ids=list(review_ids))]


async def failed(database: Queries) -> list[str]:
    """The ids of the failed and cancelled reviews that are the latest of an open change."""
    rows = await database.rows(
        "SELECT id FROM changes JOIN reviews ON id = review_id WHERE open AND status = 'failed' ORDER BY position"
    )
    return [row["id"] for row in rows]


async def with_finding(database: Queries, finding_id: str) -> str | None:
    """The id of the latest review that has this finding, unless a review has that id itself."""
    row = await database.row(
        """SELECT id FROM reviews WHERE NOT EXISTS (SELECT FROM reviews WHERE id = %(id)s)
           AND EXISTS (SELECT FROM json_array_elements(record->'findings') AS finding WHERE finding->>'id' = %(id)s)
           ORDER BY position DESC LIMIT 1""",
        id=finding_id,
    )
    return row["id"] if row else None


async def last_reviewed(database: Queries, repository_ids: Sequence[str], change: int | str) -> tuple[str, str] | None:
    """The repository and key of the last change that was reviewed with this number, or from this branch."""
    row = await database.row(
        """SELECT repository_id, change_key FROM reviews
           WHERE repository_id = ANY(%(ids)s) AND record -> 'change' ->> %(field)s::text = %(value)s
           ORDER BY position DESC LIMIT 1""",
        ids=list(repository_ids),
        field="number" if isinstance(change, int) else "branch",
        value=str(change),
    )
    return (row["repository_id"], row["change_key"]) if row else None


async def mark_cancelled(database: Queries, review_id: str, actor: str) -> None:
    await database.run("UPDATE reviews SET cancelled_by = %(actor)s WHERE id = %(id)s", actor=actor, id=review_id)


async def hold_while_unread(session: Queries, repository_id: str, change_key: str) -> bool:
    """Locks the change's review, if it is still being read. A worker saves before it posts, so it cannot post now."""
    return bool(
        await session.rows(
            """SELECT FROM reviews WHERE repository_id = %(id)s AND change_key = %(key)s
               AND status IN ('queued', 'running') AND NOT was_read FOR NO KEY UPDATE""",
            id=repository_id,
            key=change_key,
        )
    )


async def touch(database: Queries, review_id: str) -> None:
    """Makes the review's gate due, though the review itself is as it was."""
    await database.run("UPDATE reviews SET updated_at = clock_timestamp() WHERE id = %(id)s", id=review_id)


async def last_authority(database: Queries, repository_id: str, target: str | None = None) -> Authority | None:
    """Who could decide on pull requests to this target, or else to any, as one of the last few reviews found."""
    row = await database.row(
        """SELECT record->'authority' AS authority FROM (
               SELECT record FROM reviews WHERE repository_id = %(id)s ORDER BY updated_at DESC LIMIT 20) recent
           WHERE record->>'authority' IS NOT NULL AND record->'change'->>'number' IS NOT NULL
               AND (%(target)s::text IS NULL OR record->'change'->>'target' = %(target)s) LIMIT 1""",
        id=repository_id,
        target=target,
    )
    return Authority.model_validate(row["authority"]) if row else None


async def save(database: Queries, review: Review, job: Job | None = None, *, unposted: bool = False) -> bool:
    """Stores the review. False, and nothing is written, if it has been superseded or the worker has lost its `job`."""
    return bool(
        await database.run(
            f"""UPDATE reviews SET status = %(status)s, verdict = %(verdict)s, record = %(record)s,
                   was_read = %(read)s, unposted = %(unposted)s, updated_at = now()
               WHERE id = %(review)s AND status <> 'superseded' AND {_STILL_OWNED if job else "true"}""",
            review=review.id,
            id=job and job.id,
            attempts=job and job.attempt,
            unposted=unposted,
            status=review.status,
            verdict=review.verdict,
            read=review.was_read,
            record=record_of(review),
        )
    )


async def begin_attempt(database: Queries, job: Job) -> int | None:
    """Returns how many attempts have failed, or None if the job is lost.

    One that never ended killed its worker, unless the database restarted or it got further than the one before.
    """
    row = await database.row(
        f"""UPDATE reviews SET running_since = now(), attempted_from = reached,
                attempts = CASE WHEN running_since IS NULL OR running_since < pg_postmaster_start_time() THEN attempts
                    WHEN reached IS DISTINCT FROM attempted_from THEN 0 ELSE attempts + 1 END
            FROM (SELECT max(checkpoint_id) AS reached FROM checkpoints WHERE thread_id = %(review)s) AS _
            WHERE id = %(review)s AND {_STILL_OWNED} RETURNING attempts""",
        review=job.review_id,
        id=job.id,
        attempts=job.attempt,
    )
    return int(row["attempts"]) if row else None


async def end_attempt(database: Queries, job: Job, failed: int) -> None:
    await database.run(
        f"UPDATE reviews SET running_since = NULL, attempts = %(failed)s WHERE id = %(review)s AND {_STILL_OWNED}",
        review=job.review_id,
        id=job.id,
        attempts=job.attempt,
        failed=failed,
    )


def record_of(review: Review) -> str:
    """The review as JSON, less its calls and its override, which hold whether or not it is saved again."""
    return review.model_dump_json(exclude={"calls", "override"})


def _stored(row: dict[str, Any]) -> Stored:
    review = Review.model_validate(row["record"] | {"status": row["status"], "calls": row["calls"]})
    if review.status == "queued" and row["held"] and not review.reason:
        review = review.but(reason=outage_reason(row["held"]))
    if review.status == "superseded" and review.reason_is_outage:
        review = review.but(reason="It ended while it waited, before there was a verdict.")
    if row["override"] and (override := Override.model_validate(row["override"])).covers(review.change):
        review = review.but(override=override)
    given = tuple(map(Decision.model_validate, row["given"]))
    return Stored(review, row["repository_id"], review.but(decisions=given))
