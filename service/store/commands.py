"""What people have said to Tercet or done on the forge, as it is stored: new, then handled, then acknowledged."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from integrations.forge import FeedKind, IncomingComment
from integrations.postgres.database import Queries
from review.value import digest

Role = Literal["member", "author", "stranger"]
"""A member has write access or is a named approver. `author` is an author who is no member."""

OVERLAP = timedelta(minutes=1)
"""Comments can show up late."""
MAX_REPLIES_TO_AN_AUTHOR = 20
MAX_STRANGERS_TOLD = 3

_ONE = "repository_id = %(id)s AND key = %(key)s"


class Resolution(IncomingComment):
    """A person has resolved a finding's thread. The `id` is that of its first comment."""

    finding: str

    @property
    def key(self) -> str:
        return f"resolved-{self.id}-{digest(self.author.lower(), length=8)}"


class Inbox(NamedTuple):
    database: Queries
    repository: str

    async def cursor(self, feed: FeedKind, now: datetime) -> datetime:
        """Where to read a feed from. It begins when Tercet first saw one of the changes that are open.

        It is in the forge's time, as `now` is. Our own clock says only how long ago that was.
        One that lies in the forge's future would hide comments, so it begins again.
        """
        query = (
            "SELECT since FROM comment_cursors WHERE repository_id = %(id)s AND feed = %(feed)s AND since <= %(now)s"
        )
        place = {"id": self.repository, "feed": feed, "now": now}
        rows = await self.database.rows(query, **place) or await self.database.rows(
            """INSERT INTO comment_cursors (repository_id, feed, since)
               SELECT %(id)s, %(feed)s, %(now)s - greatest(now() - min(created_at), '0') - %(overlap)s FROM reviews
               WHERE (repository_id, change_key) IN
                   (SELECT repository_id, key FROM changes WHERE repository_id = %(id)s AND open)
               ON CONFLICT (repository_id, feed) DO UPDATE SET since = least(comment_cursors.since, excluded.since)
               RETURNING since""",
            **place,
            overlap=OVERLAP,
        )
        since: datetime = rows[0]["since"]
        return since

    async def advance(self, feed: FeedKind, latest: datetime) -> None:
        await self.database.run(
            """UPDATE comment_cursors SET since = %(since)s
               WHERE repository_id = %(id)s AND feed = %(feed)s AND since < %(since)s""",
            id=self.repository,
            feed=feed,
            since=latest - OVERLAP,
        )

    async def add(self, comments: Iterable[IncomingComment], state: str = "new") -> None:
        for comment in comments:
            await self.database.run(
                """INSERT INTO commands (repository_id, key, number, author, remark, state)
                   VALUES (%(id)s, %(key)s, %(number)s, %(author)s, %(remark)s, %(state)s) ON CONFLICT DO NOTHING""",
                **self._place(comment),
                number=comment.number,
                author=comment.author,
                remark=comment.model_dump_json(),
                state=state,
            )

    async def waiting(self, state: str) -> list[IncomingComment]:
        rows = await self.database.rows(
            """SELECT remark FROM commands
               WHERE repository_id = %(id)s AND state <> 'acknowledged' AND state = %(state)s ORDER BY position""",
            id=self.repository,
            state=state,
        )
        stored = (row["remark"] for row in rows)
        return [(Resolution if "finding" in remark else IncomingComment).model_validate(remark) for remark in stored]

    async def ignore(self, comment: IncomingComment) -> None:
        """Settles a comment that was not meant for Tercet, and keeps none of its text."""
        await self.database.run(
            f"UPDATE commands SET state = 'acknowledged', remark = %(remark)s WHERE {_ONE} AND state = 'new'",
            **self._place(comment),
            remark=comment.but(body="").model_dump_json(),
        )

    async def drop_resolutions(self, number: int, thread: int) -> bool:
        """Forgets that a thread was resolved, but not what was said about it. Returns whether it had waived."""
        rows = await self.database.rows(
            """UPDATE commands SET key = 'past-' || position, state = 'acknowledged'
               WHERE repository_id = %(id)s AND number = %(number)s AND starts_with(key, %(prefix)s) RETURNING done""",
            id=self.repository,
            number=number,
            prefix=f"resolved-{thread}-",
        )
        return any(row["done"] for row in rows)

    async def replies_to(self, comment: IncomingComment) -> list[str]:
        """The replies that its writer has had on this pull request."""
        rows = await self.database.rows(
            """SELECT reply FROM commands
               WHERE repository_id = %(id)s AND number = %(number)s AND author = %(author)s AND length(reply) > 0""",
            id=self.repository,
            number=comment.number,
            author=comment.author,
        )
        return [row["reply"] for row in rows]

    async def count_attempt(self, comment: IncomingComment) -> int:
        query = f"UPDATE commands SET attempts = attempts + 1 WHERE {_ONE} RETURNING attempts"
        return int((await self.database.rows(query, **self._place(comment)))[0]["attempts"])

    async def claim(self, comment: IncomingComment) -> bool:
        """Claims a comment, within a transaction. A replica that comes second waits here, and is then told no."""
        query = f"UPDATE commands SET state = 'handled' WHERE {_ONE} AND state = 'new'"
        return bool(await self.database.run(query, **self._place(comment)))

    async def settle(self, comment: IncomingComment, role: Role, *, done: bool, reply: str) -> None:
        may_reply = await self._may_be_answered(comment, role)
        await self.database.run(
            f"""UPDATE commands SET standing = %(role)s, done = %(done)s, reply = %(reply)s, state = %(state)s
                WHERE {_ONE}""",
            **self._place(comment),
            role=role,
            done=done,
            reply=reply if may_reply else "",
            state="handled" if may_reply else "acknowledged",
        )

    async def take_acknowledgement(self, comment: IncomingComment) -> tuple[bool, str] | None:
        """Claims the reaction and reply, in a transaction to commit once they are posted. None if they are taken."""
        row = await self.database.row(
            f"UPDATE commands SET state = 'acknowledged' WHERE {_ONE} AND state = 'handled' RETURNING done, reply",
            **self._place(comment),
        )
        return (row["done"], row["reply"]) if row else None

    async def _may_be_answered(self, comment: IncomingComment, role: Role) -> bool:
        """Whether to reply. Anyone can comment on a public repository, and must not flood it through Tercet."""
        if role == "member":
            return True
        answered = await self.database.rows(
            """SELECT author FROM commands WHERE repository_id = %(id)s AND number = %(number)s
               AND standing = %(role)s AND (done OR reply <> '')""",
            id=self.repository,
            number=comment.number,
            role=role,
        )
        if role == "author":
            return len(answered) < MAX_REPLIES_TO_AN_AUTHOR
        return len(answered) < MAX_STRANGERS_TOLD and comment.author not in (row["author"] for row in answered)

    def _place(self, comment: IncomingComment) -> dict[str, str]:
        return {"id": self.repository, "key": comment.key}
