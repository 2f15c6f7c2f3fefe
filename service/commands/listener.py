"""Collects a repository's commands, acts on each once, and acknowledges each once."""

import structlog

from checks.secrets import mask
from integrations.github import responding
from integrations.github.comment_feed import KINDS, Feed, IncomingComment
from integrations.github.discussion import Discussion
from integrations.github.forge import GitHubForge
from integrations.postgres.database import Database
from reports.pull_request import markers, replies
from review.errors import AccessDenied, Outage, TercetError
from service.actions.permissions import identify
from service.commands.handlers import CommandContext, act
from service.commands.parse import commands
from service.logs import describe
from service.store.commands import Inbox

MAX_ATTEMPTS = 5


class Listener:
    def __init__(self, database: Database, forge: GitHubForge) -> None:
        self._database, self._forge, self._repository = database, forge, forge.repository.id
        self._inbox = Inbox(database, self._repository)
        self._feeds = [Feed(forge.github, forge.repository.name, kind) for kind in KINDS]
        self._was_idle: bool | None = None

    async def poll(self) -> None:
        # One last look follows the last close, for a command that came just before it.
        if not self._forge.idle or self._was_idle is False:
            await self._collect()
        elif self._was_idle is None:
            for kind in KINDS:
                await self._inbox.cursor(kind)
        self._was_idle = self._forge.idle
        # A command that is to be tried again keeps its place on its pull request, since the first answer wins.
        delayed: set[int] = set()
        for remark in await self._inbox.waiting("new"):
            if remark.number not in delayed and not await self._attempt(remark):
                delayed.add(remark.number)
        for remark in await self._inbox.waiting("handled"):
            try:
                await self._acknowledge(remark)
            except Outage as outage:
                if _stops_everything(outage):
                    raise
                self._log(remark).warning("the acknowledgement waits", cause=str(outage))

    async def _collect(self) -> None:
        read = {feed.kind: got for feed in self._feeds if (got := await feed.read(await self._inbox.cursor(feed.kind)))}
        remarks = [each for found, _ in read.values() for each in found if commands(each.body)]
        await self._inbox.add(each.but(body=mask(each.body)) for each in sorted(remarks, key=lambda r: (r.at, r.id)))
        for kind, (_, latest) in read.items():
            await self._inbox.advance(kind, latest)

    async def _attempt(self, remark: IncomingComment) -> bool:
        """False if it is to be tried again."""
        try:
            await self._handle(remark)
        except Exception as error:
            if isinstance(error, Outage) and _stops_everything(error):
                raise
            self._log(remark).error("command failed", **describe(error))
            if isinstance(error, Outage) and await self._inbox.count_attempt(remark) < MAX_ATTEMPTS:
                return False
            async with self._database.transaction() as session:
                inbox = Inbox(session, self._repository)
                if await inbox.claim(remark):
                    # The writer's rights may be just what could not be learnt.
                    await inbox.settle(remark, "stranger", done=False, reply=replies.FAILED)
        return True

    async def _handle(self, remark: IncomingComment) -> None:
        change = await self._forge.change(remark.number)
        person = await identify(self._forge, change, remark.author)
        thread = markers.finding_id(await responding.own_opening(self._forge, remark))
        # Asked last, so that a push has the least time in which to slip past a decision.
        current = await self._forge.current(change)
        async with self._database.transaction() as session:
            inbox = Inbox(session, self._repository)
            if not await inbox.claim(remark):
                return
            scene = CommandContext(session, self._repository, current or change, current is not None, person, thread)
            outcomes = [await act(scene, command) for command in commands(remark.body)]
            done = any(each.done for each in outcomes)
            await inbox.settle(remark, person.standing, done=done, reply=replies.joined(e.reply for e in outcomes))
        self._log(remark).info("command", author=remark.author, done=done)

    async def _acknowledge(self, remark: IncomingComment) -> None:
        async with self._database.transaction() as session:
            if (taken := await Inbox(session, self._repository).take_acknowledgement(remark)) is None:
                return
            done, reply = taken
            # The claim lasts as long as the transaction, which the database ends if this replica is frozen.
            discussion = Discussion(self._forge.github, self._forge.repository.name, remark.number).guarded(
                fence=lambda: session.run("SELECT")
            )
            try:
                if reply:
                    text = replies.addressed(remark.author, reply)
                    await responding.reply_once(discussion, remark, replies.marker(remark.key), text)
                if done:
                    await responding.thumbs_up(discussion, remark)
            except Outage:
                raise
            except TercetError as error:
                self._log(remark).warning("the command cannot be acknowledged", cause=str(error))

    def _log(self, remark: IncomingComment) -> structlog.typing.FilteringBoundLogger:
        log: structlog.typing.FilteringBoundLogger = structlog.get_logger()
        return log.bind(change=f"{self._forge.repository.name}#{remark.number}", comment=remark.key)


def _stops_everything(outage: Outage) -> bool:
    return outage.service != "github" or outage.retry_after is not None or isinstance(outage, AccessDenied)
