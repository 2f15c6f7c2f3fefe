"""When each change's threads are next looked at, which have been closed, and the reactions that they have had."""

from collections.abc import Sequence
from typing import NamedTuple

from integrations.postgres.database import Queries
from review.finding import Finding

MAX_AT_ONCE = 10
MAX_WAIT_WHILE_HELD, MAX_WAIT = 300, 3_600
"""In seconds. Only while a review holds its change can a resolved thread move the gate."""

_FINDING = "(repository_id, change_key, finding_id) = (%(id)s, %(key)s, %(finding)s)"


class Due(NamedTuple):
    review_id: str
    buttons_count: bool
    """False for a change from before the buttons counted, until its threads have been read once."""


async def claim(database: Queries, repository_id: str, min_seconds: float) -> list[Due]:
    """Takes the decided reviews whose threads are due: at a tenth of their idle time, or all if the wait is 0."""
    rows = await database.rows(
        """UPDATE changes SET threads_read_at = now() WHERE repository_id = %(id)s AND key IN (
               SELECT key FROM changes JOIN reviews ON id = review_id
               WHERE changes.repository_id = %(id)s AND open AND status IN ('done', 'awaiting_human')
                   AND (%(least)s = 0 OR threads_read_at < now() - make_interval(secs => greatest(%(least)s, least(
                       extract(epoch FROM now() - updated_at) / 10,
                       CASE verdict WHEN 'APPROVE' THEN %(longest)s ELSE %(held)s END))))
               ORDER BY threads_read_at LIMIT %(limit)s FOR NO KEY UPDATE OF changes SKIP LOCKED)
           RETURNING review_id, heeds_gestures AS buttons_count""",
        id=repository_id,
        least=float(min_seconds),
        longest=MAX_WAIT,
        held=MAX_WAIT_WHILE_HELD,
        limit=MAX_AT_ONCE if min_seconds else None,
    )
    return [Due(**row) for row in rows]


async def start_counting_buttons(database: Queries, repository_id: str, key: str) -> None:
    query = "UPDATE changes SET heeds_gestures = true WHERE repository_id = %(id)s AND key = %(key)s"
    await database.run(query, id=repository_id, key=key)


async def mark_closed(database: Queries, repository_id: str, key: str, finding_ids: Sequence[str]) -> None:
    query = "INSERT INTO closed_threads SELECT %(id)s, %(key)s, unnest(%(findings)s::text[]) ON CONFLICT DO NOTHING"
    if finding_ids:
        await database.run(query, id=repository_id, key=key, findings=list(finding_ids))


async def mark_open(database: Queries, repository_id: str, key: str, finding_id: str) -> None:
    query = f"DELETE FROM closed_threads WHERE {_FINDING}"
    await database.run(query, id=repository_id, key=key, finding=finding_id)


async def was_closed(database: Queries, repository_id: str, key: str, finding_id: str) -> bool:
    """Whether the finding's thread may have been resolved while the finding was closed."""
    query = f"SELECT FROM closed_threads WHERE {_FINDING}"
    return bool(await database.rows(query, id=repository_id, key=key, finding=finding_id))


async def count_reactions(
    database: Queries, repository_id: str, key: str, finding: Finding, up: int, down: int
) -> None:
    """Stores the thumbs on a finding's comment. It gets its row with its first one."""
    await database.run(
        """INSERT INTO reactions (repository_id, change_key, finding_id, specialist, up, down)
           SELECT %(id)s, %(key)s, %(finding)s, %(specialist)s, %(up)s, %(down)s WHERE %(any)s OR EXISTS (
               SELECT FROM reactions WHERE (repository_id, change_key, finding_id) = (%(id)s, %(key)s, %(finding)s))
           ON CONFLICT ON CONSTRAINT reactions_pkey DO UPDATE SET up = excluded.up, down = excluded.down
           WHERE (reactions.up, reactions.down) <> (excluded.up, excluded.down)""",
        id=repository_id,
        key=key,
        finding=finding.id,
        specialist=finding.specialist,
        up=up,
        down=down,
        any=bool(up or down),
    )
