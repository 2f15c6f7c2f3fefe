"""A repository's memory in PostgreSQL. Rows are only ever added; those outside the window are the archive."""

import asyncio
from collections.abc import Sequence

from integrations.postgres.database import Queries
from memory.lessons import lessons_for_prompt
from memory.window import MAX_REVIEWS, entry, window
from review.change import Change
from review.memory import Entry, Lesson
from review.record import Recollection, Review
from review.value import digest

MAX_CONSIDERED = 2_000


class StoredMemory:
    def __init__(self, database: Queries, repository_id: str) -> None:
        self._database = database
        self._repository = repository_id

    async def recall(self, change: Change, paths: Sequence[str]) -> Recollection:
        # What came of its own earlier heads reaches a review as open findings.
        others = [past for past in await self.latest() if past.change != f"#{change.number}"]
        lessons = await self.lessons(MAX_CONSIDERED)
        return Recollection(window=window(others), lessons=await asyncio.to_thread(lessons_for_prompt, lessons, paths))

    async def remember(self, review: Review) -> None:
        written = entry(review).model_dump_json()
        await self._database.run(
            """INSERT INTO memory (repository_id, review_id, digest, entry)
               VALUES (%(repository)s, %(review)s, %(digest)s, %(entry)s) ON CONFLICT DO NOTHING""",
            repository=self._repository,
            review=review.id,
            digest=digest(written),
            entry=written,
        )

    async def latest(self, limit: int = MAX_REVIEWS) -> list[Entry]:
        """The latest reviews, newest first. A review that was decided again counts once, as it last stood."""
        rows = await self._database.rows(
            """SELECT entry FROM memory WHERE repository_id = %(repository)s AND NOT EXISTS (
                   SELECT FROM memory later WHERE later.review_id = memory.review_id AND later.id > memory.id)
               ORDER BY id DESC LIMIT %(limit)s""",
            repository=self._repository,
            limit=limit,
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
