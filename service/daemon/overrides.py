"""Keeps each override to the commit, target and merge base that it was given for, and shows it in the summary."""

from integrations.forge import Host
from integrations.postgres import queue
from integrations.postgres.database import Database
from review.authority import Override
from review.change import Change
from review.errors import BadInput, TercetError
from service.daemon.poller import Listing, merge_base, warn_unless_down
from service.publish import summary
from service.store import events, overrides, reviews
from service.store.overrides import StoredOverride


async def confirm(database: Database, host: Host, listing: Listing) -> dict[str, Override]:
    """Ends the overrides whose change has moved, and returns those that hold, by their change's key."""
    listed, holding = {change.key: change for change in listing.changes}, {}
    for stored in await overrides.live(database, host.repository.id):
        if stored.in_force and (change := listed.get(stored.key)):
            try:
                if await _holds(database, host, stored, change):
                    holding[change.key] = stored.override
            except TercetError as error:
                warn_unless_down(change, error)
    return holding


async def post(database: Database, host: Host) -> None:
    """Brings the summaries into line. One that a worker may be posting at this moment waits."""
    for stored in await overrides.live(database, host.repository.id):
        if stored.posted:
            continue
        async with database.transaction() as session:
            place = session, stored.repository, stored.key
            at_rest = await reviews.hold_while_unread(*place) or await queue.hold_off(*place)
            if at_rest and await overrides.claim_post(session, stored):
                discussion = host.discussion(int(stored.key), still_owner=session.ping)
                await summary.show_override(discussion, stored.override, in_force=stored.in_force)


async def _holds(database: Database, host: Host, stored: StoredOverride, change: Change) -> bool:
    if not stored.override.covers(change):
        # The listing may be older than the override.
        if (current := await host.current(change)) and not stored.override.covers(current):
            await _lapse(database, stored)
        return False
    if stored.target_hint and stored.target_hint == change.target_hint:
        return True
    try:
        base = await merge_base(host, change) or ""
    except BadInput:
        base = ""  # It shares no history with its target, which fails a review but need not stop a person.
    if stored.base not in (None, base):
        await _lapse(database, stored)
        return False
    await overrides.confirm(database, stored, base, change.target_hint)
    return True


async def _lapse(database: Database, stored: StoredOverride) -> None:
    async with database.transaction() as session:
        if await overrides.end(session, stored.repository, stored.key, stored.version):
            head = stored.override.head
            await events.record_on_change(session, stored.repository, stored.key, "override_ended", None, head=head)
