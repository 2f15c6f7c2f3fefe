"""Whether this replica can do its work, and if not, why."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from review.errors import Outage
from service.daemon.app import Daemon
from service.settings import Settings
from service.store import outages, polls

TIMEOUT_SECONDS = 2

T = TypeVar("T")


async def faults(daemon: Daemon) -> list[str]:
    try:
        return await with_timeout(_faults(daemon))
    except Outage as outage:
        return [str(outage)]


async def with_timeout(reading: Coroutine[Any, Any, T]) -> T:
    """Awaits a query for a short while. A timeout would wait for the cancellation, which needs the database too."""
    task = asyncio.create_task(reading)
    task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
    try:
        if (await asyncio.wait([task], timeout=TIMEOUT_SECONDS))[0]:
            return task.result()
    finally:
        task.cancel()
    raise Outage("database", f"The database did not answer within {TIMEOUT_SECONDS} s.")


def poll_overdue_seconds(settings: Settings) -> float:
    """Two polls of an idle repository, and the time that another replica needs to take it over."""
    return 2 * polls.MAX_IDLE_INTERVALS * settings.poll_seconds + settings.stall_seconds


async def _faults(daemon: Daemon) -> list[str]:
    causes = [hold.cause for hold in await outages.current(daemon.database) if hold.denied]
    limit = poll_overdue_seconds(daemon.settings)
    seconds, error = await polls.freshest(daemon.database, daemon.forges)
    if seconds is None or seconds > limit:
        when = "yet" if seconds is None else f"for {seconds:.0f} s"
        causes.append(f"No poll has succeeded {when}. {error or ''}".strip())
    return causes
