"""Collects what people say to Tercet on a repository, and the buttons that they press. Each is acted on once."""

from datetime import datetime

import structlog

from checks.secrets import mask
from integrations.forge import CommentFeed, Discussion, Host, IncomingComment
from integrations.postgres.database import Database
from reports.pull_request import replies
from review.errors import Outage, TercetError
from review.record import Review
from service.actions.permissions import identify
from service.commands import dispatch
from service.commands.context import CommandContext
from service.logs import describe
from service.store import outages, reviews
from service.store.commands import Inbox, Resolution

MAX_ATTEMPTS = 5


class Listener:
    def __init__(self, database: Database, host: Host, *, gates: bool) -> None:
        self._gates = gates
        self.host, self._database, self._repository = host, database, host.repository.id
        self._inbox = Inbox(database, self._repository)
        self._feeds = host.comment_feeds()
        self._was_idle: bool | None = None

    async def poll(self) -> None:
        # One last look follows the last close, for a command that came just before it.
        if not self.host.idle or self._was_idle is False:
            await self._collect()
        elif self._was_idle is None:
            for feed in self._feeds:
                await self._cursor(feed)
        self._was_idle = self.host.idle
        # A command that is to be tried again keeps its place on its pull request, since the first answer wins.
        delayed: set[int] = set()
        # People reply and resolve in one step, and the reply says more.
        for comment in sorted(await self._inbox.waiting("new"), key=lambda comment: isinstance(comment, Resolution)):
            if comment.number in delayed or await self._awaits_review(comment):
                continue
            if not await self._attempt(comment):
                delayed.add(comment.number)
        for comment in await self._inbox.waiting("handled"):
            try:
                await self._acknowledge(comment)
            except Outage as outage:
                if outage.concerns_all:
                    raise
                self._log(comment).warning("the acknowledgement waits", cause=str(outage))

    async def _collect(self) -> None:
        read = {feed.kind: page for feed in self._feeds if (page := await feed.read(await self._cursor(feed)))}
        written = [comment for comments, _ in read.values() for comment in comments]
        found = [comment for comment in written if dispatch.may_be_for_tercet(comment, await self._login(comment))]
        found.sort(key=lambda comment: (comment.at, comment.id))
        await self._inbox.add(comment.but(body=mask(comment.body)) for comment in found)
        for kind, (_, latest) in read.items():
            await self._inbox.advance(kind, latest)

    async def _login(self, comment: IncomingComment) -> str:
        return await self.host.discussion(comment.number).login()

    async def _latest(self, comment: IncomingComment) -> Review | None:
        return await reviews.latest(self._database, self._repository, str(comment.number))

    async def _awaits_review(self, comment: IncomingComment) -> bool:
        """Whether a bare verdict must wait for the review under way, which gives it meaning. Not during an outage."""
        latest = await self._latest(comment) if dispatch.is_bare_verdict(comment) else None
        if latest is None or latest.status not in ("queued", "running"):
            return False
        return latest.was_read or not await outages.stop_reviews(self._database)

    async def _cursor(self, feed: CommentFeed) -> datetime:
        return await self._inbox.cursor(feed.kind, feed.now())

    async def _attempt(self, comment: IncomingComment) -> bool:
        """Acts on a comment. False if it is to be tried again."""
        try:
            await self._handle(comment)
        except Exception as error:
            if isinstance(error, Outage) and error.concerns_all:
                raise
            self._log(comment).error("command failed", **describe(error))
            if isinstance(error, Outage) and await self._inbox.count_attempt(comment) < MAX_ATTEMPTS:
                return False
            async with self._database.transaction() as session:
                inbox = Inbox(session, self._repository)
                if isinstance(comment, Resolution):
                    await inbox.drop_resolutions(comment.number, comment.id)  # The next sweep finds it again.
                elif await inbox.claim(comment):
                    # The writer's rights may be just what could not be learnt.
                    await inbox.settle(comment, "stranger", done=False, reply=replies.FAILED)
        return True

    async def _handle(self, comment: IncomingComment) -> None:
        request = await dispatch.read_request(
            self.host.discussion(comment.number), comment, await self._latest(comment)
        )
        if request.is_empty:
            await self._inbox.ignore(comment)
            return
        change = await self.host.change(comment.number)
        person = await identify(self.host, change, comment.author)
        # Asked last, so that a push has the least time in which to slip past a decision.
        current = await self.host.current(change)
        async with self._database.transaction() as session:
            inbox = Inbox(session, self._repository)
            if not await inbox.claim(comment):
                return
            place = session, self._repository, current or change, current is not None
            context = CommandContext(*place, person, comment, request.thread, self._gates)
            done, reply = await dispatch.carry_out(context, request)
            await inbox.settle(comment, person.role, done=done, reply=reply)
        self._log(comment).info("command" if request.commands else "heard", author=comment.author, done=done)

    async def _acknowledge(self, comment: IncomingComment) -> None:
        async with self._database.transaction() as session:
            if (taken := await Inbox(session, self._repository).take_acknowledgement(comment)) is None:
                return
            done, reply = taken
            # The claim lasts as long as the transaction, which the database ends if this replica is frozen.
            discussion = self.host.discussion(comment.number, still_owner=session.ping)
            try:
                if reply:
                    await self._reply_once(discussion, comment, reply)
                if done and not isinstance(comment, Resolution):
                    await discussion.thumbs_up(comment)
            except Outage:
                raise
            except TercetError as error:
                self._log(comment).warning("the command cannot be acknowledged", cause=str(error))

    async def _reply_once(self, discussion: Discussion, comment: IncomingComment, reply: str) -> None:
        """Replies in the comment's thread where the forge can, and else in the conversation."""
        thread = None if "threads" in self.host.lacks else comment.thread
        marker, login = replies.marker(comment.key), await discussion.login()
        # A write that failed may have been stored.
        written = await discussion.inline_comments() if thread else await discussion.comments()
        if not any(earlier.author == login and earlier.body.startswith(marker) for earlier in written):
            body = f"{marker}\n\n{replies.addressed(comment.author, reply)}"
            await (discussion.reply(thread, body) if thread else discussion.post_comment(body))

    def _log(self, comment: IncomingComment) -> structlog.typing.FilteringBoundLogger:
        log: structlog.typing.FilteringBoundLogger = structlog.get_logger()
        return log.bind(change=f"{self.host.repository.name}#{comment.number}", comment=comment.key)
