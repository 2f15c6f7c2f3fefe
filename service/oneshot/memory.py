"""The daemon's lessons, for a single review that can reach its database. It starts no server and writes nothing."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import structlog

from integrations.settings import reveal
from memory.lessons import lessons_for_prompt
from review.change import Change
from review.memory import Lesson
from review.record import Recollection, Review
from service.logs import describe
from service.settings import Settings

TIMEOUT_SECONDS = 2


def daemon_lessons(settings: Settings) -> "DaemonLessons | None":
    """The daemon's lessons, or None with no model or no database. Finding that out loads no driver."""
    if not settings.has_model:
        return None
    if url := reveal(settings.database_url):
        return DaemonLessons(url)
    # Unlike `Path.exists`, this takes another user's folder for a missing one.
    if not os.path.exists(settings.home / "postgres/server/data/postmaster.pid"):  # noqa: PTH110
        return None
    from integrations.postgres.cluster import Cluster

    return DaemonLessons(Cluster(settings.home).url)


@dataclass(frozen=True)
class DaemonLessons:
    url: str = field(repr=False)

    async def recall(self, change: Change, paths: Sequence[str]) -> Recollection:
        """The lessons about these paths. After an error the review goes on without any, and the log says why."""
        reading = asyncio.create_task(_read(self.url, change))
        try:
            # Shielded, since a cancelled query would wait for the same silent server to confirm it.
            lessons = await asyncio.wait_for(asyncio.shield(reading), TIMEOUT_SECONDS)
        except Exception as error:
            late = {"cause": f"The database did not answer in {TIMEOUT_SECONDS} s."}
            why = late if isinstance(error, TimeoutError) else describe(error)
            structlog.get_logger().warning("reviewing without the daemon's lessons", cause=why["cause"].split("\n")[0])
            return Recollection()
        finally:
            reading.cancel()
        return Recollection(lessons=await asyncio.to_thread(lessons_for_prompt, lessons, paths))

    async def remember(self, review: Review) -> None:
        """Only the daemon's own reviews are remembered."""


async def _read(url: str, change: Change) -> list[Lesson]:
    """The lessons of every watched repository that the change belongs to, newest first."""
    from integrations.postgres.connect import connect
    from integrations.postgres.database import Session
    from memory.store import MAX_CONSIDERED, StoredMemory
    from service.store import checkouts, repositories

    connection = await connect(url)
    try:
        session = Session(connection)
        await session.run("BEGIN READ ONLY")
        if not await session.has_table("lessons"):
            return []
        known = await repositories.known(session)
        if change.number is None:
            ids = checkouts.watched_ids(await checkouts.aliases(Path(change.repository)), known)
        else:
            ids = [repository.id for repository in known if repository.name.lower() == change.repository.lower()]
        lessons = [lesson for id_ in ids for lesson in await StoredMemory(session, id_).lessons(MAX_CONSIDERED)]
        await session.run("ROLLBACK")
    finally:
        await connection.close()
    return sorted(lessons, key=lambda lesson: lesson.at, reverse=True)
