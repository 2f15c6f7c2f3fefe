"""The lessons of all repositories together. One repository's are in `memory.store`."""

from typing import NamedTuple

from integrations.postgres.database import Queries
from review.memory import Lesson
from service.store.pagination import PAGE_SIZE, Page, next_position


class StoredLesson(NamedTuple):
    repository: str
    lesson: Lesson
    repository_id: str


async def page(database: Queries, after: int | None, limit: int = PAGE_SIZE) -> Page[StoredLesson]:
    """The lessons in force, newest first."""
    rows = await database.rows(
        f"""SELECT name, repository_id, lesson, position FROM lessons
            JOIN repositories ON repositories.id = repository_id
            WHERE forgotten_at IS NULL {"" if after is None else "AND position < %(after)s"}
            ORDER BY position DESC LIMIT %(limit)s + 1""",
        after=after,
        limit=limit,
    )
    found = [
        StoredLesson(row["name"], Lesson.model_validate(row["lesson"]), row["repository_id"]) for row in rows[:limit]
    ]
    return Page(found, next_position(rows, limit))


async def repository_of(database: Queries, lesson_id: str) -> str | None:
    row = await database.row("SELECT repository_id FROM lessons WHERE id = %(id)s", id=lesson_id)
    return row["repository_id"] if row else None


async def is_forgotten(database: Queries, lesson_id: str) -> bool:
    query = "SELECT FROM lessons WHERE id = %(id)s AND forgotten_at IS NOT NULL"
    return bool(await database.rows(query, id=lesson_id))
