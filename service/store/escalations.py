"""The forge's reviews that came before each escalation, and so cannot answer it. Their table is `askings`."""

from collections.abc import Collection

from integrations.postgres.database import Queries
from review.record import Review


async def is_recorded(database: Queries, review: Review) -> bool:
    """Whether all that an answer would now cover has been put to people before, in this pause."""
    query = "SELECT FROM askings WHERE review_id = %(id)s AND pause = %(pause)s AND keys @> %(keys)s::text[]"
    return bool(await database.rows(query, id=review.id, pause=len(review.decisions), keys=review.at_stake))


async def before_edit(database: Queries, review: Review) -> list[int] | None:
    """What was recorded when the review that an edit has replaced put the same questions. None if it did not."""
    row = await database.row(
        """SELECT keys @> %(keys)s::text[] AND pause = 0 AS same, earlier_reviews FROM (
               SELECT earlier.id FROM reviews own JOIN reviews earlier USING (repository_id, change_key)
               WHERE own.id = %(id)s AND earlier.position < own.position AND earlier.was_read
                   AND earlier.record->'change'->>'head' = %(head)s AND earlier.record->'change'->>'target' = %(target)s
                   AND earlier.record->'change'->>'base' = %(base)s
               ORDER BY earlier.position DESC LIMIT 1) replaced JOIN askings ON review_id = id""",
        id=review.id,
        keys=review.at_stake,
        **review.change.model_dump(include={"head", "target", "base"}),
    )
    return row["earlier_reviews"] if row and row["same"] else None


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
