"""Which replica polls which repository, and when."""

from collections.abc import Collection

from integrations.postgres.database import Queries

MAX_IDLE_INTERVALS = 5
"""As a multiple of the time between polls."""


async def claim(
    database: Queries, replica: str, repository_ids: Collection[str], *, every: float, grace: float, most: int
) -> list[str]:
    """Take the repositories that are due, and book their next poll.

    One in which no review has moved is polled at a tenth of its idle time, unless a person is awaited.
    Another replica's repository is taken only when it is `grace` seconds late.
    """
    rows = await database.rows(
        """UPDATE repositories SET poller = %(replica)s, next_poll_at = now() + make_interval(secs => CASE
               WHEN EXISTS (SELECT FROM reviews WHERE repository_id = repositories.id AND status = 'awaiting_human')
               THEN %(every)s
               ELSE greatest(%(every)s, least(%(every)s * %(longest)s, extract(epoch FROM now() - coalesce(
                   (SELECT max(updated_at) FROM reviews WHERE repository_id = repositories.id), watched_since)) / 10))
               END)
           WHERE id IN (
               SELECT id FROM repositories WHERE id = ANY(%(ids)s) AND next_poll_at <= now() - make_interval(
                   secs => CASE WHEN coalesce(poller, %(replica)s) = %(replica)s THEN 0 ELSE %(grace)s END)
               ORDER BY next_poll_at LIMIT %(most)s FOR NO KEY UPDATE SKIP LOCKED)
           RETURNING id""",
        replica=replica,
        ids=list(repository_ids),
        every=float(every),
        grace=float(grace),
        longest=MAX_IDLE_INTERVALS,
        most=most,
    )
    return [row["id"] for row in rows]


async def report(database: Queries, repository_id: str, error: str | None) -> None:
    await database.run(
        """UPDATE repositories SET poll_error = %(error)s,
           polled_at = CASE WHEN %(error)s::text IS NULL THEN now() ELSE polled_at END WHERE id = %(id)s""",
        id=repository_id,
        error=error,
    )


async def wake(database: Queries, repository_id: str) -> bool:
    """Have a repository polled at once. False if it is not watched."""
    query = "UPDATE repositories SET next_poll_at = least(next_poll_at, now()) WHERE id = %(id)s"
    return bool(await database.run(query, id=repository_id))


async def release(database: Queries, replica: str) -> None:
    query = "UPDATE repositories SET poller = NULL, next_poll_at = now() WHERE poller = %(replica)s"
    await database.run(query, replica=replica)
