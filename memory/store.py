"""A repository's memory in PostgreSQL. Entries are only ever added; those outside the window are the archive."""

import asyncio
from collections.abc import Iterable, Sequence
from hashlib import sha256

from integrations.postgres.database import Queries
from memory.lessons import lessons_for_prompt
from memory.window import MAX_REVIEWS, entry, window
from review.change import Change
from review.memory import Entry, Lesson
from review.record import Recollection, Review
from review.value import digest

MAX_CONSIDERED = 2_000
MAX_LISTED = 20


class StoredMemory:
    def __init__(self, database: Queries, repository_id: str) -> None:
        self._database = database
        self._repository = repository_id

    async def recall(self, change: Change, paths: Sequence[str]) -> Recollection:
        # What came of its own earlier heads reaches a review as open findings.
        others = await self._concerning(paths, except_change=change.key)
        lessons = await self.lessons(MAX_CONSIDERED)
        return Recollection(
            window=window(others, paths), lessons=await asyncio.to_thread(lessons_for_prompt, lessons, paths)
        )

    async def remember(self, review: Review) -> None:
        """Adds the review's entry, which from now on stands for its change."""
        new = entry(review)
        written, change = new.model_dump_json(), {"repository": self._repository, "change": review.change.key}
        async with self._database.transaction() as session:
            await session.run(
                """INSERT INTO memory (repository_id, review_id, digest, entry)
                   VALUES (%(repository)s, %(review)s, %(digest)s, %(entry)s) ON CONFLICT DO NOTHING""",
                repository=self._repository,
                review=review.id,
                digest=digest(written),
                entry=written,
            )
            await session.run(
                "DELETE FROM memory_files WHERE repository_id = %(repository)s AND change_key = %(change)s", **change
            )
            await session.run(
                """INSERT INTO memory_files (repository_id, change_key, file, memory_id)
                   SELECT %(repository)s, %(change)s, unnest(%(files)s::bytea[]), id FROM memory
                   WHERE review_id = %(review)s AND digest = %(digest)s ON CONFLICT DO NOTHING""",
                files=_hashes(new.paths),
                review=review.id,
                digest=digest(written),
                **change,
            )

    async def contents(self, paths: Sequence[str]) -> list[Lesson | Entry]:
        """The lessons and the latest entries. With `paths`, only what concerns those files."""
        lessons = await self.lessons()
        if not paths:
            return [*lessons, *await self._latest()]
        entries = [past.about(paths) for past in await self._concerning(paths)]
        return [*(lesson for lesson in lessons if lesson.applies_to(paths)), *entries]

    async def _concerning(self, paths: Iterable[str], except_change: str = "") -> list[Entry]:
        """The latest entries that say something about these files, newest first, and one for each change."""
        # Asking for each file's latest keeps the cost the same however often a file has been reviewed.
        rows = await self._database.rows(
            """SELECT entry FROM memory WHERE id = ANY (ARRAY(
                   SELECT DISTINCT memory_id FROM unnest(%(files)s::bytea[]) wanted, LATERAL (
                       SELECT memory_id FROM memory_files
                       WHERE repository_id = %(repository)s AND file = wanted AND change_key <> %(change)s
                       ORDER BY memory_id DESC LIMIT %(limit)s) latest
                   ORDER BY memory_id DESC LIMIT %(limit)s))
               ORDER BY id DESC""",
            repository=self._repository,
            files=_hashes(paths),
            change=except_change,
            limit=MAX_REVIEWS,
        )
        return [Entry.model_validate(row["entry"]) for row in rows]

    async def _latest(self) -> list[Entry]:
        """The latest entries that say something about any file, and the last few whatever they say, newest first.

        A review that was decided again counts once, as it last stood.
        """
        rows = await self._database.rows(
            """SELECT entry FROM memory WHERE id IN (
                   (SELECT DISTINCT memory_id FROM memory_files WHERE repository_id = %(repository)s
                    ORDER BY memory_id DESC LIMIT %(listed)s)
                   UNION
                   (SELECT id FROM memory WHERE repository_id = %(repository)s AND NOT EXISTS (
                        SELECT FROM memory later WHERE later.review_id = memory.review_id AND later.id > memory.id)
                    ORDER BY id DESC LIMIT %(last)s))
               ORDER BY id DESC""",
            repository=self._repository,
            listed=MAX_LISTED,
            last=MAX_REVIEWS,
        )
        return [Entry.model_validate(row["entry"]) for row in rows]

    async def teach(self, lesson: Lesson) -> None:
        await self._database.run(
            """INSERT INTO lessons (id, repository_id, lesson) VALUES (%(id)s, %(repository)s, %(lesson)s)
               ON CONFLICT DO NOTHING""",
            id=lesson.id,
            repository=self._repository,
            lesson=lesson.model_dump_json(),
        )

    async def lessons(self, limit: int | None = None) -> list[Lesson]:
        """The lessons in force, newest first."""
        rows = await self._database.rows(
            """SELECT lesson FROM lessons WHERE repository_id = %(repository)s AND forgotten_at IS NULL
               ORDER BY position DESC LIMIT %(limit)s""",
            repository=self._repository,
            limit=limit,
        )
        return [Lesson.model_validate(row["lesson"]) for row in rows]


async def forget(database: Queries, lesson_id: str, author: str) -> bool:
    """Retires a lesson.

    Returns False if no such lesson is in force. The row stays, as a record of what was once taught.
    """
    return bool(
        await database.run(
            """UPDATE lessons SET forgotten_at = now(), forgotten_by = %(author)s
               WHERE id = %(id)s AND forgotten_at IS NULL""",
            id=lesson_id,
            author=author,
        )
    )


def _hashes(paths: Iterable[str]) -> list[bytes]:
    return [sha256(path.encode()).digest() for path in paths]
