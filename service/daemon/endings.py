"""Cleans up after a merged or closed pull request: its label, its summary, and the record of what was left open."""

import structlog

from integrations.forge import Discussion, Ending, Host
from integrations.postgres.database import Database, Queries
from reports.pull_request import banners
from review.errors import BadInput, Outage, TercetError
from review.record import Review
from service.commands.threads import count_reactions
from service.daemon.gatekeeper import LABEL
from service.daemon.poller import Listing
from service.publish import summary
from service.publish.optional import optional
from service.store import decisions, endings, events, reviews


async def finish_closed(database: Database, host: Host, listing: Listing, *, posts: bool) -> None:
    listed = [change.key for change in listing.changes]
    for key in await endings.undo(database, host.repository.id, listed) if listed else ():
        if posts:
            await summary.take_down(host.discussion(int(key)), "ended")
    for key in await endings.due(database, host.repository.id, listed):
        try:
            await _finish(database, host, key, posts)
        except TercetError as error:
            if isinstance(error, Outage) and error.concerns_all:
                raise
            change = f"{host.repository.name}#{key}"
            structlog.get_logger().warning("a closed pull request waits", change=change, cause=str(error))


async def _finish(database: Database, host: Host, key: str, posts: bool) -> None:
    repository = host.repository.id
    try:
        ending = await host.ending(int(key))
    except BadInput:
        await endings.claim(database, repository, key, "closed")  # It has been deleted.
        return
    if ending is None:
        return
    kind: endings.Ending = "merged" if ending.merged else "closed"
    async with database.transaction() as session:
        if not await endings.claim(session, repository, key, kind):
            return
        if last := await reviews.latest(session, repository, key, read=True):
            last = last.with_dismissals(await decisions.dismissals(session, repository, key))
        await _record(session, repository, kind, ending, last)
        if posts:
            await _clean_up(session, repository, host.discussion(int(key), still_owner=session.ping), ending, last)


async def _record(session: Queries, repository: str, kind: str, ending: Ending, last: Review | None) -> None:
    """Adds the ending to the audit trail, with what was open if the last head was read."""
    review = last if last and last.change.is_same(ending.change) else None
    findings = review.open_findings if review else []
    await events.record_on_change(
        session,
        repository,
        ending.change.key,
        kind,
        None,
        head=ending.change.head,
        verdict=review and review.verdict,
        findings=[finding.model_dump(include={"id", "specialist", "severity", "title"}) for finding in findings],
        questions=[
            {"title": question.text} for question in (review.questions if review else ()) if not question.finding
        ],
    )


async def _clean_up(
    session: Queries, repository: str, discussion: Discussion, ending: Ending, last: Review | None
) -> None:
    if LABEL in ending.change.labels:
        with optional("remove the label"):
            await discussion.remove_label(LABEL)
    if last is None:
        return
    at_last_head = last.change.is_same(ending.change)
    if banner := banners.ended(last if at_last_head else last.but(findings=()), merged=ending.merged):
        await summary.put_on_top(discussion, banner, "say that the pull request has ended")
    if last.findings:
        with optional("count the reactions"):
            await count_reactions(session, repository, last, await discussion.thread_states())
