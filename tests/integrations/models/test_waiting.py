"""How long a single review waits for a busy model, by a clock that the test runs fast."""

import asyncio
from types import SimpleNamespace

import pytest

from tests.fakes.model import Error, FakeModel
from tests.stories import SOUND


@pytest.fixture
def clock(monkeypatch):
    """Only waits move it, so that a slow machine changes nothing."""
    clock = SimpleNamespace(now=1.0)

    async def sleep(seconds):
        until = clock.now + seconds
        await asyncio.sleep(seconds / 100)
        clock.now = max(clock.now, until)

    monkeypatch.setattr("agents.calls.retries.time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr("agents.calls.retries.asyncio", SimpleNamespace(sleep=sleep))
    return clock


@pytest.fixture(autouse=True)
def change(shop):
    shop.commit(SOUND)


@pytest.mark.parametrize("error", [Error(529), Error(529, in_stream=True), Error(503)])
def test_an_overload_of_a_minute_is_waited_out_aloud(tercet, model, shop, clock, error):
    model.on("*", lambda call: error if clock.now < 60 else None)
    result = tercet("review", shop.path, "--format", "json")
    assert (result.json["verdict"], "s for the model" in result.err) == ("APPROVE", True)


def test_no_call_is_sent_before_a_retry_after_has_passed(tercet, model, shop, clock):
    times = []
    model.on("*", lambda call: times.append(clock.now) or (Error(429, retry_after=45) if len(times) == 1 else None))
    result = tercet("review", shop.path, "--format", "json")
    assert (result.json["verdict"], "waiting 45 s for the model" in result.err) == ("APPROVE", True)
    assert times == [1, 46, 46, 46]


@pytest.mark.parametrize(
    ("error", "setting", "least", "most"),
    [
        (Error(529), "", 119, 121),
        (Error(529), 30, 29, 31),
        (Error(529), 0, 1, 11),
        (Error(429, retry_after=600), "", 0, 0),
    ],
)
def test_the_wait_is_bounded(tercet, model, shop, clock, error, setting, least, most):
    model.on("*", error)
    result = tercet("review", shop.path, TERCET_MODEL_WAIT_SECONDS=setting)
    assert (result.code, result.out, "TERCET_MODEL_WAIT_SECONDS" in result.err) == (4, "", setting != 0)
    assert least <= clock.now - 1 <= most


def test_an_address_where_nothing_listens_is_not_waited_for(tercet, shop, clock):
    with FakeModel() as stopped:
        pass
    assert tercet("review", shop.path, ANTHROPIC_BASE_URL=stopped.url).code == 4
    assert clock.now < 12
