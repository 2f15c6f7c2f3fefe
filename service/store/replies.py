"""Comments that may be owed an answer in words: queued, then settled with an outcome, then closed once posted."""

from typing import Literal, NamedTuple

from integrations.forge import IncomingComment
from integrations.postgres.database import Queries
from review.change import Change

Outcome = Literal[
    "answered", "upheld", "withdrawn", "thanked", "ignored", "failed",
    "acknowledged", "no_model", "change_capped", "thread_capped", "unpaid", "dropped",
]  # fmt: skip
PAID: frozenset[Outcome] = frozenset({"answered", "upheld", "withdrawn", "thanked", "ignored", "failed"})
"""The outcomes that took a model, and so count towards the caps."""

_ONE = "repository_id = %(id)s AND key = %(key)s"


class ReplyResult(NamedTuple):
    outcome: Outcome
    body: str = ""
    """The comment to post, if any."""
    objection: str | None = None
    """The key of the objection that the verifier ruled on, if it did."""


class PendingReply(NamedTuple):
    request: str
    """As JSON."""
    attempts: int
    result: ReplyResult | None


class EarlierReply(NamedTuple):
    """What became of another comment on the same change."""

    author: str
    outcome: Outcome
    objection: str | None
    same_exchange: bool
    """It is by the same person, in the same thread, at the same head."""


class ReplyRow(NamedTuple):
    database: Queries
    repository: str
    key: str
    """The comment's key."""

    async def add(self, change: Change, comment: IncomingComment, request: str) -> bool:
        """Queues the comment. False if it is there already."""
        return bool(
            await self.database.run(
                """INSERT INTO replies (repository_id, key, change_key, author, thread, head, request)
                   VALUES (%(id)s, %(key)s, %(change)s, %(author)s, %(thread)s, %(head)s, %(request)s)
                   ON CONFLICT DO NOTHING""",
                **self._place,
                change=change.key,
                author=comment.author,
                thread=comment.thread or 0,
                head=change.head,
                request=request,
            )
        )

    async def begin_attempt(self) -> PendingReply | None:
        """Counts an attempt, and returns the work. None if the row is closed."""
        row = await self.database.row(
            f"""UPDATE replies SET attempts = attempts + 1 WHERE {_ONE} AND request IS NOT NULL
                RETURNING request::text, attempts, outcome, body""",
            **self._place,
        )
        if row is None:
            return None
        return PendingReply(
            row["request"], row["attempts"], row["outcome"] and ReplyResult(row["outcome"], row["body"])
        )

    async def refund_attempt(self) -> None:
        await self.database.run(f"UPDATE replies SET attempts = attempts - 1 WHERE {_ONE}", **self._place)

    async def history(self) -> list[EarlierReply]:
        rows = await self.database.rows(
            f"""SELECT other.author, other.outcome, other.hearing AS objection,
                       (other.author, other.thread, other.head) = (own.author, own.thread, own.head) AS same_exchange
                FROM (SELECT * FROM replies WHERE {_ONE}) own JOIN replies other USING (repository_id, change_key)
                WHERE other.outcome IS NOT NULL""",
            **self._place,
        )
        return [EarlierReply(**row) for row in rows]

    async def settle(self, result: ReplyResult) -> bool:
        """Stores the result. False if another worker has stored one."""
        return bool(
            await self.database.run(
                f"""UPDATE replies SET outcome = %(outcome)s, body = %(body)s, hearing = %(objection)s
                    WHERE {_ONE} AND outcome IS NULL""",
                **self._place,
                **result._asdict(),
            )
        )

    async def close(self) -> None:
        await self.database.run(
            f"UPDATE replies SET request = NULL, body = '', outcome = coalesce(outcome, 'dropped') WHERE {_ONE}",
            **self._place,
        )

    @property
    def _place(self) -> dict[str, str]:
        return {"id": self.repository, "key": self.key}
