"""What the pages and the API read. Lists go by position, so a page costs the same however much is stored."""

from datetime import datetime
from typing import Annotated, Generic, NamedTuple, TypeVar

from fastapi import HTTPException, Query

from integrations.postgres.database import Queries
from review.errors import BadInput
from review.memory import Lesson
from review.record import Status
from review.value import storable
from service.store import reviews
from service.store.reviews import Stored

PAGE = 25

Item = TypeVar("Item")
Cursor = Annotated[int | None, Query(ge=0, lt=2**63, description="The `next` of the page before.")]


class Page(NamedTuple, Generic[Item]):
    items: list[Item]
    next: int | None


class Taught(NamedTuple):
    repository: str
    lesson: Lesson


class Poll(NamedTuple):
    repository: str
    at: datetime | None
    error: str | None
    paused: bool


async def review(database: Queries, review_id: str) -> Stored:
    try:
        return await reviews.load(database, storable(review_id).lower())
    except BadInput as error:
        raise HTTPException(404, str(error)) from None


async def review_page(
    database: Queries, status: Status | None, after: int | None, most: int = PAGE, *, oldest_first: bool = False
) -> Page[Stored]:
    # As a parameter, a rare status would get the plan of a common one, which reads the whole table.
    wanted = f"status = '{status}'" if status else "true"
    beyond = "true" if after is None else f"position {'>' if oldest_first else '<'} %(after)s"
    async with database.transaction() as session:
        rows = await session.rows(
            f"""SELECT id, position FROM reviews WHERE {wanted} AND {beyond}
                ORDER BY position {"ASC" if oldest_first else "DESC"} LIMIT %(most)s + 1""",
            after=after,
            most=most,
        )
        found = [await reviews.load(session, row["id"]) for row in rows[:most]]
    return Page(found, rows[most - 1]["position"] if rows[most:] else None)


async def lesson_page(database: Queries, after: int | None, most: int = PAGE) -> Page[Taught]:
    """Those in force in any repository, newest first."""
    rows = await database.rows(
        f"""SELECT name, lesson, position FROM lessons JOIN repositories ON repositories.id = repository_id
            WHERE forgotten_at IS NULL {"" if after is None else "AND position < %(after)s"}
            ORDER BY position DESC LIMIT %(most)s + 1""",
        after=after,
        most=most,
    )
    found = [Taught(row["name"], Lesson.model_validate(row["lesson"])) for row in rows[:most]]
    return Page(found, rows[most - 1]["position"] if rows[most:] else None)


async def polls(database: Queries) -> list[Poll]:
    """Those that fail come first."""
    rows = await database.rows(
        """SELECT name AS repository, polled_at AS at, poll_error AS error,
                  EXISTS (SELECT FROM pauses WHERE repository_id = id AND change_key = '') AS paused
           FROM repositories ORDER BY poll_error IS NULL, name"""
    )
    return [Poll(**row) for row in rows]
