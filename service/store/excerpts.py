"""The code that each review shows. Any replica can read it here, with no mirror and no forge."""

from integrations.postgres.database import Queries
from review.excerpt import Excerpts
from review.record import Review
from service import names


async def load(database: Queries, review: Review) -> Excerpts:
    row = await database.row("SELECT code FROM excerpts WHERE review_id = %(id)s", id=review.id)
    kept = Excerpts.model_validate(row["code"]) if row and row["code"] else Excerpts(expired=row is not None)
    return kept.but(links=names.links(review.change))


async def save(database: Queries, review_id: str, excerpts: Excerpts) -> None:
    await database.run(
        """INSERT INTO excerpts (review_id, code) VALUES (%(id)s, %(code)s)
           ON CONFLICT (review_id) DO UPDATE SET code = excluded.code, at = now()""",
        id=review_id,
        code=excerpts.model_dump_json(),
    )
