"""Looks at what people have done with Tercet's threads. Resolving and reacting show in no feed."""

from collections.abc import Sequence

import structlog

from integrations.forge import Host, ThreadState
from integrations.postgres.database import Database, Queries
from reports.pull_request import markers, replies
from review.errors import Outage, TercetError
from review.finding import Finding
from review.record import Review, now
from service.actions import decisions
from service.commands.buttons import record_escalation
from service.store import reviews, threads
from service.store.commands import Inbox, Resolution
from service.store.decisions import dismissals


async def sweep(database: Database, host: Host, min_seconds: float) -> None:
    """Counts the reactions, and puts each thread that a person has resolved into the inbox."""
    for review_id, buttons_count in await threads.claim(database, host.repository.id, min_seconds):
        review = (await reviews.load(database, review_id)).review
        try:
            await _read_threads(database, host, review, buttons_count)
        except TercetError as error:
            # Commands come next, an override among them, and must not wait for this.
            structlog.get_logger().warning("threads were not read", change=review.change.label, cause=str(error))
            if isinstance(error, Outage) and error.concerns_all:
                return


async def _read_threads(database: Database, host: Host, review: Review, buttons_count: bool) -> None:
    repository = host.repository.id
    if any(finding.is_open or finding.dismissal for finding in review.findings):
        states = await host.discussion(review.change.pull_number).thread_states()
        await count_reactions(database, repository, review, states)
        await _note_resolutions(database, repository, review, states, counts=buttons_count)
    if not buttons_count:
        await record_escalation(database, host, review)
        await threads.start_counting_buttons(database, repository, review.change.key)


async def count_reactions(database: Queries, repository: str, review: Review, states: Sequence[ThreadState]) -> None:
    for finding, state in _with_findings(review, states):
        await threads.count_reactions(database, repository, review.change.key, finding, state.up, state.down)


async def _note_resolutions(
    database: Database, repository: str, review: Review, states: Sequence[ThreadState], *, counts: bool
) -> None:
    inbox, number = Inbox(database, repository), review.change.pull_number
    for finding, state in _with_findings(review, states):
        if state.resolved_by is None:
            await _undo_resolution(database, repository, review, finding, state.first)
        elif finding.is_open:
            place = {"feed": "pulls", "id": state.first, "number": number}
            resolution = Resolution(**place, author=state.resolved_by, body="", at=now(), finding=finding.id)
            await inbox.add([resolution], state="new" if counts else "acknowledged")


async def _undo_resolution(database: Database, repository: str, review: Review, finding: Finding, thread: int) -> None:
    """Takes back the waiver of a thread that is open again, so that it can be resolved anew."""
    key = review.change.key
    async with database.transaction() as session:
        had_waived = await Inbox(session, repository).drop_resolutions(review.change.pull_number, thread)
        waiver = (await dismissals(session, repository, key)).get(finding.id) if had_waived else None
        if undone := waiver and (waiver.kind, waiver.reason) == ("waived", replies.RESOLVED):
            await decisions.reopen(session, review.id, finding.id, None)
        if undone or finding.is_open:
            await threads.mark_open(session, repository, key, finding.id)


def _with_findings(review: Review, states: Sequence[ThreadState]) -> list[tuple[Finding, ThreadState]]:
    return [(finding, state) for state in states if (finding := review.finding(markers.finding_id(state.body)))]
