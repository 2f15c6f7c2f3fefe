"""One review's budget. The worst case of a call is reserved before it is made, and settled after."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import NamedTuple

from review.errors import TercetError

VERIFIER_SHARE = 0.15
MAX_CONCURRENT_CALLS = 9
MAX_LOST_SHARE = 0.25
"""With more than this lost to outages, the change is not to blame when the budget runs out."""


class OverBudget(TercetError):
    pass


class Need(NamedTuple):
    """The least, the sufficient and the greatest amount that a call may need, in dollars."""

    minimum: float
    enough: float
    maximum: float


class Budget:
    def __init__(self, limit: float, spent: float = 0.0, name: str | None = None, lost: float = 0.0) -> None:
        self._name = name or f"the review's budget of ${limit:g}"
        self.exhausted = f"{self._name} ran out"
        """The reason that is reported for work that the budget could not pay for."""
        self.limit = limit
        self.spent = spent
        self.lost = lost
        """The part of `spent` that went on calls whose answers never came."""
        self._held: list[float] = []
        self._waiting: dict[tuple[int, int], asyncio.Event] = {}
        self._tickets = count()

    @property
    def allows_another_round(self) -> bool:
        return self.left(for_specialist=True) > self.limit * VERIFIER_SHARE

    def left(self, *, for_specialist: bool) -> float:
        return self.limit * (1 - VERIFIER_SHARE * for_specialist) - self.spent - sum(self._held)

    @asynccontextmanager
    async def reserve(self, need: Need, *, rank: int, for_specialist: bool) -> AsyncIterator[float]:
        """Hold an amount for one call, whose cost is to be added to `spent` before the block ends.

        Lower ranks go first, so that when money is short the first batches are read by every
        specialist rather than all batches by one. Calls cost far less than their worst case, so
        one that does not fit waits for the others to settle before it makes do with less.
        """
        ticket = rank, next(self._tickets)
        woken = self._waiting[ticket] = asyncio.Event()
        try:
            while ticket != min(self._waiting) or self._must_wait(need, for_specialist):
                woken.clear()
                await woken.wait()
        finally:
            del self._waiting[ticket]
            self._wake_next()
        amount = min(need.maximum, max(self.left(for_specialist=for_specialist), 0))
        if amount < need.minimum:
            if self.lost > self.limit * MAX_LOST_SHARE:
                cause = f"Calls that an outage cut short took ${self.lost:.2f} of {self._name}, and too little is left."
                raise TercetError(f"{cause} Run the review again.")
            raise OverBudget(self.exhausted)
        self._held.append(amount)
        try:
            yield amount
        finally:
            self._held.remove(amount)
            self._wake_next()

    def _must_wait(self, need: Need, for_specialist: bool) -> bool:
        full = len(self._held) >= MAX_CONCURRENT_CALLS
        return bool(self._held) and (full or self.left(for_specialist=for_specialist) < need.enough)

    def _wake_next(self) -> None:
        if self._waiting:
            self._waiting[min(self._waiting)].set()
