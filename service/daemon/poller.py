"""Turns what a forge lists into reviews: a new head or an edit starts one, and a push or a close supersedes one."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import structlog

from integrations.forge import Forge
from integrations.postgres.database import Database
from review.change import Change
from review.errors import Outage, TercetError
from review.intent import Recheck
from review.record import Review
from service.daemon import edits
from service.store import changes, pauses, reviews
from service.store.changes import Tracked


class Listing(NamedTuple):
    """A repository's open changes, drafts too."""

    changes: list[Change]
    paused: set[str]
    unchecked: set[str]
    """The keys of those whose latest review may be about another merge base, or other labels."""
    edited: set[str]
    """The keys of those whose latest review is about another title or description."""


async def poll(database: Database, forge: Forge, *, settle_seconds: float, backlog: int) -> Listing:
    repository = forge.repository.id
    tracked, listing = await _list(database, forge)
    ready = {change.key: change for change in listing.changes if not change.draft}
    if not tracked:
        passed_over = await _limit_backlog(database, forge, list(ready.values())[backlog:])
        tracked = {change.key: Tracked(change, None) for change in passed_over}
    for key, change in reversed(ready.items()):
        known = tracked.get(key)
        start = partial(_start, database, repository, change, known.review_id if known else None, settle_seconds)
        if known and not await _has_moved(database, forge, known, change, listing):
            outdated = await _outdated_by_edit(database, repository, known, change, listing)
            if not outdated or key in listing.paused or not edits.may_be_replaced(outdated):
                continue
            if await start(edits.recheck_of(outdated)):
                listing.edited.remove(key)
        elif key not in listing.paused:
            await start(None)
        elif known:
            await changes.close(database, repository, key, known.review_id)
    for key, known in tracked.items():
        if key not in ready:
            await changes.close(database, repository, key, known.review_id)
    return listing


async def list_only(database: Database, forge: Forge) -> Listing:
    """Lists the open changes, and starts no review."""
    tracked, listing = await _list(database, forge)
    for change in listing.changes:
        if not (known := tracked.get(change.key)):
            continue
        if await _has_moved(database, forge, known, change, listing):
            listing.unchecked.add(change.key)
        else:
            await _outdated_by_edit(database, forge.repository.id, known, change, listing)
    return listing


async def _start(
    database: Database, repository: str, change: Change, replacing: str | None, delay: float, recheck: Recheck | None
) -> bool:
    started = await changes.start_review(
        database, repository, change, replacing=replacing, delay=delay, recheck=recheck
    )
    if started:
        structlog.get_logger().info("queued", review=started.id, change=change.label, head=change.head[:7])
    return started is not None


async def _list(database: Database, forge: Forge) -> tuple[Mapping[str, Tracked], Listing]:
    # Read before listing, so that a slow listing cannot undo what another replica has recorded meanwhile.
    tracked = await changes.open_changes(database, forge.repository.id)
    listed, unchecked = {change.key: change for change in await forge.open_changes()}, set()
    for key, known in tracked.items():
        # A listing that shifts between two pages can miss a change, so ask before taking it for closed.
        try:
            if key not in listed and (current := await forge.current(known.change)):
                listed[key] = current
        except Outage as outage:
            warn_unless_down(known.change, outage)
            listed[key] = known.change
            unchecked.add(key)
    paused = await pauses.paused(database, forge.repository.id)
    paused = {*listed} if pauses.WHOLE_REPOSITORY in paused else paused
    return tracked, Listing([*listed.values()], paused, unchecked, edited=set())


async def _limit_backlog(database: Database, forge: Forge, passed_over: list[Change]) -> list[Change]:
    if not await changes.limit_backlog(database, forge.repository.id, passed_over):
        return []
    if passed_over:
        structlog.get_logger().warning(
            "older open changes are not reviewed",
            repository=forge.repository.name,
            changes=len(passed_over),
            cure="A push or `/tercet review` starts one. TERCET_BACKLOG sets the limit.",
        )
    return passed_over


async def _has_moved(database: Database, forge: Forge, known: Tracked, change: Change, listing: Listing) -> bool:
    """Whether the change needs a new review. If that cannot be told yet, it is marked as unchecked."""
    if known.unproven or not known.change.is_same(change):
        return True
    same_tip = known.change.target_hint == change.target_hint
    if known.review_id is None or (same_tip and known.change.labels == change.labels):
        return False
    reviewed = (await reviews.load(database, known.review_id)).review
    if reviewed.status in ("queued", "running") and not reviewed.was_read:
        listing.unchecked.add(change.key)  # It does not yet know its merge base, or which labels matter.
        return False
    toggled = {label.lower() for label in {*known.change.labels} ^ {*change.labels}}
    if toggled & {*map(str.lower, reviewed.skip_labels)}:
        return True
    try:
        if not same_tip and reviewed.change.base not in (None, await merge_base(forge, change)):
            return True
    except TercetError as error:
        warn_unless_down(change, error)
        listing.unchecked.add(change.key)
    else:
        await changes.note(database, forge.repository.id, reviewed.id, change, "target_hint", "labels")
    return False


async def _outdated_by_edit(
    database: Database, repository: str, known: Tracked, change: Change, listing: Listing
) -> Review | None:
    """The change's review, if that is about another title or description. The change is then marked as edited."""
    if known.review_id is None or not edits.is_reworded(known.change, change):
        return None
    review = (await reviews.load(database, known.review_id)).answered
    if not await asyncio.to_thread(edits.is_outdated, review, change):
        await changes.note(database, repository, review.id, change, "title", "description")
        return None
    listing.edited.add(change.key)
    return review


async def merge_base(forge: Forge, change: Change) -> str | None:
    if forge.host and (base := await forge.host.fetched_merge_base(change)):
        return base
    async with forge.checkout(change.but(base=None)) as (located, _):
        return located.base


def warn_unless_down(change: Change, error: TercetError) -> None:
    """Logs one change's error, so that the others still get their gates. Raises it if the whole forge is down."""
    if isinstance(error, Outage) and error.concerns_all:
        raise error
    structlog.get_logger().warning("the gate waits until this can be checked", change=change.label, cause=str(error))
