"""When a review's questions were put, told by the forge's reviews that were there before. It needs no clock."""

from collections.abc import Collection

from integrations.postgres.database import Queries
from review.record import Review


async def is_recorded(database: Queries, review: Review) -> bool:
    """Whether all that an answer would now cover has been put to people before, in this pause."""
    query = "SELECT FROM askings WHERE review_id = %(id)s AND pause = %(pause)s AND keys @> %(keys)s::text[]"
    return bool(await database.rows(query, id=review.id, pause=len(review.decisions), keys=review.at_stake))


async def record(database: Queries, review: Review, earlier_reviews: Collection[int]) -> None:
    await database.run(
        """INSERT INTO askings VALUES (%(id)s, %(pause)s, %(keys)s, %(earlier)s)
           ON CONFLICT (review_id) DO UPDATE SET pause = %(pause)s, keys = %(keys)s, earlier_reviews = %(earlier)s""",
        id=review.id,
        pause=len(review.decisions),
        keys=review.at_stake,
        earlier=list(earlier_reviews),
    )


async def came_after(database: Queries, review: Review, forge_review: int) -> bool:
    """Whether a person's review on the forge was given after the open questions were put."""
    return bool(
        await database.rows(
            """SELECT FROM askings
               WHERE review_id = %(id)s AND pause = %(pause)s AND %(given)s <> ALL(earlier_reviews)""",
            id=review.id,
            pause=len(review.decisions),
            given=forge_review,
        )
    )
