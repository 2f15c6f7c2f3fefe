"""What each commit's gate shows on the forge, and which replica may change it."""

from collections.abc import Collection, Mapping
from secrets import token_hex
from typing import NamedTuple

from integrations.postgres.database import Queries

_AT = "repository_id = %(repository)s AND head = %(head)s"


class Latest(NamedTuple):
    """A change's latest review."""

    review_id: str
    version: str
    """Differs after each save."""
    followed: bool
    """False once the change has moved on with no new review, as it does under a pause."""
    unread: bool
    """It is still to be read."""


async def shown(database: Queries, repository_id: str) -> dict[str, str]:
    rows = await database.rows("SELECT head, shown FROM gates WHERE repository_id = %(id)s", id=repository_id)
    return {row["head"]: row["shown"] for row in rows}


async def latest(database: Queries, repository_id: str, keys: Collection[str]) -> dict[str, Latest]:
    rows = await database.rows(
        """SELECT key, review_id, updated_at::text AS version, open AND status <> 'superseded' AS followed,
                  status IN ('queued', 'running') AND NOT was_read AS unread
           FROM changes JOIN reviews ON id = review_id WHERE changes.repository_id = %(id)s AND key = ANY(%(keys)s)""",
        id=repository_id,
        keys=list(keys),
    )
    return {row.pop("key"): Latest(**row) for row in rows}


async def claim(database: Queries, repository_id: str, head: str, last_seen: str | None) -> str | None:
    """Marks a gate as unknown, so that a crash leaves it due. None if it is no longer as `last_seen`."""
    token = f"claim {token_hex(8)}"
    if last_seen is None:
        query = "INSERT INTO gates VALUES (%(repository)s, %(head)s, %(token)s) ON CONFLICT DO NOTHING"
    else:
        query = f"""UPDATE gates SET shown = %(token)s WHERE (repository_id, head) IN (
            SELECT repository_id, head FROM gates WHERE {_AT} AND shown = %(seen)s FOR UPDATE SKIP LOCKED)"""
    claimed = await database.run(query, repository=repository_id, head=head, token=token, seen=last_seen)
    return token if claimed else None


async def hold(session: Queries, repository_id: str, head: str, token: str) -> bool:
    """Keeps other replicas from the gate until the transaction ends. False if one has taken the claim."""
    query = f"SELECT FROM gates WHERE {_AT} AND shown = %(token)s FOR UPDATE SKIP LOCKED"
    return bool(await session.rows(query, repository=repository_id, head=head, token=token))


async def record(session: Queries, repository_id: str, head: str, inputs: str) -> None:
    query = f"UPDATE gates SET shown = %(inputs)s, set_at = now() WHERE {_AT}"
    await session.run(query, repository=repository_id, head=head, inputs=inputs)


async def forget(database: Queries, repository_id: str, gone: Mapping[str, str]) -> None:
    await database.run(
        """DELETE FROM gates WHERE (repository_id, head) IN (
               SELECT repository_id, head FROM gates WHERE repository_id = %(id)s
                   AND (head, shown) IN (SELECT * FROM unnest(%(heads)s::text[], %(shown)s::text[]))
               FOR UPDATE SKIP LOCKED)""",
        id=repository_id,
        heads=list(gone),
        shown=list(gone.values()),
    )


async def withdrawn(database: Queries, repository_id: str, number: int) -> frozenset[int]:
    """The ids of the approvals that Tercet has taken back on a pull request."""
    query = "SELECT id FROM withdrawn_approvals WHERE repository_id = %(repository)s AND number = %(number)s"
    return frozenset(row["id"] for row in await database.rows(query, repository=repository_id, number=number))


async def add_withdrawn(database: Queries, repository_id: str, number: int, ids: Collection[int]) -> None:
    await database.run(
        """INSERT INTO withdrawn_approvals SELECT %(repository)s, %(number)s, unnest(%(ids)s::bigint[])
           ON CONFLICT DO NOTHING""",
        repository=repository_id,
        number=number,
        ids=list(ids),
    )
