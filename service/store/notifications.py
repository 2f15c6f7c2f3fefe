"""Which of a change's open questions each channel has carried, and which are still due."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from integrations.postgres.database import Queries

Channel = Literal["webhook", "request", "comment-reminder", "webhook-reminder"]

_OF_CHANGE = "repository_id = %(repository)s AND change_key = %(change)s"
_DUE = """NOT sent AND (channel NOT IN ('comment-reminder', 'webhook-reminder')
    OR (%(wait)s > 0 AND extract(epoch FROM now() - asked_at) >= %(wait)s))"""


class Outbox(NamedTuple):
    """The notifications of one review."""

    repository_id: str
    change_key: str
    review_id: str

    async def plan(self, database: Queries, channels: Sequence[Channel], keys: Sequence[str]) -> None:
        """Makes each question due on each channel that has not carried it, and drops those that have closed."""
        await database.run(
            f"DELETE FROM pages WHERE {_OF_CHANGE} AND NOT sent AND question_key <> ALL(%(keys)s::text[])",
            keys=list(keys),
            **self._change(),
        )
        await database.run(
            """INSERT INTO pages (repository_id, change_key, channel, question_key, review_id)
               SELECT %(repository)s, %(change)s, channel, key, %(review)s
               FROM unnest(%(channels)s::text[]) AS channel, unnest(%(keys)s::text[]) AS key
               ON CONFLICT ON CONSTRAINT pages_pkey DO UPDATE SET review_id = excluded.review_id""",
            review=self.review_id,
            channels=list(channels),
            keys=list(keys),
            **self._change(),
        )

    async def claim(self, session: Queries, channel: Channel, remind_seconds: float) -> set[str]:
        """Marks what is due as sent, and returns its keys. Other replicas skip it until the transaction ends."""
        rows = await session.rows(
            f"""UPDATE pages SET sent = true
                WHERE {_OF_CHANGE} AND channel = %(channel)s AND review_id = %(review)s AND {_DUE}
                    AND (SELECT pg_try_advisory_xact_lock(hashtextextended(%(review)s || %(channel)s, 0)))
                RETURNING question_key""",
            channel=channel,
            review=self.review_id,
            wait=remind_seconds,
            **self._change(),
        )
        return {row["question_key"] for row in rows}

    def _change(self) -> dict[str, str]:
        return {"repository": self.repository_id, "change": self.change_key}


async def overdue(database: Queries, repository_id: str, remind_seconds: float, *, has_webhook: bool) -> list[str]:
    """The ids of the paused reviews that are due a reminder, or a message that the webhook failed to take."""
    rows = await database.rows(
        f"""SELECT DISTINCT review_id FROM pages JOIN reviews ON reviews.id = review_id
            WHERE pages.repository_id = %(repository)s AND status = 'awaiting_human' AND {_DUE}
                AND (channel = 'comment-reminder' OR (%(hooked)s AND channel IN ('webhook', 'webhook-reminder')))""",
        repository=repository_id,
        wait=remind_seconds,
        hooked=has_webhook,
    )
    return [row["review_id"] for row in rows]
