"""Whole reviews' worth of queries against a provider in this process, so that hundreds can be tried."""

import asyncio
import random
from dataclasses import dataclass, field

import pytest
from pydantic import BaseModel

from agents.assignment import LEAD
from agents.calls.budget import Budget
from agents.calls.caller import Caller, CallPurpose
from agents.calls.estimate import reading_cost
from agents.calls.query import ANSWER_NOW, NoAnswer, Query
from integrations.models.conversation import Reply, Request, Tool, ToolCall
from integrations.models.prices import Model, Price
from review.usage import Usage

MODEL = Model("model", Price(2, 10, 0.1, 2.5), 1_000_000)
SPECIALISTS = ("security", "quality", "tests")


class Form(BaseModel):
    score: int


@dataclass
class Provider:
    """Always wants more lookups. Its bill is its own sum, and thinking comes back as input."""

    dice: random.Random
    thinking: tuple[int, int] = (3_000, 3_000)
    hit_rate: float | None = 1
    """None for a provider with no prompt cache."""
    bytes_per_token: float = 4
    heeds_words: bool = False
    bill: float = 0
    lookups: list[str] = field(default_factory=list)
    cache: dict = field(default_factory=dict)

    async def complete(self, request, max_tokens, started, wrote):
        usage = self._input(request)
        started(usage)
        for _ in range(self.dice.randrange(30)):
            await asyncio.sleep(0)
        wanted = self.dice.randint(*self.thinking) + 50
        usage = usage.but(output_tokens=min(wanted, max_tokens))
        self.bill += MODEL.price.cost(usage)
        if wanted > max_tokens:
            return Reply(stop="ran_out", usage=usage)
        if request.must_answer or (self.heeds_words and request.turns and ANSWER_NOW in request.turns[-1].text):
            return Reply(stop="answered", text='{"score": 9}', usage=usage)
        self.lookups += [] if "verifier" in request.task else [request.task]
        return Reply(stop="wants_tools", tool_calls=[ToolCall(id="1", name="read", arguments={})] * 3, usage=usage)

    def _input(self, request):
        said = request.task + "".join(text for turn in request.turns for text in (*turn.results, turn.text))
        prefix = int(len(request.system + request.shared) / self.bytes_per_token) + 600
        whole = prefix + int(len(said) / self.bytes_per_token)
        whole += sum(turn.reply.usage.output_tokens for turn in request.turns)
        if self.hit_rate is None:
            return Usage(input_tokens=whole)
        marks = {(request.shared, request.must_answer): prefix}
        if request.turns and not request.must_answer:
            marks[request.shared, request.task] = whole
        read = max(self.cache.get(key, 0) for key in marks) * (self.dice.random() < self.hit_rate)
        self.cache |= marks
        written = max(max(marks.values()) - read, 0)
        return Usage(input_tokens=whole, cache_read_tokens=min(read, whole), cache_write_tokens=written)


@dataclass
class Toolbox:
    size: int
    tools = (Tool("read", "", {}),)

    async def run(self, calls):
        return ("x" * self.size,) * len(calls)


class Journal(dict):
    async def cached(self, key):
        return self.get(key)

    async def ensure_owned(self):
        pass

    async def reserve(self, if_lost, minimum, maximum):
        return maximum

    async def record(self, transcript, cache):
        self.update([cache] if cache else [])


