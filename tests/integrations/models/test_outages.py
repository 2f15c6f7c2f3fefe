"""Neither an outage nor a wrong setting becomes a verdict."""

import httpx
import pytest

from tests.fakes.model import Error, Silence, Stop
from tests.stories import BUGGY, SOUND
from tests.tester import eventually

WRONG_SETTING = "output_config.format: Extra inputs are not permitted"


@pytest.fixture
def brief_silence(monkeypatch):
    for provider in ("claude", "compatible"):
        monkeypatch.setattr(f"integrations.models.{provider}.SILENCE_SECONDS", 0.5)


@pytest.mark.parametrize("written", [0, 3_000])
def test_a_silent_stream_is_an_outage_that_costs_what_arrived(
    daemon, repo, model, monkeypatch, brief_silence, short_pauses, written
):
    model.on("*", Silence("x" * written))
    pull = repo.open_pull(SOUND)
    daemon.poll()

    assert (daemon.show(pull)["verdict"], pull.comments) == (None, [])
    booked = daemon.sql("SELECT DISTINCT (call->'usage'->>'output_tokens')::int FROM calls")
    assert max(booked)[0] == pytest.approx(written / 3, abs=10)

    model.on("*", None)
    monkeypatch.setattr("integrations.models.claude.SILENCE_SECONDS", 180)
    daemon.wake()
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "APPROVE"


@pytest.mark.parametrize("name", ["anthropic", "bedrock", "openai"])
@pytest.mark.parametrize(("end", "words"), [(Stop(None, '{"findings": ['), "broke off"), (Silence("{"), "in time")])
def test_a_stream_that_never_ends_its_answer_gives_no_verdict(
    tercet, model, use, shop, request, short_pauses, name, end, words
):
    if isinstance(end, Silence):
        request.getfixturevalue("brief_silence")
    model.on("*", end)
    use(name)
    shop.commit(SOUND)
    result = tercet("review", shop.path)
    assert (result.code, result.out, words in result.err) == (4, "", True)


def test_a_budget_that_an_outage_used_up_gives_no_verdict(tercet, model, shop, short_pauses):
    model.on("*", Stop(None, "x" * 9_000))
    shop.commit(SOUND)
    result = tercet("review", shop.path, "--budget", 0.08)
    assert (result.code, result.out, "an outage cut short" in result.err) == (4, "", True)
    assert model.cost() <= 0.08


def test_money_lost_in_earlier_attempts_gives_no_verdict(daemon, repo, model, short_pauses):
    model.on("*", Stop(None, "x" * 9_000))
    pull = repo.open_pull(SOUND)
    for _ in range(3):
        daemon.poll(TERCET_REVIEW_BUDGET_USD=0.08)
        model.on("*", None)
        daemon.wake()
    review = daemon.show(pull)
    assert (review["verdict"], "an outage cut short" in review["reason"]) == (None, True)


@pytest.mark.parametrize("status", [400, 404, 422])
def test_a_wrong_setting_holds_the_work_until_it_is_corrected(daemon, repo, model, status):
    model.on("*", Error(status, message=WRONG_SETTING))
    pulls = [repo.open_pull(SOUND), repo.open_pull(BUGGY)]

    log = daemon.poll().err

    assert [(daemon.show(pull)["verdict"], pull.comments) for pull in pulls] == [(None, [])] * 2
    [(cause,)] = daemon.sql("SELECT cause FROM holds WHERE service = 'model' AND denied")
    assert (cause in log, WRONG_SETTING in cause) == (True, True)

    model.on("*", None)
    daemon.poll()
    assert [daemon.show(pull)["verdict"] for pull in pulls] == ["APPROVE"] * 2
    assert daemon.sql("SELECT * FROM holds") == []


def test_a_wrong_setting_fails_readiness_for_as_long_as_it_lasts(daemon, repo, model):
    model.on("*", Error(400, message=WRONG_SETTING))
    pull = repo.open_pull(SOUND)
    ready = f"{daemon.address(daemon.start('serve'))}/readyz"
    eventually(lambda: WRONG_SETTING in httpx.get(ready).text)
    assert httpx.get(ready).status_code == 503

    model.on("*", None)
    eventually(lambda: daemon.wake() or pull.comments)
    eventually(lambda: httpx.get(ready).status_code == 200)


def test_a_wrong_setting_ends_a_single_review_as_bad_usage(tercet, model, shop):
    model.on("*", Error(400, message=WRONG_SETTING))
    shop.commit(SOUND)
    result = tercet("review", shop.path)
    assert (result.code, result.out, WRONG_SETTING in result.err, model.cost()) == (2, "", True, 0)


@pytest.mark.parametrize(
    ("error", "probes"),
    [
        (Error(400, message="The prompt was filtered"), 1),
        (Error(400, message="Output blocked by content filtering policy", in_stream=True), 1),
        (Error(400, message="prompt is too long: 250000 tokens > 200000 maximum"), 0),
    ],
)
def test_a_rejection_that_one_change_provokes_holds_nobody(daemon, repo, model, error, probes):
    model.on("*", lambda call: error if "average" in call.text else None)
    provoking, other = repo.open_pull(BUGGY), repo.open_pull(SOUND)

    log = daemon.poll(TERCET_CONCURRENCY=1).err

    review = daemon.show(provoking)
    assert (review["verdict"], daemon.show(other)["verdict"]) == ("NEEDS_HUMAN", "APPROVE")
    assert (error.message in review["files"][0]["reason"], error.message in log) == (True, True)
    assert daemon.sql("SELECT * FROM holds") == []
    assert [call.role for call in model.calls].count("unknown") == probes
    assert daemon.sql("SELECT sum(cost_usd) FROM calls") == [(pytest.approx(model.cost(), abs=1e-4),)]
