"""The one way to a model: from the cache if possible, else under the budget, and always on record."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from secrets import token_hex

import structlog

from agents.calls.allocator import Allocator
from agents.calls.budget import Budget, BudgetExhausted, Need
from agents.calls.estimate import Forecast, PromptCache
from agents.calls.journal import Journal, Transcript, masked, prefix_key, show_reply, show_request
from agents.calls.prefix import Prefix, QueuedRequest
from agents.calls.retries import Retries
from integrations.models.before_send import check_before_send
from integrations.models.conversation import Provider, Reply, Request, RequestRejected
from integrations.models.prices import Model
from review.errors import AccessDenied, Outage
from review.usage import Call, Usage

MIN_OUTPUT_TOKENS, ENOUGH_OUTPUT_TOKENS, MAX_OUTPUT_TOKENS = 1_000, 6_000, 12_000
PAUSES = (0.5, 2.0, 5.0, 10.0, 20.0, *[30.0] * 240)
"""Before each further try of one call, for as long as `Retries` allows. They outlast the greatest patience."""
PROBE = "There is nothing to review. Give the shortest answer that the schema allows."


@dataclass(frozen=True)
class CallPurpose:
    """Who is asking, and with what claim on the budget."""

    role: str
    round: int
    model: Model
    batch: int | None = None
    """Set for specialists, whose reading must leave money for the verifier."""
    optional: bool = False
    """Work that the review can do without. It takes no money from a first reading or from the verifier."""
    leads: bool = False
    """When not every reader of a batch can be given lookups, it goes first."""

    @property
    def rank(self) -> float:
        """When money is short, lower ranks are paid first."""
        return math.inf if self.optional else self.batch or 0

    @property
    def spares_verifier(self) -> bool:
        return self.optional or self.batch is not None

    def call(self) -> Call:
        return Call(id=token_hex(8), role=self.role, round=self.round, model=self.model.name, usage=Usage(), seconds=0)

    def priced(self, usage: Usage) -> Usage:
        return usage.but(requests=1, cost_usd=self.model.price.cost(usage))


@dataclass(frozen=True)
class CallRequest:
    request: Request
    purpose: CallPurpose
    key: str
    """The key under which a usable reply is cached."""
    usable: Callable[[Reply], Awaitable[bool]]


class _CachedMeanwhile(Exception):
    """The answer reached the cache while its request waited to be sent."""


class Caller:
    """Makes the calls of one review. It waits up to `patience` seconds for a busy model."""

    def __init__(
        self, provider: Provider, journal: Journal, budget: Budget, earlier: Sequence[Call] = (), patience: float = 0
    ) -> None:
        self.budget = budget
        self.prompt_cache = PromptCache()
        self.allocator = Allocator(budget, self.prompt_cache)
        self.calls = list(earlier)
        self._provider = provider
        self._journal = journal
        self._prefixes: dict[tuple[str, bool], Prefix] = defaultdict(Prefix)
        self._retries: dict[str, Retries] = defaultdict(lambda: Retries(patience))
        self._probed: set[str] = set()
        self._probing = asyncio.Lock()
        self._in_flight: set[asyncio.Future[None]] = set()

    async def replay(self, call_request: CallRequest) -> tuple[Reply, Call] | None:
        """Returns the cached reply and its record, if there is one."""
        if reply := await self._journal.cached(call_request.key):
            call = call_request.purpose.call().but(replayed=True)
            await self._record(call, call_request, reply, keep=False)
            return reply, call
        return None

    async def call(self, call_request: CallRequest) -> tuple[Reply, Call]:
        """Returns the reply and its record, from the cache or the model.

        Raises `BudgetExhausted`, `RequestRejected` or `Outage`.
        """
        if replayed := await self.replay(call_request):
            return replayed
        retries, pauses = self._retries[call_request.request.model], enumerate(PAUSES)
        while not retries.given_up:
            try:
                return await self._send_or_blame(call_request)
            except _CachedMeanwhile:
                return await self.call(call_request)
            except Outage as outage:
                await retries.pause(outage, pauses)
        # Raising cancels the other branches of the graph, so let the calls that are being paid for land first.
        if self._in_flight:
            await asyncio.wait(self._in_flight)
        raise retries.given_up

    async def _send_or_blame(self, call_request: CallRequest) -> tuple[Reply, Call]:
        """Sends the request.

        A rejection is raised as such only if the change's text provoked it; any other is a wrong setting.
        """
        try:
            return await self._send(call_request)
        except RequestRejected as rejection:
            if not rejection.too_long:
                await self._probe(call_request)
            structlog.get_logger().warning(
                "a request was rejected", role=call_request.purpose.role, cause=str(rejection)
            )
            raise

    async def _probe(self, rejected: CallRequest) -> None:
        """Sends a like request with none of the change in it. Raises `AccessDenied` if that is rejected too."""
        request = replace(rejected.request, task=PROBE, shared=rejected.request.shared and "-", window="", turns=())
        key = prefix_key(request)
        async with self._probing:
            if key in self._probed:
                return
            try:
                await self._send(CallRequest(request, rejected.purpose, key, _never_kept))
            except RequestRejected as rejection:
                cure = "Check the model's name, TERCET_CONTEXT_TOKENS and the provider's own settings."
                raise AccessDenied("model", f"{rejection} It rejects one with no code in it too. {cure}") from None
            self._probed.add(key)

    async def _send(self, call_request: CallRequest) -> tuple[Reply, Call]:
        request, purpose, price = call_request.request, call_request.purpose, call_request.purpose.model.price
        retries = self._retries[request.model]
        prefix = self._prefixes[prefix_key(request), request.must_answer] if request.shared else Prefix()
        max_tokens = min(MAX_OUTPUT_TOKENS, purpose.model.context_tokens // 4)
        async with prefix.enqueue(request) as queued:
            outputs = (min(size, max_tokens) for size in (MIN_OUTPUT_TOKENS, ENOUGH_OUTPUT_TOKENS, MAX_OUTPUT_TOKENS))
            least, enough, most = (price.worst(queued.tokens, output) for output in outputs)
            forecast = Forecast.of(request, price)
            unlikely = price.worst(queued.tokens, 0) - forecast.input_usd(self.prompt_cache, follows=queued.follows)
            need = Need(least, enough, most, unlikely=0 if purpose.optional else max(unlikely, 0))
            async with self.budget.reserve(
                need,
                rank=purpose.rank,
                for_specialist=purpose.spares_verifier,
                leave=self.allocator.reserved_for_others(purpose),
            ) as amount:
                await retries.obey_demand()
                if retries.given_up:
                    raise retries.given_up
                likely = purpose.priced(Usage(input_tokens=queued.tokens * 2 // 3, output_tokens=MIN_OUTPUT_TOKENS))
                call = purpose.call().but(usage=likely, estimated=True)
                amount = await self._journal.reserve(call, min(amount, need.enough), amount)
                if amount < need.maximum:
                    max_tokens = int((amount - price.worst(queued.tokens, 0)) / price.worst(0, 1))
                self._in_flight.add(finished := asyncio.get_running_loop().create_future())
                try:
                    reply, call = await self._complete(call, call_request, queued, max_tokens)
                finally:
                    self._in_flight.discard(finished)
                    finished.set_result(None)
        self.prompt_cache.observe(reply.usage, expected=forecast.prefix_tokens if queued.follows else 0)
        if reply.stop == "ran_out" and amount < need.enough:
            # It was given all that is left, so another try would have even less.
            raise BudgetExhausted(self.budget.exhausted)
        return reply, call

    async def _complete(
        self, call: Call, call_request: CallRequest, queued: QueuedRequest, max_tokens: int
    ) -> tuple[Reply, Call]:
        """Sends the request. Whatever happens, what was billed is settled and recorded."""
        request, began, reply, keep = call_request.request, time.monotonic(), None, False
        try:
            with check_before_send(lambda: self._ensure_needed(call_request)):
                reply = masked(
                    await self._provider.complete(request, max_tokens, queued.started, queued.wrote), request
                )
            if reply.interrupted:
                raise Outage("model", f"The answer of {request.model} broke off. Try again later.")
            self._retries[request.model].succeeded()
            keep = await call_request.usable(reply)
        finally:
            seconds = time.monotonic() - began
            usage = reply.usage if reply else queued.billed or Usage()
            estimated = reply.interrupted if reply else queued.billed is not None
            if estimated:
                usage = usage.but(output_tokens=min(usage.output_tokens, max_tokens))
            call = call.but(usage=call_request.purpose.priced(usage), seconds=round(seconds, 3), estimated=estimated)
            self.budget.spent += call.usage.cost_usd
            self.budget.lost += call.usage.cost_usd if estimated else 0
            await self._record(call, call_request, reply, keep=keep)
        return reply, call

    async def _ensure_needed(self, call_request: CallRequest) -> None:
        """Raises if the answer is now cached, or the review has passed to another worker.

        A frozen worker and the one that took over from it may each wake to find the other's work done.
        """
        if await self._journal.cached(call_request.key):
            raise _CachedMeanwhile
        await self._journal.ensure_owned()

    async def _record(self, call: Call, call_request: CallRequest, reply: Reply | None, *, keep: bool) -> None:
        self.calls.append(call)
        answer = show_reply(reply) if reply else "[no reply]"
        cache = (call_request.key, reply.but(native=(), usage=Usage())) if reply and keep else None
        transcript = Transcript(call=call, prompt=show_request(call_request.request), answer=answer)
        await self._journal.record(transcript, cache)


async def _never_kept(reply: Reply) -> bool:
    return False
