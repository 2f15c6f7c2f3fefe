"""The queue of reviews. A job names a review, sits in its repository's queue, and locks its change."""

from integrations.postgres.database import Queries
from review.value import digest

TASK = "review"


def queue_name(repository_id: str, *, quick: bool = False) -> str:
    """The name of a repository's queue.

    Each has its own, so that daemons which watch different ones can share a database.

    Quick jobs act on a person's word. They need no model, and go first.
    """
    return digest(repository_id) + ("-quick" if quick else "")


def _lock(repository_id: str, change_key: str) -> str:
    return f"{repository_id} {change_key}"


async def enqueue(
    session: Queries, repository_id: str, change_key: str, review_id: str, *, delay: float = 0, quick: bool = False
) -> None:
    """Adds a job in the caller's transaction, by procrastinate's SQL function, which spares importing it."""
    await session.run(
        """SELECT procrastinate_defer_jobs_v1(ARRAY[ROW(
               %(queue)s, %(task)s, %(priority)s, %(lock)s, NULL, jsonb_build_object('review', %(review)s::text),
               now() + make_interval(secs => %(delay)s)
           )::procrastinate_job_to_defer_v1])""",
        queue=queue_name(repository_id, quick=quick),
        priority=int(quick),
        task=TASK,
        lock=_lock(repository_id, change_key),
        review=review_id,
        delay=delay,
    )


async def cancel(session: Queries, repository_id: str, change_key: str) -> None:
    """Stop a change's running job and drop its waiting ones, since one in backoff would block all later ones."""
    await session.run(
        """SELECT procrastinate_cancel_job_v1(id, true, true) FROM procrastinate_jobs
           WHERE lock = %(lock)s AND status IN ('todo', 'doing')""",
        lock=_lock(repository_id, change_key),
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
