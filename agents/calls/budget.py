"""One review's budget. The worst case of a call is reserved before it is made, and settled after."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from agents.calls.wait_queue import WaitQueue
from review.errors import TercetError

VERIFIER_SHARE = 0.15
MAX_CONCURRENT_CALLS = 9
MAX_LOST_SHARE = 0.25
"""With more than this lost to outages, the change is not to blame when the budget runs out."""


class BudgetExhausted(TercetError):
    pass


class Need(NamedTuple):
    """The least, the sufficient and the greatest amount that a call may need, in dollars."""

    minimum: float
    enough: float
    maximum: float
    unlikely: float = 0
    """The part of each that is billed only if the cache misses, or the text takes more tokens than usual."""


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
        self._queue = WaitQueue()

    @property
    def allows_another_round(self) -> bool:
        return self.left(for_specialist=True) > self.limit * VERIFIER_SHARE

    def left(self, *, for_specialist: bool) -> float:
        """What is not yet spent, whatever the calls under way will cost."""
        return self.limit * (1 - VERIFIER_SHARE * for_specialist) - self.spent

    @asynccontextmanager
    async def reserve(self, need: Need, *, rank: float, for_specialist: bool, leave: float = 0) -> AsyncIterator[float]:
        """Hold an amount for one call, whose cost is to be added to `spent` before the block ends.

        Lower ranks go first, so that when money is short the first batches are read by every
        specialist rather than all batches by one. Calls cost far less than their worst case, so
        one that does not fit waits for the others to settle before it makes do with less.
        """

        def room() -> float:
            # What is unlikely to be billed may overlap the verifier's share, but never the ceiling.
            likely = self.left(for_specialist=for_specialist) - leave + need.unlikely
            return min(likely, self.left(for_specialist=False)) - sum(self._held)

        def may_go() -> bool:
            return not self._held or (len(self._held) < MAX_CONCURRENT_CALLS and room() >= need.enough)

        await self._queue.wait(rank, until=may_go)
        amount = min(need.maximum, max(room(), 0))
        if amount < need.minimum:
            if self.lost > self.limit * MAX_LOST_SHARE:
                cause = f"Calls that an outage cut short took ${self.lost:.2f} of {self._name}, and too little is left."
                raise TercetError(f"{cause} Run the review again.")
            raise BudgetExhausted(self.exhausted)
        self._held.append(amount)
        try:
            yield amount
        finally:
            self._held.remove(amount)
            self._queue.wake()
