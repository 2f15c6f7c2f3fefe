"""Turns what a forge lists into reviews: a new head starts one, and a push or a close supersedes one."""

import structlog

from integrations.forge import Forge
from integrations.postgres.database import Database
from review.change import Change
from service.store import changes, pauses, reviews
from service.store.changes import Tracked


async def poll(database: Database, forge: Forge, *, settle_seconds: float, backlog: int) -> None:
    repository = forge.repository.id
    # Read before listing, so that a slow listing cannot undo what another replica has recorded meanwhile.
    tracked = await changes.open_changes(database, repository)
    ready = {change.key: change for change in await forge.open_changes() if not change.draft}
    if not tracked:
        passed_over = await _limit_backlog(database, forge, list(ready.values())[backlog:])
        tracked = {change.key: Tracked(change, None) for change in passed_over}
    paused = await pauses.paused(database, repository)
    for key, change in reversed(ready.items()):
        known = tracked.get(key)
        if known and not await _has_moved(database, forge, known, change):
            continue
        if paused & {key, pauses.WHOLE_REPOSITORY}:
            if known:
                await changes.close(database, repository, key, known.review_id)
        else:
            replacing = known.review_id if known else None
            started = await changes.start_review(
                database, repository, change, replacing=replacing, delay=settle_seconds
            )
            if started:
                structlog.get_logger().info("queued", review=started.id, change=change.label, head=change.head[:7])
    for key, known in tracked.items():
        # A listing that shifts between two pages can miss a change, so ask before closing it.
        if key not in ready and ((current := await forge.current(known.change)) is None or current.draft):
            await changes.close(database, repository, key, known.review_id)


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


async def _has_moved(database: Database, forge: Forge, known: Tracked, change: Change) -> bool:
    if (known.change.head, known.change.target) != (change.head, change.target):
        return True
    if known.review_id is None or (known.change.target_hint, known.change.labels) == (
        change.target_hint,
        change.labels,
    ):
        return False
    reviewed = (await reviews.load(database, known.review_id)).review
    if reviewed.status in ("queued", "running"):
        return False  # It does not yet know its merge base, or which labels matter. A later poll looks again.
    toggled = {label.lower() for label in {*known.change.labels} ^ {*change.labels}}
    if toggled & {*map(str.lower, reviewed.skip_labels)}:
        return True
    if known.change.target_hint != change.target_hint:
        async with forge.checkout(change) as (located, _):
            if reviewed.change.base not in (None, located.base):
                return True
    await changes.note(database, forge.repository.id, change)
    return False
