"""Keeps the price of an answer in hand for every open inquiry, and lets lookups have only what is spare.

These are likely prices. The ceiling is kept by `Budget.reserve`, which holds each call's worst case.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agents.calls.budget import Budget, OverBudget
from agents.calls.estimate import Forecast, PromptCache
from agents.calls.line import Line
from integrations.models.conversation import Request

if TYPE_CHECKING:
    from agents.calls.caller import Purpose

MARGIN_SHARE = 0.10
"""What lookups and optional work leave of the budget, for wrong estimates and for the work that follows."""

_branch: ContextVar[object] = ContextVar("branch", default=None)


@dataclass(eq=False)
class Earmark:
    """The money that is set aside for one inquiry."""

    purpose: "Purpose"
    forecast: Forecast
    lookups_usd: float | None = None
    """Set while a turn is under way that may not end in an answer."""


class Earmarks:
    def __init__(self, budget: Budget, cache: PromptCache) -> None:
        self._budget, self._cache = budget, cache
        self._open: list[Earmark] = []
        self._expected: set[object] = set()
        self._sent: set[int] = set()
        """The prefixes that have been sent with lookups allowed."""
        self._line = Line()

    @contextmanager
    def expecting(self) -> Iterator[None]:
        """Holds back all spending until the work in this block has opened its inquiries, or has ended."""
        self._expected.add(branch := object())
        token = _branch.set(branch)
        try:
            yield
        finally:
            _branch.reset(token)
            self._expected.discard(branch)
            self._line.wake()

    @asynccontextmanager
    async def open(self, purpose: "Purpose", request: Request) -> AsyncIterator[Earmark]:
        self._open.append(earmark := Earmark(purpose, Forecast.of(request, purpose.model.price)))
        try:
            # The inquiries that were started together with this one open theirs meanwhile.
            await asyncio.sleep(0)
            self._expected.discard(_branch.get())
            self._line.wake()
            yield earmark
        finally:
            self._open.remove(earmark)
            self._line.wake()

    def update(self, earmark: Earmark, request: Request) -> None:
        """Sets aside the price of an answer to the conversation as it now stands."""
        earmark.forecast, earmark.lookups_usd = Forecast.of(request, earmark.purpose.model.price), None
        self._line.wake()

    async def allows_lookups(self, earmark: Earmark) -> bool:
        """Whether a turn that brings no answer can be paid for. Others' turns may free money, so it waits for them."""

        def price() -> float:
            return earmark.forecast.lookups_usd(self._cache, follows=earmark.forecast.prefix in self._sent)

        def fits() -> bool:
            return price() <= self._spare(earmark) - self._margin

        def is_known() -> bool:
            return not self._expected and (fits() or all(other.lookups_usd is None for other in self._open))

        await self._line.wait(earmark.purpose.rank + (0 if earmark.purpose.leads else 0.5), until=is_known)
        if allowed := fits():
            earmark.lookups_usd = price()
            self._sent.add(earmark.forecast.prefix)
        return allowed

    async def wait_to_answer(self, earmark: Earmark) -> None:
        """When not all answers can be paid for, lets those of lower ranks be paid first. Raises `OverBudget`."""
        purpose = earmark.purpose

        def ahead() -> list[Earmark]:
            return [other for other in self._open if other.purpose.rank < purpose.rank]

        def fits() -> bool:
            return self._owed([*ahead(), earmark]) + self._margin * purpose.optional <= self._left(purpose)

        await self._line.wait(purpose.rank, until=lambda: not self._expected and (not ahead() or fits()))
        if purpose.optional and not fits():
            raise OverBudget(self._budget.exhausted)

    def allows_another_answer(self, earmark: Earmark) -> bool:
        """Whether the turn under way could be followed by a better answer, at no other inquiry's expense."""
        in_hand = earmark.lookups_usd is not None
        return in_hand or earmark.forecast.answer_usd(self._cache, follows=True) <= self._spare(earmark)

    def is_overdrawn(self, earmark: Earmark) -> bool:
        """Whether the answers that are owed have eaten far into the margin, or this one into the ceiling."""
        overlap = self._budget.left(for_specialist=False) - self._left(earmark.purpose)
        return self._spare(earmark) < max(self._margin / 2, earmark.forecast.unlikely_usd(self._cache) - overlap)

    def off_limits(self, purpose: "Purpose") -> float:
        """What a call must leave even in its worst case. Only optional work is held to that."""
        if not purpose.optional:
            return 0
        return self._margin + self._owed(other for other in self._open if not other.purpose.optional)

    @property
    def _margin(self) -> float:
        return self._budget.limit * MARGIN_SHARE

    def _spare(self, earmark: Earmark) -> float:
        """What is left once this inquiry, and all that it must respect, have their answers. It may be negative."""
        purpose = earmark.purpose
        respected = (other for other in self._open if purpose.optional or not other.purpose.optional)
        return self._left(purpose) - self._owed(respected)

    def _left(self, purpose: "Purpose") -> float:
        return self._budget.left(for_specialist=purpose.spares_verifier)

    def _owed(self, earmarks: Iterable[Earmark]) -> float:
        total, written = 0.0, set()
        for earmark in earmarks:
            forecast = earmark.forecast
            total += forecast.answer_usd(self._cache, follows=forecast.prefix in written) + (earmark.lookups_usd or 0)
            written.add(forecast.prefix)
        return total
