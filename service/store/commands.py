"""Comments that hold commands, as they are stored: new, then handled, then acknowledged."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from integrations.github.comment_feed import IncomingComment, Kind
from integrations.postgres.database import Queries
from service.actions.permissions import Standing

OVERLAP = timedelta(minutes=1)
"""Comments can show up late, and GitHub's clock is not ours."""
MAX_REPLIES_TO_AN_AUTHOR = 20
MAX_STRANGERS_TOLD = 3

_ONE = "repository_id = %(id)s AND key = %(key)s"


class Inbox(NamedTuple):
    database: Queries
    repository: str

    async def cursor(self, feed: Kind) -> datetime:
        """It begins when Tercet first saw one of the changes that are open."""
        query = "SELECT since FROM comment_cursors WHERE repository_id = %(id)s AND feed = %(feed)s"
        rows = await self.database.rows(query, id=self.repository, feed=feed) or await self.database.rows(
            """INSERT INTO comment_cursors (repository_id, feed, since)
               SELECT %(id)s, %(feed)s, coalesce(min(created_at), now()) - %(overlap)s FROM reviews
               WHERE (repository_id, change_key) IN
                   (SELECT repository_id, key FROM changes WHERE repository_id = %(id)s AND open)
               ON CONFLICT (repository_id, feed) DO UPDATE SET since = comment_cursors.since RETURNING since""",
            id=self.repository,
            feed=feed,
            overlap=OVERLAP,
        )
        since: datetime = rows[0]["since"]
        return since

    async def advance(self, feed: Kind, latest: datetime) -> None:
        await self.database.run(
            """UPDATE comment_cursors SET since = %(since)s
               WHERE repository_id = %(id)s AND feed = %(feed)s AND since < %(since)s""",
            id=self.repository,
            feed=feed,
            since=latest - OVERLAP,
        )

    async def add(self, remarks: Iterable[IncomingComment]) -> None:
        for remark in remarks:
            await self.database.run(
                """INSERT INTO commands (repository_id, key, number, author, remark)
                   VALUES (%(id)s, %(key)s, %(number)s, %(author)s, %(remark)s) ON CONFLICT DO NOTHING""",
                **self._place(remark),
                number=remark.number,
                author=remark.author,
                remark=remark.model_dump_json(),
            )

    async def waiting(self, state: str) -> list[IncomingComment]:
        rows = await self.database.rows(
            """SELECT remark FROM commands
               WHERE repository_id = %(id)s AND state <> 'acknowledged' AND state = %(state)s ORDER BY position""",
            id=self.repository,
            state=state,
        )
        return [IncomingComment.model_validate(row["remark"]) for row in rows]

    async def count_attempt(self, remark: IncomingComment) -> int:
        query = f"UPDATE commands SET attempts = attempts + 1 WHERE {_ONE} RETURNING attempts"
        return int((await self.database.rows(query, **self._place(remark)))[0]["attempts"])

    async def claim(self, remark: IncomingComment) -> bool:
        """Within a transaction. A replica that comes second waits here, and is then told no."""
        query = f"UPDATE commands SET state = 'handled' WHERE {_ONE} AND state = 'new'"
        return bool(await self.database.run(query, **self._place(remark)))

    async def settle(self, remark: IncomingComment, standing: Standing, *, done: bool, reply: str) -> None:
        heard = await self._may_be_answered(remark, standing)
        await self.database.run(
            f"""UPDATE commands SET standing = %(standing)s, done = %(done)s, reply = %(reply)s, state = %(state)s
                WHERE {_ONE}""",
            **self._place(remark),
            standing=standing,
            done=done,
            reply=reply if heard else "",
            state="handled" if heard else "acknowledged",
        )

    async def take_acknowledgement(self, remark: IncomingComment) -> tuple[bool, str] | None:
        """Within a transaction, which the caller commits once GitHub has it. None if another replica has taken it."""
        row = await self.database.row(
            f"UPDATE commands SET state = 'acknowledged' WHERE {_ONE} AND state = 'handled' RETURNING done, reply",
            **self._place(remark),
        )
        return (row["done"], row["reply"]) if row else None

    async def _may_be_answered(self, remark: IncomingComment, standing: Standing) -> bool:
        """Anyone can comment on a public repository, and must not be able to flood it through Tercet."""
        if standing == "member":
            return True
        told = await self.database.rows(
            """SELECT author FROM commands WHERE repository_id = %(id)s AND number = %(number)s
               AND standing = %(standing)s AND (done OR reply <> '')""",
            id=self.repository,
            number=remark.number,
            standing=standing,
        )
        if standing == "author":
            return len(told) < MAX_REPLIES_TO_AN_AUTHOR
        return len(told) < MAX_STRANGERS_TOLD and remark.author not in (row["author"] for row in told)

    def _place(self, remark: IncomingComment) -> dict[str, str]:
        return {"id": self.repository, "key": remark.key}
