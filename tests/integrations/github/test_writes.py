import asyncio
import time
from http.client import HTTPConnection

import pytest

from integrations.github.http import rate_limit, transport
from integrations.github.http.rate_limit import Pace
from review.errors import Outage, Superseded


@pytest.mark.parametrize(("checking", "connecting"), [(0.1, 0), (0, 0.1)])
async def test_a_worker_frozen_after_its_check_is_checked_again_and_posts_nothing(
    pull, forge, monkeypatch, checking, connecting
):
    monkeypatch.setattr(transport, "FRESH_SECONDS", 0.05)
    answers, connect = [True, False], HTTPConnection.endheaders
    monkeypatch.setattr(HTTPConnection, "endheaders", lambda self: (connect(self), time.sleep(connecting)))

    async def owned():
        if not answers.pop(0):
            raise Superseded("lost")
        await asyncio.sleep(checking)

    with pytest.raises(Superseded):
        await forge.discussion(1, still_owner=owned).post_comment("Late")

    assert pull.comments == []


async def test_reads_beyond_a_burst_wait_and_a_review_overtakes_the_polls(monkeypatch):
    monkeypatch.setattr(rate_limit, "READ_BURST", 1)
    paced, order, began = Pace(reads_per_minute=600), [], time.monotonic()

    async def take(turn, name):
        await turn()
        order.append(name)

    await asyncio.gather(*(take(paced.poll, "poll") for _ in range(5)), take(paced.read, "review"))

    assert order.index("review") == 2
    assert time.monotonic() - began >= 0.49


async def test_a_spent_hour_of_writes_is_an_outage_that_spares_reads(monkeypatch):
    monkeypatch.setattr(rate_limit, "WRITES_AN_HOUR", 2)
    paced = Pace(500, 60)
    await paced.write()
    await paced.write()

    with pytest.raises(Outage) as raised:
        await paced.write()

    assert 3500 < raised.value.retry_after <= 3600
    await paced.read()
