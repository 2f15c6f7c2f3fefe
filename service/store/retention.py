"""Deletes the rows that are bulky and no longer needed."""

from collections.abc import Sequence
from datetime import timedelta

from integrations.postgres.database import Queries
from service.store.reviews import UNFINISHED

BATCH = 500

_HAS_JOB = "id IN (SELECT args->>'review' FROM procrastinate_jobs WHERE status IN ('todo', 'doing'))"

# Each is one statement that skips locked rows, so replicas neither wait for each other nor hold up a review.
_PRUNING = {
    # A finished review is decided again from its record.
    "checkpoints": f"""
        WITH ended AS (
            SELECT id FROM reviews WHERE status NOT IN {UNFINISHED} AND NOT {_HAS_JOB}
                AND id IN (SELECT thread_id FROM checkpoints UNION SELECT thread_id FROM checkpoint_writes)
            LIMIT %(batch)s FOR NO KEY UPDATE SKIP LOCKED
        ), states AS (DELETE FROM checkpoints WHERE thread_id IN (TABLE ended)
        ), blobs AS (DELETE FROM checkpoint_blobs WHERE thread_id IN (TABLE ended)
        ), writes AS (DELETE FROM checkpoint_writes WHERE thread_id IN (TABLE ended)
        ) SELECT FROM ended""",
    # An unfinished review may carry findings whose calls belong to an earlier review of its change.
    "transcripts": f"""
        DELETE FROM transcripts WHERE call_id IN (
            SELECT call_id FROM transcripts WHERE at < now() - %(age)s AND NOT EXISTS (
                SELECT FROM calls JOIN reviews own ON own.id = review_id
                JOIN reviews sibling USING (repository_id, change_key)
                WHERE calls.id = call_id AND sibling.status IN {UNFINISHED})
            LIMIT %(batch)s FOR UPDATE SKIP LOCKED)""",
    # The row stays, so that the review's page can say why it shows no more than a quote.
    "excerpts": f"""
        UPDATE excerpts SET code = NULL WHERE review_id IN (
            SELECT review_id FROM excerpts JOIN reviews ON id = review_id
            WHERE code IS NOT NULL AND at < now() - %(age)s AND status NOT IN {UNFINISHED}
            LIMIT %(batch)s FOR UPDATE OF excerpts SKIP LOCKED)""",
    # An answer names no review, so all that arrived while an unfinished one was making its calls are kept.
    "answers": f"""
        WITH needed AS MATERIALIZED (
            SELECT created_at AS first, (SELECT max(at) FROM calls WHERE review_id = reviews.id) AS last
            FROM reviews WHERE status IN {UNFINISHED})
        DELETE FROM answers WHERE key IN (
            SELECT key FROM answers WHERE at < now() - %(age)s
                AND NOT EXISTS (SELECT FROM needed WHERE at BETWEEN first AND last)
            LIMIT %(batch)s FOR UPDATE SKIP LOCKED)""",
}


async def prune(database: Queries, age: timedelta) -> dict[str, int]:
    """Deletes the old rows, and returns how many of each kind."""
    return {name: await _in_batches(database, statement, age) for name, statement in _PRUNING.items()}


async def in_use(database: Queries, repository_ids: Sequence[str], age: timedelta) -> bool:
    """Whether one of these repositories has a review that is unfinished or recent."""
    return bool(
        await database.rows(
            f"""SELECT FROM reviews WHERE repository_id = ANY(%(ids)s)
                AND (status IN {UNFINISHED} OR updated_at > now() - %(age)s OR {_HAS_JOB}) LIMIT 1""",
            ids=list(repository_ids),
            age=age,
        )
    )


async def _in_batches(database: Queries, statement: str, age: timedelta) -> int:
    total = 0
    while (done := await database.run(statement, age=age, batch=BATCH)) == BATCH:
        total += done
    return total + done
