"""A repository's memory in PostgreSQL. Rows are only ever added; those outside the window are the archive."""

from collections.abc import Sequence

from integrations.postgres.database import Queries
from memory.window import REVIEWS, entry, window
from review.memory import Entry
from review.record import Recollection, Review
from review.value import digest


class StoredMemory:
    def __init__(self, database: Queries, repository_id: str) -> None:
        self._database = database
        self._repository = repository_id

    async def recall(self, paths: Sequence[str]) -> Recollection:
        return Recollection(window=window(await self.latest()))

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

    async def latest(self, most: int = REVIEWS) -> list[Entry]:
        """Newest first. A review that was decided again counts once, as it last stood."""
        rows = await self._database.rows(
            """SELECT entry FROM memory WHERE repository_id = %(repository)s AND NOT EXISTS (
                   SELECT FROM memory later WHERE later.review_id = memory.review_id AND later.id > memory.id)
               ORDER BY id DESC LIMIT %(most)s""",
            repository=self._repository,
            most=most,
        )
        return [Entry.model_validate(row["entry"]) for row in rows]