def review(provider, batches, *, limit=0.5, results=2_000, journal=None, sweeps=False):
    """Whether each reading, batch by batch, and then the verifier got an answer."""
    caller = Caller(provider, Journal() if journal is None else journal, Budget(limit))

    async def ask(role, batch, shared, *, optional=False):
        request = Request("model", "s" * 4_000, Form, f"{role} {batch} {optional}", shared=shared)
        try:
            query = Query(request, Form, Toolbox(results))
            return bool(await query.ask(caller, CallPurpose(role, 0, MODEL, batch, optional, role == LEAD)))
        except NoAnswer:
            return False

    async def read(role, number):
        answered = await ask(role, number, str(number % 10) * batches[number])
        if sweeps:
            await ask(role, number, str(number % 10) * batches[number], optional=True)
        return answered

    async def branch(role, delay):
        with caller.allocator.expecting():
            for _ in range(delay):
                await asyncio.sleep(0)
            return await asyncio.gather(*(read(role, number) for number in range(len(batches))))

    async def whole():
        async with asyncio.timeout(20):
            by_role = await asyncio.gather(*(branch(role, 100 * late) for late, role in enumerate(SPECIALISTS)))
            return list(zip(*by_role, strict=True)), await ask("verifier", None, "v" * 12_000)

    return asyncio.run(whole())


def test_the_ceiling_holds_whatever_the_model_and_its_cache_do():
    for seed in range(60):
        dice = random.Random(seed)
        thinking, hit_rate = (0, dice.choice([200, 4_000, 15_000])), dice.choice([None, 0, 0.5, 1])
        provider = Provider(dice, thinking, hit_rate, dice.uniform(2, 5), dice.random() < 0.5)
        batches = [dice.randint(100, 90_000) for _ in range(dice.randint(1, 4))]
        limit = dice.choice([0.02, 0.1, 0.3, 0.5, 1.5])
        review(provider, batches, limit=limit, results=dice.choice([10, 3_000, 40_000]), sweeps=dice.random() < 0.3)
        assert provider.bill <= limit, seed


def test_what_the_estimate_can_pay_for_is_answered_and_verified_and_a_rerun_is_free():
    for seed in range(40):
        dice = random.Random(seed)
        provider = Provider(dice, hit_rate=dice.choice([None, 1]), heeds_words=dice.random() < 0.5)
        batches = [dice.randint(100, 90_000) for _ in range(dice.randint(1, 3))]
        limit = max(0.5, sum(reading_cost(MODEL, size, 3) for size in batches) / 0.85) * dice.choice([1, 1.3, 2])
        options = {"limit": limit, "results": dice.choice([10, 3_000, 40_000]), "journal": Journal()}
        done = ([(True,) * 3] * len(batches), True)

        assert review(provider, batches, sweeps=dice.random() < 0.3, **options) == done, seed
        paid = provider.bill
        assert (review(provider, batches, **options), provider.bill) == (done, paid), seed


@pytest.mark.parametrize("hit_rate", [None, 1])
@pytest.mark.parametrize(("lines", "thinking", "turns"), [(100, 200, 4), (400, 200, 2), (100, 3_000, 1)])
def test_an_ordinary_change_gets_its_lookups(lines, thinking, turns, hit_rate):
    provider = Provider(random.Random(0), (thinking, thinking), hit_rate, heeds_words=True)
    assert review(provider, [lines * 90]) == ([(True,) * 3], True)
    assert min(provider.lookups.count(f"{role} 0 False") for role in SPECIALISTS) >= turns


def test_a_working_cache_buys_more_lookups():
    providers = [Provider(random.Random(0), (200, 200), hit_rate) for hit_rate in (None, 1)]
    for provider in providers:
        review(provider, [80_000])
    without, with_cache = (len(provider.lookups) for provider in providers)
    assert with_cache >= 2 * without > 0


def test_lookups_that_only_one_specialist_can_have_go_to_the_lead():
    alone = set()
    for size in range(20_000, 100_000, 5_000):
        provider = Provider(random.Random(0), hit_rate=None)
        review(provider, [size])
        if len(askers := {task.split()[0] for task in provider.lookups}) == 1:
            alone |= askers
    assert alone == {LEAD}


def test_too_little_money_goes_to_the_first_batches_and_none_to_lookups():
    provider = Provider(random.Random(0), hit_rate=None)
    read, verified = review(provider, [60_000] * 4)
    assert (read[:2], read[3], verified) == ([(True,) * 3] * 2, (False,) * 3, True)
    assert provider.lookups == []
