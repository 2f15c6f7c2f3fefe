"""While a change or its whole repository is paused, no new review of it starts."""

from integrations.postgres.database import Queries
from review.change import Repository

WHOLE_REPOSITORY = ""


async def pause(database: Queries, repository_id: str, key: str, author: str) -> bool:
    """Pauses a change or a repository. False if it was paused already."""
    return bool(
        await database.run(
            """INSERT INTO pauses (repository_id, change_key, author) VALUES (%(id)s, %(key)s, %(author)s)
               ON CONFLICT DO NOTHING""",
            id=repository_id,
            key=key,
            author=author,
        )
    )


async def unpause(database: Queries, repository_id: str, key: str, actor: str = "") -> bool:
    """Lifts a pause. False if there was none. `actor` goes into the audit trail."""
    async with database.transaction() as session:
        await session.run("SELECT set_config('tercet.actor', %(actor)s, true)", actor=actor)
        query = "DELETE FROM pauses WHERE repository_id = %(id)s AND change_key = %(key)s"
        return bool(await session.run(query, id=repository_id, key=key))


async def paused(database: Queries, repository_id: str) -> set[str]:
    rows = await database.rows("SELECT change_key FROM pauses WHERE repository_id = %(id)s", id=repository_id)
    return {row["change_key"] for row in rows}


async def is_paused(database: Queries, repository_id: str, key: str) -> bool:
    """Whether the change is paused, by itself or with its whole repository."""
    return bool(await paused(database, repository_id) & {key, WHOLE_REPOSITORY})


async def all_paused(database: Queries) -> list[tuple[Repository, str]]:
    """Every pause in force, as its repository and its change's key."""
    rows = await database.rows(
        "SELECT id, name, change_key FROM pauses JOIN repositories ON id = repository_id ORDER BY name, change_key"
    )
    return [(Repository(id=row["id"], name=row["name"]), row["change_key"]) for row in rows]
