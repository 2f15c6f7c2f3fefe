import json
import sys
import traceback
from dataclasses import replace

import pytest

from integrations.models.before_send import check_before_send
from integrations.models.conversation import RequestRejected, Tool, Turn
from review.errors import AccessDenied, BadInput, Outage, Superseded
from service.models import open_models
from tests.fakes.model import Error, Raw, Stop, Tools, report
from tests.integrations.models.test_claude import REQUEST, ask
from tests.repos import Repo
from tests.stories import BUG, BUGGY, SOUND

EVERY = pytest.mark.parametrize("name", ["bedrock", "vertex", "openai"])
LOOKUP = Tools(("read_file", {"path": "stats.py"}))


@pytest.mark.parametrize(
    ("name", "reviewer", "fixer"),
    [
        ("bedrock", "global.anthropic.claude-sonnet-5-5", "global.anthropic.claude-haiku-5-5"),
        ("vertex", "claude-sonnet-5-5", "claude-haiku-5-5"),
        ("openai", "local", "local"),
    ],
)
def test_a_review_with_lookups_and_a_fix(tercet, model, use, tmp_path, name, reviewer, fixer):
    shop = Repo(tmp_path / "shop")
    shop.commit(SOUND)
    shop.write(BUGGY)
    model.on("quality", [LOOKUP, report(BUG)])
    use(name)

    review = tercet.review(shop.path, ANTHROPIC_API_KEY="")

    assert review["verdict"] == "REQUEST_CHANGES"
    assert {(call.role == "fixer", call.model) for call in model.calls} == {(False, reviewer), (True, fixer)}
    assert any("def average" in result for call in model.calls for result in call.results)
    assert review["usage"]["input_tokens"] == sum(call.usage.input_tokens for call in model.calls)
    assert (review["usage"]["cost_usd"] > 0) == (name != "openai")


@EVERY
async def test_a_request_that_must_be_answered_keeps_its_tools_and_forbids_them(model, use, name):
    async with open_models(use(name)) as models:
        for must_answer in (False, True):
            tools = (Tool("search", "Finds text.", {"type": "object", "properties": {}}),)
            await ask(models.provider, model=models.model.name, tools=tools, must_answer=must_answer)
    assert [(len(call.body["tools"]), call.allows_tools) for call in model.calls] == [(1, True), (1, False)]


@EVERY
async def test_a_request_that_its_fence_stops_never_arrives(model, use, name):
    async def lost():
        raise Superseded("Another worker has it.")

    async with open_models(use(name)) as models:
        with pytest.raises(Superseded), check_before_send(lost):
            await ask(models.provider, model=models.model.name)
        assert (await ask(models.provider, model=models.model.name)).stop == "answered"
    assert len(model.calls) == 1


@EVERY
async def test_failures_mean_the_same_everywhere(model, use, name):
    async with open_models(use(name)) as models:
        for answer, kind, words in [
            (Error(401, message="bad key"), AccessDenied, r"was refused \(bad key\)"),
            (Error(403), AccessDenied, "may not use"),
            (Error(404), AccessDenied, "may be retired"),
            (Error(400, message="The provided model identifier is invalid."), AccessDenied, "may be retired"),
            (Error(400, message="too long"), RequestRejected, "too long"),
            (Error(529, in_stream=True), Outage, "unavailable"),
            (Raw("<html>Sign in to this network</html>"), AccessDenied, "does not lead to"),
            (Error(429, retry_after=7), Outage, "unavailable"),
        ]:
            model.on("*", answer)
            with pytest.raises(kind, match=words) as raised:
                await ask(models.provider)
            assert raised.type is kind
        assert (raised.value.retry_after, len(model.calls)) == (7, 8)
        for reason, stop in [("max_tokens", "ran_out"), ("refusal", "refused"), (None, "broken")]:
            model.on("*", Stop(reason, "{"))
            assert (await ask(models.provider)).stop == stop


@pytest.mark.parametrize("name", ["vertex", "openai"])
async def test_a_quoted_key_is_hidden(model, use, name):
    model.on("*", Error(401, message=f"bad key {model.key}"))
    async with open_models(use(name)) as models:
        with pytest.raises(AccessDenied) as raised:
            await ask(models.provider)
    assert model.key not in "".join(traceback.format_exception(raised.value))


async def test_a_server_that_refuses_tools_keeps_the_schema_and_is_not_asked_again(model, use):
    model.on("*", [LOOKUP, {"score": 9}])
    async with open_models(use("openai")) as models:
        earlier = Turn(await ask(models.provider), ("def average",))
        model.takes_tools = False
        replies = [await ask(models.provider, turns=(earlier,)) for _ in range(2)]

    assert [json.loads(reply.text) for reply in replies] == [{"score": 9}] * 2
    assert [call.status for call in model.calls] == [200, 400, 200, 200]
    assert "def average" in model.calls[-1].text
    assert "No lookups are available" in model.calls[-1].text


async def test_usage_that_the_server_leaves_out_is_estimated(model, use):
    model.counts_tokens, starts = False, []
    async with open_models(use("openai")) as models:
        usage = (await models.provider.complete(replace(REQUEST, tools=()), 1000, starts.append)).usage

    billed = model.calls[0].usage
    assert billed.input_tokens <= usage.input_tokens <= 2 * billed.input_tokens
    assert billed.output_tokens <= usage.output_tokens <= 2 * billed.output_tokens
    assert starts == [usage.but(output_tokens=0)]


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("openai", {"OPENAI_BASE_URL": ""}, "needs OPENAI_BASE_URL"),
        ("openai", {"TERCET_MODEL": ""}, "Set TERCET_MODEL"),
        ("openai", {"TERCET_MODEL_PRICE": ""}, "0,0 for a free model"),
        ("bedrock", {"TERCET_CLOUD_REGION": ""}, "needs TERCET_CLOUD_REGION"),
        ("vertex", {"TERCET_VERTEX_PROJECT": ""}, "needs TERCET_VERTEX_PROJECT"),
    ],
)
async def test_a_missing_setting_is_named(use, name, changes, words):
    with pytest.raises(BadInput, match=words):
        await open_models(use(name, **changes)).__aenter__()


async def test_a_credentials_file_that_is_not_there_is_named(model, use):
    async with open_models(use("vertex", TERCET_VERTEX_TOKEN="")) as models:
        with pytest.raises(AccessDenied, match=r"absent was not found.*GOOGLE_APPLICATION_CREDENTIALS"):
            await ask(models.provider)
    assert not model.calls


@EVERY
async def test_a_missing_extra_names_its_install_command(use, monkeypatch, name):
    for module in ("boto3", "google.auth.transport.requests", "openai"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(BadInput, match=rf"pip install '\.\[{name}\]'"):
        await open_models(use(name)).__aenter__()
