"""Which summaries may say that a new head is being reviewed."""

from integrations.postgres.database import Queries
from review.change import Change

_AT = "repository_id = %(repository)s AND key = %(key)s"


async def begin(database: Queries, repository_id: str, change: Change) -> bool:
    """Records that the line is about to be written. False if no summary can be about another head."""
    return bool(
        await database.run(
            f"""UPDATE changes SET announced = true WHERE {_AT} AND %(head)s <> (
                    SELECT record->'change'->>'head' FROM reviews
                    WHERE repository_id = %(repository)s AND change_key = %(key)s AND (was_read OR status = 'failed')
                    ORDER BY position DESC LIMIT 1)""",
            repository=repository_id,
            key=change.key,
            head=change.head,
        )
    )


async def end(database: Queries, repository_id: str, key: str) -> None:
    query = f"UPDATE changes SET announced = false WHERE {_AT} AND announced"
    await database.run(query, repository=repository_id, key=key)


async def abandoned(database: Queries, repository_id: str) -> list[str]:
    """The keys of the changes that were closed, paused or made drafts before their new summary was posted."""
    query = "SELECT key FROM changes WHERE repository_id = %(id)s AND announced AND NOT open"
    return [row["key"] for row in await database.rows(query, id=repository_id)]
