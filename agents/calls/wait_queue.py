"""A priority queue of waiting tasks. Lower ranks go first, and the first waits until its condition holds."""

import asyncio
from collections.abc import Callable
from itertools import count


class WaitQueue:
    def __init__(self) -> None:
        self._waiting: dict[tuple[float, int], asyncio.Event] = {}
        self._tickets = count()

    async def wait(self, rank: float, *, until: Callable[[], bool]) -> None:
        """Returns once no one is ahead and `until` holds. Whoever changes what it rests on must call `wake`."""
        ticket = rank, next(self._tickets)
        woken = self._waiting[ticket] = asyncio.Event()
        try:
            while ticket != min(self._waiting) or not until():
                woken.clear()
                await woken.wait()
        finally:
            del self._waiting[ticket]
            self.wake()

    def wake(self) -> None:
        if self._waiting:
            self._waiting[min(self._waiting)].set()
