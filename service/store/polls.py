"""Which replica polls which repository, and when."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple, cast

from integrations.postgres.database import Queries
from service.store.watchlists import Watched

MAX_IDLE_INTERVALS = 5
"""The longest wait for an idle repository, as a multiple of the time between polls."""


class Poll(NamedTuple):
    repository: str
    at: datetime | None = None
    error: str | None = None
    paused: bool = False
    watched: bool = True
    """False if it is in no running replica's settings."""


async def claim(
    database: Queries, replica: str, repository_ids: Collection[str], *, every: float, grace: float, limit: int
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
               ORDER BY next_poll_at LIMIT %(limit)s FOR NO KEY UPDATE SKIP LOCKED)
           RETURNING id""",
        replica=replica,
        ids=list(repository_ids),
        every=float(every),
        grace=float(grace),
        longest=MAX_IDLE_INTERVALS,
        limit=limit,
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


async def now(database: Queries) -> datetime:
    [row] = await database.rows("SELECT now()")
    return cast(datetime, row["now"])


async def active(database: Queries, repository_ids: Collection[str], since: datetime) -> list[str]:
    """The repositories in which a review has been saved, or an override given or ended, since then."""
    rows = await database.rows(
        """SELECT repository_id FROM reviews WHERE repository_id = ANY(%(ids)s) AND updated_at >= %(since)s
           UNION SELECT repository_id FROM overrides WHERE repository_id = ANY(%(ids)s) AND updated_at >= %(since)s""",
        ids=list(repository_ids),
        since=since,
    )
    return [row["repository_id"] for row in rows]


async def release(database: Queries, replica: str) -> None:
    query = "UPDATE repositories SET poller = NULL, next_poll_at = now() WHERE poller = %(replica)s"
    await database.run(query, replica=replica)


async def latest(database: Queries, watched: Watched) -> list[Poll]:
    """The latest poll of every repository, and the names that never opened. Those that fail come first."""
    rows = await database.rows(
        """SELECT id, name, polled_at, poll_error,
                  EXISTS (SELECT FROM pauses WHERE repository_id = id AND change_key = '') AS paused
           FROM repositories"""
    )
    unopened = {name.lower(): Poll(name, error=error) for name, error in watched.errors.items()}
    found = []
    for row in rows:
        poll = Poll(row["name"], row["polled_at"], paused=row["paused"])
        if failure := unopened.pop(row["name"].lower(), None):
            found.append(poll._replace(error=failure.error))
        elif row["id"] in watched.repository_ids:
            found.append(poll._replace(error=row["poll_error"]))
        else:
            found.append(poll._replace(watched=False))
    return sorted([*found, *unopened.values()], key=lambda poll: (not poll.error, not poll.watched, poll.repository))


async def freshest(database: Queries, repository_ids: Collection[str]) -> tuple[float | None, str | None]:
    """The seconds since any of these repositories was last polled with success, and one of their errors."""
    [row] = await database.rows(
        """SELECT extract(epoch FROM now() - max(polled_at))::float8 AS seconds, max(poll_error) AS error
           FROM repositories WHERE id = ANY(%(ids)s)""",
        ids=list(repository_ids),
    )
    return row["seconds"], row["error"]


async def timestamps(database: Queries, repository_ids: Collection[str]) -> dict[str, float]:
    """The time of each repository's last good poll, or of when watching it began, by its name."""
    rows = await database.rows(
        """SELECT name, extract(epoch FROM coalesce(polled_at, watched_since))::float8 AS at
           FROM repositories WHERE id = ANY(%(ids)s)""",
        ids=list(repository_ids),
    )
    return {row["name"]: row["at"] for row in rows}


async def any_healthy(database: Queries, repository_ids: Collection[str]) -> bool:
    query = "SELECT FROM repositories WHERE id = ANY(%(ids)s) AND poll_error IS NULL LIMIT 1"
    return bool(await database.rows(query, ids=list(repository_ids)))
