"""Brings each commit's status, approvals and labels into line with the stored reviews. It needs no worker or model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

import structlog

from integrations.forge import Discussion, Forbidden, Host, NoStatus, QueueEntry
from integrations.postgres.database import Database, Queries
from reports.pull_request import notes
from review.authority import Override
from review.change import Change
from review.errors import Outage, Superseded, TercetError
from review.policy.gate import Candidate, Gate, gate, state_of
from review.record import Review
from review.value import digest
from service.daemon.poller import Listing
from service.publish import summary
from service.publish.approvals import Approvals, withdraw_approvals, withdraw_blocks
from service.publish.optional import optional
from service.publish.publisher import ensure_current
from service.settings import Settings
from service.store import decisions, gates, outages, overrides, reviews

LABEL = "tercet:needs-human"


class Gatekeeper:
    """One poll's pass over a repository's gates."""

    def __init__(
        self, database: Database, host: Host, settings: Settings, listing: Listing, overridden: Mapping[str, Override]
    ) -> None:
        self._database, self._host, self._settings, self._listing = database, host, settings, listing
        self._repository, self._overridden = host.repository.id, overridden
        self._latest: dict[str, gates.Latest] = {}
        self._reviews_stopped = False
        self._holders: Mapping[str, str] = {}
        self._at = defaultdict[str, list[Change]](list)
        for change in listing.changes:
            self._at[change.head].append(change)

    async def reconcile(self, shown: Mapping[str, str]) -> TercetError | None:
        """Returns the first failure. A gate that could not be set stays due, and does not keep the others from it.

        `shown` was read before the listing, so that a slow replica cannot undo what another has done since.
        """
        if self._at:
            self._latest = await gates.latest(self._database, self._repository, [c.key for c in self._listing.changes])
            unread = any(latest.unread for latest in self._latest.values())
            self._reviews_stopped = unread and await outages.stop_reviews(self._database)
        failures = []
        queued: Sequence[QueueEntry] = ()
        try:
            if self._at and self._settings.mode == "gate":
                queued, self._holders = await self._host.queue_entries(), await self._host.status_holders()
        except TercetError as error:
            failures = [error]
        commits = {head: changes for head, changes in self._at.items() if any(map(self._concerns_us, changes))}
        commits = {entry.head: self._contents(entry) for entry in queued} | commits
        for head, changes in commits.items():
            try:
                if shown.get(head) != self._inputs(head, changes, {}):
                    await self._reconcile(head, changes, shown.get(head))
            except Superseded:
                continue  # The next poll sees how it has moved.
            except TercetError as error:
                if isinstance(error, Outage) and error.concerns_all:
                    raise
                if isinstance(error, Forbidden):
                    return error
                failures.append(error)
        if gone := {head: inputs for head, inputs in shown.items() if head not in commits}:
            await gates.forget(self._database, self._repository, gone)
        return next(iter(failures), None)

    def _concerns_us(self, change: Change) -> bool:
        """False for a draft, or a change beyond the backlog, that Tercet has never touched, if that holds its merge."""
        if self._settings.mode == "gate" and "required status" in self._host.lacks:
            return True
        touched = change.key in self._latest or change.key in self._overridden
        return touched or (change.key in self._listing.paused and not change.draft)

    def _is_stalled(self, change: Change) -> bool:
        latest = self._latest.get(change.key)
        return self._reviews_stopped and latest is not None and latest.unread

    def _contents(self, entry: QueueEntry) -> list[Change]:
        """The changes in a merge queue's commit, and those that share a commit with one of them."""
        changes = []
        for number, head in entry.changes.items():
            queued = Change(repository=self._host.repository.name, number=number, head=head, target=entry.target)
            here = self._at.get(head, [])
            changes += here if any(one.number == number and one.is_same(queued) for one in here) else [queued]
        return changes

    def _inputs(self, head: str, changes: Sequence[Change], labelled: Mapping[str, bool]) -> str:
        """A hash of all that a gate depends on."""
        facts = (
            (
                (change.key, change.head, change.target, change.draft, self._latest.get(change.key)),
                (change.key in self._listing.paused, change.key in self._listing.unchecked),
                *(["edited"] if change.key in self._listing.edited else []),
                *([self._overridden[change.key]] if change.key in self._overridden else []),
                *([self._holders[change.key]] if change.key in self._holders else []),
                *(["stalled"] if self._is_stalled(change) else []),
                change.head == head and labelled.get(change.key, LABEL in change.labels),
            )
            for change in changes
        )
        return digest(self._settings.mode, str(self._settings.send_approvals), *sorted(map(repr, facts)))

    async def _reconcile(self, head: str, changes: Sequence[Change], last_seen: str | None) -> None:
        token = await gates.claim(self._database, self._repository, head, last_seen)
        async with self._database.transaction() as session:
            if token and await gates.hold(session, self._repository, head, token):
                candidates = [await self._candidate(session, change) for change in changes]
                labelled = await self._show(session, head, candidates)
                await gates.record(session, self._repository, head, self._inputs(head, changes, labelled))

    async def _candidate(self, session: Queries, change: Change) -> Candidate:
        unjudged = Candidate(
            change, paused=change.key in self._listing.paused, override=await self._override(session, change)
        )
        latest = self._latest.get(change.key)
        if not (latest and latest.followed):
            return unjudged
        review, _, answered = await reviews.load(session, latest.review_id)
        if not review.change.is_same(change) or review.status == "superseded":
            return unjudged
        if change.key in self._listing.edited and review.verdict == "APPROVE":
            # It passed with another description. A block or a question stands, so that an edit cannot lift it.
            return unjudged if unjudged.paused else unjudged._replace(review=review.but(status="running", verdict=None))
        held_back = review.verdict == "APPROVE" and answered.decisions != review.decisions
        held_back = held_back or (state_of(review) == "success" and await self._has_reopened(session, review))
        if held_back or change.key in self._listing.unchecked:
            review = review.but(status="running", verdict=None)
        return unjudged._replace(review=review, stalled=self._is_stalled(change))

    async def _override(self, session: Queries, change: Change) -> Override | None:
        """It may have been ended since this poll confirmed it, and a merge queue may hold another head."""
        override = self._overridden.get(change.key)
        if override and override.covers(change):
            return override if override == await overrides.in_force(session, self._repository, change.key) else None
        return None

    async def _has_reopened(self, session: Queries, review: Review) -> bool:
        """Whether a dismissal that the verdict rests on has been undone."""
        aside = {finding.id for finding in review.findings if finding.dismissal}
        return bool(aside) and not aside <= {*await decisions.dismissals(session, self._repository, review.change.key)}

    def _is_a_draft_apart(self, change: Change, together: Sequence[Candidate]) -> bool:
        """Whether it is a draft whose status holds no other change. The commit's gate does not speak for it."""
        if not change.draft or change.key not in self._holders:
            return False
        others = [self._holders.get(one.change.key) for one in together if not one.change.draft]
        return bool(others) and not (self._holders[change.key] and self._holders[change.key] in others)

    async def _link(self, discussion: Discussion, candidate: Candidate) -> str | None:
        """Where a status leads: to the review in the console, or else to its summary."""
        change, review, _, override, _ = candidate
        if review and (page := self._settings.console_page(review.id)):
            return page
        posted = review and not (review.is_undecided or override) and await summary.find(discussion)
        return (posted.url if posted else "") or change.url

    async def _show(self, session: Queries, head: str, candidates: Sequence[Candidate]) -> dict[str, bool]:
        """Takes away before it gives. Returns the labels that it has set or cleared."""
        wanted = gate(candidates)
        approved = wanted.approved if self._settings.send_approvals else frozenset()
        kept = wanted.spared if self._settings.send_approvals and self._settings.mode == "gate" else approved
        own = [one for one in candidates if one.change.head == head]

        async def all_current() -> None:
            for one in candidates:
                await ensure_current(self._host, one.change)

        # The database ends the transaction of a frozen replica, and with it the right to write.
        discussion = partial(self._host.discussion, still_owner=session.ping)
        granting = partial(discussion, still_current=all_current)
        for change, _, _, override, _ in own:
            ids = await withdraw_approvals(discussion(change.pull_number), head, keep=change.key in kept)
            await gates.add_withdrawn(session, self._repository, change.pull_number, ids)
            if override:
                await withdraw_blocks(granting(change.pull_number), head)
        if self._settings.mode == "gate":
            writer = granting if wanted.state == "success" else discussion
            link = await self._link(discussion(wanted.worst.change.pull_number), wanted.worst)
            # On some forges each change has a status of its own. On the others, all but the first write nothing.
            for one in sorted(own, key=lambda one: not one.change.draft) or [wanted.worst]:
                if wanted.state == "success" and self._is_a_draft_apart(one.change, own):
                    await _set_status(writer(one.change.pull_number), head, gate([one]), one.change.url)
                else:
                    await _set_status(writer(one.change.pull_number), head, wanted, link)
        labelled: dict[str, bool] = {}
        for change, review, *_ in own:
            if review and change.key in approved:
                withdrawn = await gates.withdrawn(session, self._repository, change.pull_number)
                await Approvals(granting(change.pull_number), review, self._settings, withdrawn).take()
            labelled |= await _label(discussion(change.pull_number), change, wanted)
        return labelled


async def _set_status(discussion: Discussion, head: str, wanted: Gate, link: str | None) -> None:
    try:
        await discussion.set_status(head, wanted.state, notes.gate(wanted), link)
    except NoStatus as reason:
        structlog.get_logger().warning("no status is set", change=wanted.worst.change.label, cause=str(reason))


async def _label(discussion: Discussion, change: Change, wanted: Gate) -> dict[str, bool]:
    has = LABEL in change.labels
    if wanted.labelled.get(change.key, has) != has:
        with optional("remove the label" if has else "add the label"):
            await (discussion.remove_label if has else discussion.add_label)(LABEL)
            return {change.key: not has}
    return {}
