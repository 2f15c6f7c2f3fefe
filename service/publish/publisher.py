"""What each mode writes, and in which order. The forge holds the only state, so publishing again is always safe."""

from functools import partial

from integrations.forge import Check, Host
from reports.formats.markdown_writer import blocks
from reports.pull_request import comments, notes, oneshot
from review.change import Change
from review.errors import Superseded
from review.excerpt import Excerpts
from review.record import Review
from review.rules import Rules
from service.forges import FORGES
from service.publish import inline, summary, threads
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

    async def publish(self, review: Review, footer: str = "", excerpts: Excerpts | None = None) -> None:
        """`footer` ends a single run's summary."""
        if self._settings.mode == "shadow":
            return
        still_current = partial(ensure_current, self._host, review.change)
        number = review.change.pull_number
        discussion = self._host.discussion(number, still_current=still_current, still_owner=self._still_owner)
        approvals, lacks = Approvals(discussion, review, self._settings), self._host.lacks
        earlier = await summary.find(discussion)
        stuck = await approvals.withdraw_stale()
        due = await approvals.due()
        if due == "REQUEST_CHANGES" and "reviews" in lacks:
            due = None
        if due == "APPROVE" and not self._single:
            due = None  # A daemon's approval depends on every change at the commit, so its gatekeeper gives it.
        cap = self._rules.max_comments
        links = await inline.post(discussion, review, cap, earlier, due, single=self._single, lacks=lacks)
        if due:
            await approvals.take()
        if earlier or review.override or not (review.status == "skipped" and self._rules.skips(review.change)):
            forge = FORGES[self._host.kind].title
            shown = review.but(notices=(*review.notices, notes.stuck(forge))) if stuck else review
            if self._single:
                body = blocks(oneshot.page(shown, links, excerpts), footer)
            else:
                console = self._settings.console_page(review.id)
                body = comments.summary(shown, links, self._rules, console=console, excerpts=excerpts)
            await summary.post(discussion, body, earlier)
        # A single run words its findings afresh, so it cannot tell what has changed.
        if earlier and not self._single:
            await threads.reopen(discussion, review, lacks)
            await threads.refresh_open(discussion, review, lacks)
        await threads.close_settled(discussion, review, lacks)


async def ensure_current(host: Host, change: Change) -> None:
    """Raises `Superseded` if the change has moved. A forge accepts writes about an old head, so nothing else would."""
    current = await host.current(change)
    if current is None:
        raise Superseded(f"{change.label} is closed, so its review was not published.")
    if current.head != change.head:
        raise Superseded(f"{change.label} has moved from {change.head[:7]} to {current.head[:7]}. Review it again.")
    if current.target != change.target:
        raise Superseded(f"{change.label} is no longer aimed at {change.target}. Review it again.")
