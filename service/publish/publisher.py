"""What each mode writes, and in which order. GitHub holds the only state, so publishing again is always safe."""

from functools import partial

from integrations.github.discussion import Discussion
from integrations.github.forge import GitHubForge
from integrations.github.http.errors import Forbidden, NotFound
from integrations.github.http.transport import Guard
from reports.pull_request import comments, notes, oneshot
from review.change import Change
from review.errors import Superseded
from review.record import Review
from review.rules import Rules
from service.publish import inline, status, summary, threads
from service.publish.approvals import Approvals
from service.settings import Settings


class Publisher:
    """Its methods raise `Superseded` if the pull request has moved on. After an `Outage`, call them again."""

    def __init__(
        self, forge: GitHubForge, settings: Settings, rules: Rules, guard: Guard | None = None, *, single: bool = False
    ) -> None:
        """A `single` run has no daemon to answer commands, and no record of the runs before it."""
        self._single = single
        self._forge, self._settings, self._rules, self._guard = forge, settings, rules, guard

    async def begin(self, review: Review) -> None:
        """Nothing may look green while this head is unread."""
        discussion = self._discussion(review.change)
        if self._settings.mode == "gate":
            await status.hold(discussion, review)
        if self._settings.mode != "shadow" and self._settings.send_approvals:
            await Approvals(discussion, review, self._settings).withdraw_earlier_approvals()

    async def publish(self, review: Review) -> None:
        if self._settings.mode == "shadow":
            return
        discussion = self._discussion(review.change)
        try:
            if self._settings.mode == "gate":
                await status.report(discussion, review)
        except (Forbidden, NotFound):
            # The comments are then the only way to tell people why the check never comes.
            await self._speak(discussion, review)
            raise
        await self._speak(discussion, review)

    async def _speak(self, discussion: Discussion, review: Review) -> None:
        stance = Approvals(discussion, review, self._settings)
        earlier = await summary.find(discussion)
        stuck = await stance.withdraw_stale()
        due = await stance.due()
        links = await inline.post(discussion, review, self._rules.max_comments, earlier, due, single=self._single)
        if due:
            await stance.take()
        if earlier or not (review.status == "skipped" and self._rules.skips(review.change)):
            shown = review.but(notices=(*review.notices, notes.STUCK)) if stuck else review
            body = oneshot.page(shown, links) if self._single else comments.summary(shown, links, self._rules)
            await summary.post(discussion, body, earlier)
        await threads.close_settled(discussion, review)

    def _discussion(self, change: Change) -> Discussion:
        return self._forge.discussion(change).guarded(partial(self._may_write, change), fence=self._guard)

    async def _may_write(self, change: Change) -> None:
        # GitHub accepts writes about an old head, so nothing else stops a stale review.
        current = await self._forge.current(change)
        if current is None:
            raise Superseded(f"{change.label} is closed, so its review was not published.")
        if current.head != change.head:
            raise Superseded(f"{change.label} has moved from {change.head[:7]} to {current.head[:7]}. Review it again.")
