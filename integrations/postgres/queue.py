"""The queue of reviews and replies. A job names a review, sits in a queue of its repository, and locks its change.

The lock lets one job of a change run at a time, so its budget and its review have one writer.
"""

import json
from typing import Literal

from integrations.postgres.database import Queries
from review.value import digest

REVIEW, REPLY = TASKS = "review", "reply"

Lane = Literal["quick", "review", "reply"]
"""Quick jobs act on a person's word, and need no model."""
PRIORITY: dict[Lane, int] = {"quick": 1, "review": 0, "reply": -1}
"""A job that waits holds up its change's jobs of lower priority, and none of higher."""


def queue_name(repository_id: str, lane: Lane) -> str:
    """The name of a repository's queue for one lane.

    Each repository has queues of its own, so that daemons which watch different ones can share a database.
    """
    return digest(repository_id) + ("" if lane == "review" else f"-{lane}")


def _lock(repository_id: str, change_key: str) -> str:
    return f"{repository_id} {change_key}"


async def enqueue(
    session: Queries, repository_id: str, change_key: str, review_id: str, *, delay: float = 0, quick: bool = False
) -> None:
    await _defer(session, repository_id, change_key, "quick" if quick else "review", {"review": review_id}, delay)


async def enqueue_reply(session: Queries, repository_id: str, change_key: str, review_id: str, comment: str) -> None:
    """Queues the answer to a comment.

    `comment` is the key of the comment to answer. The calls are booked under the review.
    """
    await _defer(session, repository_id, change_key, "reply", {"review": review_id, "comment": comment})


async def _defer(
    session: Queries, repository_id: str, change_key: str, lane: Lane, arguments: dict[str, str], delay: float = 0
) -> None:
    """Adds a job in the caller's transaction, by procrastinate's SQL function, which spares importing it."""
    await session.run(
        """SELECT procrastinate_defer_jobs_v1(ARRAY[ROW(
               %(queue)s, %(task)s, %(priority)s, %(lock)s, NULL, %(arguments)s::jsonb,
               now() + make_interval(secs => %(delay)s)
           )::procrastinate_job_to_defer_v1])""",
        queue=queue_name(repository_id, lane),
        priority=PRIORITY[lane],
        task=REPLY if lane == "reply" else REVIEW,
        lock=_lock(repository_id, change_key),
        arguments=json.dumps(arguments),
        delay=delay,
    )


async def cancel(session: Queries, repository_id: str, change_key: str) -> None:
    """Stop a change's running review and drop its waiting ones, since one in backoff would block all later ones.

    Replies stay: a push does not answer a question.
    """
    await session.run(
        """SELECT procrastinate_cancel_job_v1(id, true, true) FROM procrastinate_jobs
           WHERE lock = %(lock)s AND task_name = %(task)s AND status IN ('todo', 'doing')""",
        lock=_lock(repository_id, change_key),
        task=REVIEW,
    )


async def recover_stalled(database: Queries, seconds: float) -> int:
    """Put back the jobs of workers that have been silent for this long, and say how many there were."""
    # Deleting a worker clears `worker_id` on its jobs.
    await database.run("SELECT procrastinate_prune_stalled_workers_v1(%(seconds)s)", seconds=seconds)
    orphaned = "status = 'doing' AND worker_id IS NULL"
    await database.run(f"DELETE FROM procrastinate_jobs WHERE {orphaned} AND abort_requested")
    return await database.run(
        f"""UPDATE procrastinate_jobs SET status = 'todo', attempts = attempts + 1
            WHERE {orphaned} AND NOT abort_requested"""
    )


async def end_backoff(database: Queries) -> None:
    await database.run(
        """UPDATE procrastinate_jobs SET scheduled_at = now()
           WHERE status = 'todo' AND attempts > 0 AND scheduled_at > now()"""
    )


async def hold_off(session: Queries, repository_id: str, change_key: str) -> bool:
    """Keeps a change's waiting reviews from starting until the transaction ends. False if one is running."""
    jobs = await session.rows(
        """SELECT status FROM procrastinate_jobs
           WHERE lock = %(lock)s AND task_name = %(task)s AND status IN ('todo', 'doing') FOR UPDATE""",
        lock=_lock(repository_id, change_key),
        task=REVIEW,
    )
    return all(job["status"] == "todo" for job in jobs)
