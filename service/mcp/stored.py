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
from review.change import Repository
from review.errors import FORGES
from review.globs import matches
from review.memory import Lesson
from review.record import Review
from service.names import Name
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


class _Origin(NamedTuple):
    host: str
    path: str

    def among(self, known: Sequence[Repository]) -> list[Repository]:
        """The repositories that it may be. The host only tells namesakes apart, since SSH may use another name."""
        wanted = {self.path.lower(), *(str(Name(forge, self.path)).lower() for forge in FORGES)}
        named = [repository for repository in known if repository.name.lower() in wanted]
        return [repository for repository in named if f":{self.host.lower()}:" in repository.id] or named


@asynccontextmanager
async def open_watched(settings: Settings, root: Path) -> AsyncIterator[Watched]:
    origin = await _origin(root)
    names = [str(root), *filter(None, [origin.path])]
    async with _existing_database(settings) as database:
        known = await repositories.known(database)
        local = [repository for repository in known if repository.name.lower() == str(root).lower()]
        if not (ids := [repository.id for repository in (*local, *origin.among(known))]):
            raise NothingStored(f"Tercet has not watched {' or '.join(names)}, so it has no lessons or reviews of it.")
        yield Watched(database, ids)


async def lessons(watched: Watched, paths: Sequence[str]) -> list[Lesson]:
    """The lessons for these paths: those about particular files first, then the newest. With no paths, all of them."""
    memories = [StoredMemory(watched.database, repository_id) for repository_id in watched.ids]
    found = [lesson for memory in memories for lesson in await memory.lessons(MAX_CONSIDERED)]
    fitting = [
        lesson for lesson in found if not (paths and lesson.paths) or any(matches(p, lesson.paths) for p in paths)
    ]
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


async def _origin(root: Path) -> _Origin:
    """Takes only the host and `owner/name`, since the rest of a remote's address may hold a password."""
    url = (await Git(root).run("config", "--get", "remote.origin.url")).output.decode(errors="replace").strip()
    if url.startswith("/"):
        return _Origin("", url.rstrip("/"))
    found = re.search(
        r"(?:([\w.-]+)(?::\d+)?[:/](?:[\w.-]+/)*?|^|/)([\w.-]+/[\w.-]+?)(?:\.git)?/?$", url.rpartition("@")[2]
    )
    return _Origin(found[1] or "", found[2]) if found else _Origin("", "")
