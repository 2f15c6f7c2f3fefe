"""The audit trail. Triggers write nearly all of it, and the database lets nothing change it."""

import json

from integrations.postgres.database import Queries
from reports.commands.events import Event


async def events(database: Queries, review_id: str) -> list[Event]:
    """Oldest first: the review's own events, its change's until the next review, and its repository's while it ran.

    They begin with the override of its commit, if one held when the review began.
    """
    rows = await database.rows(
        """SELECT at, kind, actor, detail FROM (
               SELECT * FROM events WHERE review_id = %(id)s
               UNION ALL
               SELECT events.* FROM reviews own JOIN events USING (repository_id)
               WHERE own.id = %(id)s AND events.review_id IS NULL AND at >= own.created_at
                   AND events.change_key IN (own.change_key, '')
                   AND CASE events.change_key WHEN '' THEN at <= own.updated_at ELSE at < ALL (
                       SELECT created_at FROM reviews WHERE repository_id = own.repository_id
                           AND change_key = own.change_key AND position > own.position) END
               UNION ALL
               SELECT last.* FROM reviews own, LATERAL (
                   SELECT * FROM events WHERE (repository_id, change_key) = (own.repository_id, own.change_key)
                       AND review_id IS NULL AND kind IN ('override', 'override_ended') AND at < own.created_at
                   ORDER BY id DESC LIMIT 1) last
               WHERE own.id = %(id)s AND kind = 'override' AND detail->>'head' = record->'change'->>'head'
           ) found ORDER BY id""",
        id=review_id,
    )
    return [Event(**row) for row in rows]


async def record(session: Queries, review_id: str, kind: str, actor: str | None, **detail: object) -> None:
    """Adds an event to a review's trail, for an action that fires no trigger."""
    await session.run(
        "SELECT audit(repository_id, change_key, id, %(kind)s, %(actor)s, %(detail)s) FROM reviews WHERE id = %(id)s",
        id=review_id,
        kind=kind,
        actor=actor,
        detail=json.dumps(detail),
    )


async def record_on_change(
    session: Queries, repository_id: str, key: str, kind: str, actor: str | None, **detail: object
) -> None:
    """Like `record`, for what concerns a change whichever review it has."""
    await session.run(
        "SELECT audit(%(id)s, %(key)s, NULL, %(kind)s, %(actor)s, %(detail)s)",
        id=repository_id,
        key=key,
        kind=kind,
        actor=actor,
        detail=json.dumps(detail),
    )
