"""How changes ended: merged, or closed."""

from collections.abc import Collection
from typing import Literal

from integrations.postgres.database import Queries

Ending = Literal["merged", "closed"]

MAX_AT_ONCE = 20


async def of(database: Queries, repository_id: str, key: str) -> Ending | None:
    query = "SELECT ending FROM changes WHERE repository_id = %(id)s AND key = %(key)s"
    row = await database.row(query, id=repository_id, key=key)
    return row["ending"] if row else None


async def due(database: Queries, repository_id: str, listed: Collection[str]) -> list[str]:
    """The keys of the changes that have left the forge's list, and whose ending is yet to be learnt."""
    rows = await database.rows(
        """SELECT key FROM changes WHERE repository_id = %(id)s AND ending_due AND key <> ALL(%(listed)s)
           ORDER BY random() LIMIT %(limit)s""",
        id=repository_id,
        listed=list(listed),
        limit=MAX_AT_ONCE,
    )
    return [row["key"] for row in rows]


async def undo(database: Queries, repository_id: str, listed: Collection[str]) -> list[str]:
    """Forgets the endings of the changes that are listed again with no new review, and returns their keys."""
    rows = await database.rows(
        """UPDATE changes SET ending = NULL, ending_due = true
           WHERE repository_id = %(id)s AND key = ANY(%(listed)s) AND ending IS NOT NULL RETURNING key""",
        id=repository_id,
        listed=list(listed),
    )
    return [row["key"] for row in rows]


async def claim(session: Queries, repository_id: str, key: str, ending: Ending) -> bool:
    """Records the ending, in a transaction to commit once it has been dealt with. False if it is no longer due."""
    return bool(
        await session.run(
            """UPDATE changes SET ending = %(ending)s, ending_due = false
               WHERE repository_id = %(id)s AND key = %(key)s AND ending_due""",
            id=repository_id,
            key=key,
            ending=ending,
        )
    )
