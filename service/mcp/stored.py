"""What the daemon's database holds about a checkout. Asking neither creates nor migrates a database."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from integrations.git.process import Git
from integrations.postgres.cluster import private_cluster
from integrations.postgres.connect import connect
from integrations.postgres.database import Database
from memory.store import MAX_CONSIDERED, StoredMemory
from review.globs import matches
from review.memory import Lesson
from review.record import Review
from service.settings import Settings, reveal
from service.store import repositories, reviews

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
    names = [str(root), *await _origin(root)]
    async with _existing_database(settings) as database:
        wanted = {name.lower() for name in names}
        ids = [each.id for each in await repositories.known(database) if each.name.lower() in wanted]
        if not ids:
            raise NothingStored(f"Tercet has not watched {' or '.join(names)}, so it has no lessons or reviews of it.")
        yield Watched(database, ids)


async def lessons(watched: Watched, paths: Sequence[str]) -> list[Lesson]:
    """Those about particular files first, then the newest. With no paths, all of them."""
    memories = [StoredMemory(watched.database, each) for each in watched.ids]
    found = [lesson for memory in memories for lesson in await memory.lessons(MAX_CONSIDERED)]
    fitting = [each for each in found if not (paths and each.paths) or any(matches(p, each.paths) for p in paths)]
    return sorted(fitting, key=lambda each: (bool(each.paths), each.at), reverse=True)


async def latest(watched: Watched, change: int | str) -> tuple[Review, Review | None] | None:
    """The latest review of a pull request or a branch, and the latest that got as far as a verdict."""
    row = await watched.database.row(
        """SELECT repository_id, change_key FROM reviews
           WHERE repository_id = ANY(%(ids)s) AND record -> 'change' ->> %(field)s::text = %(value)s
           ORDER BY position DESC LIMIT 1""",
        ids=watched.ids,
        field="number" if isinstance(change, int) else "branch",
        value=str(change),
    )
    if row is None:
        return None
    key = row["repository_id"], row["change_key"]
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
            if not await database.rows("SELECT WHERE to_regclass('repositories') IS NOT NULL"):
                raise NothingStored(NO_DATABASE)
            yield database


async def _origin(root: Path) -> list[str]:
    """Only `owner/name` is taken, since the rest of a remote's address may hold a password."""
    url = (await Git(root).run("config", "--get", "remote.origin.url")).output.decode(errors="replace").strip()
    if url.startswith("/"):
        return [url.rstrip("/")]
    return re.findall(r"[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", url)
