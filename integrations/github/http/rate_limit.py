"""Keeps requests under GitHub's secondary limits, which cannot be queried."""

import asyncio
import time
from collections import deque

from review.errors import Outage

POINTS_A_MINUTE, POINTS_A_WRITE = 900, 5
WRITES_A_MINUTE, WRITES_AN_HOUR = 80, 500
READ_BURST, WRITE_BURST = 10, 5
MAX_WAIT_SECONDS = 10
"""A caller may hold a database transaction. A longer wait is an outage, which is waited out with nothing held."""


class _Window:
    """At most `most` turns in any span of `seconds`."""

    def __init__(self, limit: int, seconds: float) -> None:
        self.turns: deque[float] = deque(maxlen=limit)
        self._seconds = seconds

    def opens(self) -> float:
        return self.turns[0] + self._seconds if len(self.turns) == self.turns.maxlen else 0


class Pace:
    def __init__(self, reads_per_minute: float = 0, writes_per_minute: float = 0) -> None:
        """A pace of 0 is no limit. One above GitHub's is lowered to it."""
        writes = min(writes_per_minute, WRITES_A_MINUTE - WRITE_BURST)
        reads = min(reads_per_minute, POINTS_A_MINUTE - POINTS_A_WRITE * (writes + WRITE_BURST) - READ_BURST)
        self._reads = [_steady(reads, READ_BURST)] if reads else []
        self._writes = [_steady(writes, WRITE_BURST), _Window(WRITES_AN_HOUR, 3600)] if writes else []
        self._polls = asyncio.Lock()

    async def read(self) -> None:
        await _take_turn(self._reads)

    async def poll(self) -> None:
        """However many polls wait, only one stands in line ahead of a review's read."""
        async with self._polls:
            await self.read()

    async def write(self) -> None:
        await _take_turn(self._writes)


def _steady(per_minute: float, burst: int) -> _Window:
    """A slow pace has a smaller burst, so that the pause after it stays short."""
    limit = max(1, min(burst, int(per_minute / 12)))
    return _Window(limit, limit * 60 / per_minute)


async def _take_turn(windows: list[_Window]) -> None:
    now = time.monotonic()
    wait = max([now, *(window.opens() for window in windows)]) - now
    if wait > MAX_WAIT_SECONDS:
        raise Outage("github", f"Tercet is keeping to GitHub's limits. It goes on in about {wait:.0f} s.", wait)
    for window in windows:
        window.turns.append(now + wait)
    if wait:
        await asyncio.sleep(wait)
