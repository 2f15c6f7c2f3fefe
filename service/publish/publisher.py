"""What each mode writes, and in which order. The forge holds the only state, so publishing again is always safe."""

from functools import partial

from integrations.forge import Check, Discussion, Forbidden, Host, NotFound
from reports.pull_request import comments, notes, oneshot
from review.change import Change
from review.errors import FORGES, Superseded
from review.record import Review
from review.rules import Rules
from service.publish import inline, status, summary, threads
from service.publish.approvals import Approvals
from service.settings import Settings


class Publisher:
    """Posts a review. Raises `Superseded` if the pull request has moved on. After an `Outage`, call it again."""

    def __init__(
        self, host: Host, settings: Settings, rules: Rules, still_owner: Check | None = None, *, single: bool = False
    ) -> None:
        """A `single` run has no daemon to answer commands, and no record of the runs before it."""
        self._single = single
        self._host, self._settings, self._rules, self._still_owner = host, settings, rules, still_owner

    async def begin(self, review: Review) -> None:
        """Marks the head as under review, so that nothing looks green while it is unread."""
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
            await self._post_comments(discussion, review)
            raise
        await self._post_comments(discussion, review)

    async def _post_comments(self, discussion: Discussion, review: Review) -> None:
        approvals, lacks = Approvals(discussion, review, self._settings), self._host.lacks
        earlier = await summary.find(discussion)
        stuck = await approvals.withdraw_stale()
        due = await approvals.due()
        cap = self._rules.max_comments
        links = await inline.post(discussion, review, cap, earlier, due, single=self._single, lacks=lacks)
        if due:
            await approvals.take()
        if earlier or not (review.status == "skipped" and self._rules.skips(review.change)):
            shown = review.but(notices=(*review.notices, notes.stuck(FORGES[self._host.kind]))) if stuck else review
            body = oneshot.page(shown, links) if self._single else comments.summary(shown, links, self._rules)
            await summary.post(discussion, body, earlier)
        await threads.close_settled(discussion, review, lacks)

    def _discussion(self, change: Change) -> Discussion:
        still_current = partial(self._ensure_current, change)
        return self._host.discussion(change.pull_number, still_current=still_current, still_owner=self._still_owner)

    async def _ensure_current(self, change: Change) -> None:
        # A forge accepts writes about an old head, so nothing else stops a stale review.
        current = await self._host.current(change)
        if current is None:
            raise Superseded(f"{change.label} is closed, so its review was not published.")
        if current.head != change.head:
            raise Superseded(f"{change.label} has moved from {change.head[:7]} to {current.head[:7]}. Review it again.")
