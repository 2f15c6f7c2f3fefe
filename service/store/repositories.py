"""The repositories that have been watched."""

from pathlib import Path

from integrations.postgres.database import Queries
from review.change import Repository
from review.errors import BadInput


async def register(database: Queries, repository: Repository) -> None:
    await database.run(
        "INSERT INTO repositories (id, name) VALUES (%(id)s, %(name)s) ON CONFLICT (id) DO UPDATE SET name = %(name)s",
        id=repository.id,
        name=repository.name,
    )


async def known(database: Queries) -> list[Repository]:
    return [Repository(**row) for row in await database.rows("SELECT id, name FROM repositories ORDER BY name")]


async def find(database: Queries, name: str | None) -> Repository:
    """The watched repository with this name or path. With no name, the only one."""
    if name is None:
        if len(watched := await known(database)) != 1:
            raise BadInput(f"Tercet has watched {len(watched)} repositories. Name one with --repo.")
        return watched[0]
    row = await database.row(
        "SELECT id, name FROM repositories WHERE lower(name) = lower(%(name)s) OR name = %(path)s",
        name=name,
        path=_absolute(name),
    )
    if row is None and name.endswith("/*"):
        raise BadInput(f"{name} is a pattern. Name one repository.")
    if row is None:
        raise BadInput(f"Tercet has not watched {name}. Check the name, or run `tercet serve --repo {name}` first.")
    return Repository(**row)


def _absolute(name: str) -> str:
    return str(Path(name).expanduser().resolve())
