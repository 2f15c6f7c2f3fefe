"""What the daemon's database holds about a checkout. Asking neither creates nor migrates a database."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from integrations.postgres.cluster import private_cluster
from integrations.postgres.connect import connect
from integrations.postgres.database import Database
from integrations.settings import reveal
from memory.store import MAX_CONSIDERED, StoredMemory
from review.memory import Lesson
from review.record import Review
from service.settings import Settings
from service.store import checkouts, repositories, reviews

NO_DATABASE = (
    "There is no Tercet database here, so there are no lessons or stored reviews. "
    "Set TERCET_DATABASE_URL or TERCET_HOME to the daemon's."
)


class NothingStored(Exception):
    """Not a failure: the message is the answer."""


class Watched(NamedTuple):
    database: Database
    ids: list[str]
    """A checkout can be watched both by its path and on its forge."""


@asynccontextmanager
async def open_watched(settings: Settings, root: Path) -> AsyncIterator[Watched]:
    names = await checkouts.aliases(root)
    async with _existing_database(settings) as database:
        if not (ids := checkouts.watched_ids(names, await repositories.known(database))):
            tried = " or ".join(dict.fromkeys(name.path for name in names))
            raise NothingStored(f"Tercet has not watched {tried}, so it has no lessons or reviews of it.")
        yield Watched(database, ids)


async def lessons(watched: Watched, paths: Sequence[str]) -> list[Lesson]:
    """The lessons for these paths: those about particular files first, then the newest. With no paths, all of them."""
    memories = [StoredMemory(watched.database, repository_id) for repository_id in watched.ids]
    found = [lesson for memory in memories for lesson in await memory.lessons(MAX_CONSIDERED)]
    fitting = [lesson for lesson in found if not paths or lesson.applies_to(paths)]
    return sorted(fitting, key=lambda lesson: (bool(lesson.paths), lesson.at), reverse=True)


async def latest(watched: Watched, change: int | str) -> tuple[Review, Review | None] | None:
    """The latest review of a pull request or a branch, and the latest that got as far as a verdict."""
    if (key := await reviews.last_reviewed(watched.database, watched.ids, change)) is None:
        return None
    newest = await reviews.latest(watched.database, *key)
    return (newest, await reviews.latest(watched.database, *key, read=True)) if newest else None


@asynccontextmanager
async def _existing_database(settings: Settings) -> AsyncIterator[Database]:
    url = reveal(settings.database_url)
    if not url and not (settings.home / "postgres/server/data").exists():
        raise NothingStored(NO_DATABASE)
    async with nullcontext(url) if url else private_cluster(settings.home) as address:
        # A pool would wait for a server that is not there, where this names the cause at once.
        await (await connect(address)).close()
        database = Database(address, 1, ())
        async with database.pool:
            if not await database.has_table("repositories"):
                raise NothingStored(NO_DATABASE)
            yield database
