"""Pages of reviews, each with what has since become of its change."""

from collections.abc import Sequence
from typing import NamedTuple

from integrations.postgres.database import Queries
from service.store import reviews, search
from service.store.endings import Ending
from service.store.pagination import PAGE_SIZE, Page
from service.store.reviews import OVERRIDDEN, Stored
from service.store.search import Search


class Listed(NamedTuple):
    stored: Stored
    repository: str
    """Its name today."""
    title: str
    """For the latest review, the change's title today."""
    ending: Ending | None
    number: int
    """Which of the change's reviews this is, from 1."""
    of: int
    can_retry: bool


async def page(
    database: Queries, wanted: Search, after: int | None, limit: int = PAGE_SIZE, *, oldest_first: bool = False
) -> Page[Listed]:
    return await _page(database, await search.positions(database, wanted, after, limit + 1, oldest_first), limit)


async def questions(database: Queries, after: int | None) -> Page[Listed]:
    """The reviews that wait for a person, oldest first. One that was passed by an override waits for nobody."""
    rows = await database.rows(
        f"""SELECT position FROM reviews WHERE status = 'awaiting_human' AND position > %(after)s AND NOT {OVERRIDDEN}
            ORDER BY position + 0 LIMIT %(limit)s + 1""",
        after=after or 0,
        limit=PAGE_SIZE,
    )
    return await _page(database, [row["position"] for row in rows], PAGE_SIZE)


async def of_reviews(database: Queries, review_ids: Sequence[str]) -> list[Listed]:
    rows = await database.rows("SELECT position FROM reviews WHERE id = ANY(%(ids)s) ORDER BY 1", ids=list(review_ids))
    return await _listed(database, [row["position"] for row in rows])


async def _page(database: Queries, positions: Sequence[int], limit: int) -> Page[Listed]:
    return Page(await _listed(database, positions[:limit]), positions[limit - 1] if positions[limit:] else None)


async def _listed(database: Queries, positions: Sequence[int]) -> list[Listed]:
    if not positions:
        return []
    rows = await database.rows(
        """SELECT own.id, name, ending, number, total, CASE WHEN review_id = own.id THEN seen->>'title' END AS title,
                  (open AND review_id = own.id AND status = 'failed') IS TRUE AND NOT EXISTS (
                      SELECT FROM pauses WHERE repository_id = own.repository_id AND change_key IN (own.change_key, '')
                  ) AS can_retry
           FROM reviews own JOIN repositories ON repositories.id = repository_id
           LEFT JOIN changes ON (changes.repository_id, key) = (own.repository_id, change_key), LATERAL (
               SELECT count(*) FILTER (WHERE position <= own.position) AS number, count(*) AS total FROM reviews
               WHERE (repository_id, change_key) = (own.repository_id, own.change_key)) siblings
           WHERE position = ANY(%(positions)s) ORDER BY array_position(%(positions)s::bigint[], position)""",
        positions=list(positions),
    )
    found = await reviews.load_all(database, [row["id"] for row in rows])
    return [
        Listed(
            stored,
            repository=row["name"],
            title=row["title"] or stored.review.change.title or stored.review.change.key,
            ending=row["ending"],
            number=row["number"],
            of=row["total"],
            can_retry=row["can_retry"],
        )
        for row, stored in zip(rows, found, strict=True)
    ]
