"""A change around one of its reviews: its other reviews, how it ended, and what people thought of its findings."""

from typing import NamedTuple

from integrations.postgres.database import Queries
from review.record import Review
from service.store.endings import Ending
from service.store.reviews import Stored

MAX_REVIEWS = 100

_OF_CHANGE = "repository_id = %(repository)s AND change_key = %(key)s"


class History(NamedTuple):
    reviews: list[Review]
    """Newest first, with no more than their change and their outcome."""
    earlier: int
    """How many more there are."""
    followed: bool
    """False once the change is closed, is a draft, or has moved on under a pause."""
    ending: Ending | None

    @property
    def latest_id(self) -> str:
        return self.reviews[0].id


class Reactions(NamedTuple):
    up: int
    down: int


async def load(database: Queries, stored: Stored) -> History:
    place = {"repository": stored.repository_id, "key": stored.review.change.key}
    rows = await database.rows(
        f"""SELECT id, status, verdict, created_at, record->'change' AS change, record->>'reason' AS reason,
                   count(*) OVER () AS total
            FROM reviews WHERE {_OF_CHANGE} ORDER BY position DESC LIMIT %(limit)s""",
        limit=MAX_REVIEWS,
        **place,
    )
    change = await database.row(
        "SELECT open, ending FROM changes WHERE repository_id = %(repository)s AND key = %(key)s", **place
    ) or {"open": False, "ending": None}
    return History([*map(Review.model_validate, rows)], rows[0]["total"] - len(rows), change["open"], change["ending"])


async def reactions(database: Queries, stored: Stored) -> dict[str, Reactions]:
    """The thumbs on each finding's comment, by the finding's id."""
    rows = await database.rows(
        f"SELECT finding_id, up, down FROM reactions WHERE {_OF_CHANGE} AND up + down > 0",
        repository=stored.repository_id,
        key=stored.review.change.key,
    )
    return {row["finding_id"]: Reactions(row["up"], row["down"]) for row in rows}
