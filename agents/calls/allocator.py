"""Sets aside the price of an answer for every open query, and lets lookups spend only what is left over.

These are likely prices. The ceiling is kept by `Budget.reserve`, which holds each call's worst case.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.calls.budget import Budget, BudgetExhausted
from agents.calls.estimate import Forecast, PromptCache
from agents.calls.wait_queue import WaitQueue
from integrations.models.conversation import Request

if TYPE_CHECKING:
    from agents.calls.caller import CallPurpose

MARGIN_SHARE = 0.10
"""What lookups and optional work leave of the budget, for wrong estimates and for the work that follows."""

_branch: ContextVar[object] = ContextVar("branch", default=None)


@dataclass(eq=False)
class Allocation:
    """The money that is set aside for one query."""

    purpose: "CallPurpose"
    forecast: Forecast
    lookups_usd: float | None = None
    """Set while a turn is under way that may not end in an answer."""


class Allocator:
    """Shares one review's budget among its open queries."""

    def __init__(self, budget: Budget, cache: PromptCache) -> None:
        self._budget, self._cache = budget, cache
        self._open: list[Allocation] = []
        self._expected: set[object] = set()
        self._sent: set[int] = set()
        """The prefixes that have been sent with lookups allowed."""
        self._queue = WaitQueue()

    @contextmanager
    def expecting(self) -> Iterator[None]:
        """Holds back all spending until the work in this block has opened its queries, or has ended."""
        self._expected.add(branch := object())
        token = _branch.set(branch)
        try:
            yield
        finally:
            _branch.reset(token)
            self._expected.discard(branch)
            self._queue.wake()

    @asynccontextmanager
    async def open(self, purpose: "CallPurpose", request: Request) -> AsyncIterator[Allocation]:
        self._open.append(allocation := Allocation(purpose, Forecast.of(request, purpose.model.price)))
        try:
            # The queries that were started together with this one open theirs meanwhile.
            await asyncio.sleep(0)
            self._expected.discard(_branch.get())
            self._queue.wake()
            yield allocation
        finally:
            self._open.remove(allocation)
            self._queue.wake()

    def update(self, allocation: Allocation, request: Request) -> None:
        """Sets aside the price of an answer to the conversation as it now stands."""
        allocation.forecast, allocation.lookups_usd = Forecast.of(request, allocation.purpose.model.price), None
        self._queue.wake()

    async def allows_lookups(self, allocation: Allocation) -> bool:
        """Whether a turn that brings no answer can be paid for. Others' turns may free money, so it waits for them."""

        def price() -> float:
            return allocation.forecast.lookups_usd(self._cache, follows=allocation.forecast.prefix in self._sent)

        def fits() -> bool:
            return price() <= self._spare(allocation) - self._margin

        def is_known() -> bool:
            return not self._expected and (fits() or all(other.lookups_usd is None for other in self._open))

        await self._queue.wait(allocation.purpose.rank + (0 if allocation.purpose.leads else 0.5), until=is_known)
        if allowed := fits():
            allocation.lookups_usd = price()
            self._sent.add(allocation.forecast.prefix)
        return allowed

    async def wait_to_answer(self, allocation: Allocation) -> None:
        """When not all answers can be paid for, lets those of lower ranks be paid first. Raises `BudgetExhausted`."""
        purpose = allocation.purpose

        def ahead() -> list[Allocation]:
            return [other for other in self._open if other.purpose.rank < purpose.rank]

        def fits() -> bool:
            return self._owed([*ahead(), allocation]) + self._margin * purpose.optional <= self._left(purpose)

        await self._queue.wait(purpose.rank, until=lambda: not self._expected and (not ahead() or fits()))
        if purpose.optional and not fits():
            raise BudgetExhausted(self._budget.exhausted)

    def allows_another_answer(self, allocation: Allocation) -> bool:
        """Whether the turn under way could be followed by a better answer, at no other query's expense."""
        in_hand = allocation.lookups_usd is not None
        return in_hand or allocation.forecast.answer_usd(self._cache, follows=True) <= self._spare(allocation)

    def is_overdrawn(self, allocation: Allocation) -> bool:
        """Whether the answers that are owed have eaten far into the margin, or this one into the ceiling."""
        overlap = self._budget.left(for_specialist=False) - self._left(allocation.purpose)
        return self._spare(allocation) < max(self._margin / 2, allocation.forecast.unlikely_usd(self._cache) - overlap)

    def reserved_for_others(self, purpose: "CallPurpose") -> float:
        """What a call must leave even in its worst case. Only optional work is held to that."""
        if not purpose.optional:
            return 0
        return self._margin + self._owed(other for other in self._open if not other.purpose.optional)

    @property
    def _margin(self) -> float:
        return self._budget.limit * MARGIN_SHARE

    def _spare(self, allocation: Allocation) -> float:
        """What is left once this query, and all that it must respect, have their answers. It may be negative."""
        purpose = allocation.purpose
        respected = (other for other in self._open if purpose.optional or not other.purpose.optional)
        return self._left(purpose) - self._owed(respected)

    def _left(self, purpose: "CallPurpose") -> float:
        return self._budget.left(for_specialist=purpose.spares_verifier)

    def _owed(self, allocations: Iterable[Allocation]) -> float:
        """The likely dollars that these queries still need for their answers."""
        total, written = 0.0, set()
        for allocation in allocations:
            forecast = allocation.forecast
            total += forecast.answer_usd(self._cache, follows=forecast.prefix in written) + (
                allocation.lookups_usd or 0
            )
            written.add(forecast.prefix)
        return total
