"""Whether this replica can do its work, and if not, why."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from review.errors import Outage
from service.daemon.app import Daemon
from service.settings import Settings
from service.store import outages, polls

PATIENCE_SECONDS = 2

T = TypeVar("T")


async def faults(daemon: Daemon) -> list[str]:
    try:
        return await promptly(_faults(daemon))
    except Outage as outage:
        return [str(outage)]


async def promptly(reading: Coroutine[Any, Any, T]) -> T:
    """Unlike a timeout, this does not wait for the cancellation, which itself needs the database to answer."""
    task = asyncio.create_task(reading)
    task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
    try:
        if (await asyncio.wait([task], timeout=PATIENCE_SECONDS))[0]:
            return task.result()
    finally:
        task.cancel()
    raise Outage("database", f"The database did not answer within {PATIENCE_SECONDS} s.")


def poll_overdue_seconds(settings: Settings) -> float:
    """Two polls of an idle repository, and the time that another replica needs to take it over."""
    return 2 * polls.MAX_IDLE_INTERVALS * settings.poll_seconds + settings.stall_seconds


async def _faults(daemon: Daemon) -> list[str]:
    causes = [each.cause for each in await outages.current(daemon.database) if each.denied]
    limit = poll_overdue_seconds(daemon.settings)
    [polls] = await daemon.database.rows(
        """SELECT extract(epoch FROM now() - max(polled_at))::float8 AS seconds, max(poll_error) AS error
           FROM repositories WHERE id = ANY(%(ids)s)""",
        ids=list(daemon.forges),
    )
    if polls["seconds"] is None or polls["seconds"] > limit:
        when = "yet" if polls["seconds"] is None else f"for {polls['seconds']:.0f} s"
        causes.append(f"No poll has succeeded {when}. {polls['error'] or ''}".strip())
    return causes
