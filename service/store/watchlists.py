"""What each running replica watches, and what it cannot open."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from integrations.postgres.database import Queries


class Watched(NamedTuple):
    repository_ids: set[str]
    errors: dict[str, str]
    """Why a replica could not open a repository, by its name."""


async def renew(
    database: Queries, replica: str, repository_ids: Collection[str], errors: Mapping[str, str], seconds: float
) -> None:
    """Says what a replica watches. That holds for `seconds`, so the word of one that is killed lapses."""
    await database.run(
        """INSERT INTO watchlists VALUES (%(replica)s, %(ids)s, %(errors)s, now() + make_interval(secs => %(seconds)s))
           ON CONFLICT (replica) DO UPDATE
           SET repository_ids = excluded.repository_ids, errors = excluded.errors, lapses_at = excluded.lapses_at""",
        replica=replica,
        ids=list(repository_ids),
        errors=json.dumps(errors),
        seconds=seconds,
    )


async def remove(database: Queries, replica: str) -> None:
    """Deletes the replica's list, and those of replicas that died long ago."""
    query = "DELETE FROM watchlists WHERE replica = %(replica)s OR lapses_at < now() - interval '1 day'"
    await database.run(query, replica=replica)


async def of_all(database: Queries, asking: str) -> Watched:
    """The running replicas' lists as one. The replica that is `asking` is running, however late it is."""
    rows = await database.rows(
        "SELECT * FROM watchlists WHERE lapses_at > now() OR replica = %(asking)s ORDER BY replica", asking=asking
    )
    return Watched(
        {repository_id for row in rows for repository_id in row["repository_ids"]},
        {name: error for row in rows for name, error in row["errors"].items()},
    )
