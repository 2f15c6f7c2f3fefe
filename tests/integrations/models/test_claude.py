import asyncio
import json
import subprocess
import sys
import traceback
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest
from pydantic import BaseModel, Field

from integrations.models.claude import Claude
from integrations.models.conversation import Reply, Request, RequestRejected, Tool, ToolCall, Turn
from integrations.models.prices import Model, Price, describe
from review.errors import AccessDenied, BadInput, Outage
from tests.fakes.model import Error, FakeModel, Raw, Stop, Tools, finding, report, rule


class Form(BaseModel):
    score: int = Field(ge=0, le=10)


SONNET = "claude-sonnet-5-5"
READ = Tool("read_file", "Read a file.", {"type": "object", "properties": {"path": {"type": "string"}}})
REQUEST = Request(SONNET, "Review.", Form, "You are the security specialist.", "+eval(text)\n" * 400, tools=(READ,))


@pytest.fixture
def model():
    with FakeModel() as model:
        yield model


@pytest.fixture
async def claude(model):
    claude = Claude(model.key, model.url)
    yield claude
    await claude.close()


async def ask(claude, max_tokens=1000, started=lambda usage: None, **changes):
    return await claude.complete(replace(REQUEST, **changes), max_tokens, started)


async def ask_once(*arguments, **options):
    claude = Claude(*arguments, **options)
    try:
        return await ask(claude)
    finally:
        await claude.close()


async def test_an_answer_comes_without_its_thinking_and_costs_what_was_billed(model, claude):
    starts = []
    replies = [await ask(claude, started=starts.append) for _ in range(2)]

    assert (replies[0].stop, json.loads(replies[0].text)) == ("answered", {"score": 9, "findings": []})
    assert [reply.usage for reply in replies] == [call.usage for call in model.calls]
    assert starts == [reply.usage.but(output_tokens=0) for reply in replies]
    assert sum(describe(SONNET).price.cost(reply.usage) for reply in replies) == pytest.approx(model.cost())


async def test_specialists_that_wait_for_the_first_event_share_the_prefix(model, claude):
    model.delay, begun = 0.1, asyncio.Event()
    first = asyncio.create_task(ask(claude, started=lambda usage: begun.set(), window="Past reviews."))
    await begun.wait()
    second = await ask(claude, task="You are the tests specialist.", window="Past reviews.")

    assert second.usage.cache_read_tokens == (await first).usage.cache_write_tokens > 1200
    assert model.billed_input() < 1.4 * second.usage.input_tokens


async def test_requests_sent_together_share_nothing(model, claude):
    model.first_event_delay = 0.3
    replies = await asyncio.gather(ask(claude), ask(claude))
    assert [reply.usage.cache_read_tokens for reply in replies] == [0, 0]


@pytest.mark.parametrize("change", [{"effort": "high"}, {"tools": ()}, {"model": "other"}, {"system": "Judge."}])
async def test_another_prefix_misses_the_cache(claude, change):
    await ask(claude)
    assert (await ask(claude, **change)).usage.cache_read_tokens == 0


@pytest.mark.parametrize("shared", ["", "too short to cache", "\udcff\0"])
async def test_little_or_nothing_in_common_is_not_cached(claude, shared):
    reply = await ask(claude, shared=shared)
    assert (reply.stop, reply.usage.cache_write_tokens) == ("answered", 0)


async def test_a_tool_loop_sends_thinking_back_and_pays_once_for_each_turn(model, claude):
    model.on("security", [Tools(("read_file", {"path": "a.py"})), Tools(("read_file", {"path": "b.py"})), {"score": 3}])
    turns = ()
    while (reply := await ask(claude, turns=turns)).stop == "wants_tools":
        turns += (Turn(reply, (f"text of {reply.tool_calls[0].arguments['path']}",)),)

    assert model.calls[-1].results == ["text of a.py", "text of b.py"]
    assert [block["type"] for block in model.calls[-1].body["messages"][1]["content"]] == ["thinking", "tool_use"]
    assert reply.usage.cache_read_tokens == model.calls[-2].usage.input_tokens


@pytest.mark.parametrize(
    ("answer", "max_tokens", "stop"),
    [
        (Stop("max_tokens"), 100, "ran_out"),
        (Stop("model_context_window_exceeded"), 100, "ran_out"),
        (Stop("schema_enforcement_failed", "{"), 100, "broken"),
        (Stop(None, '{"score": 9}'), 100, "broken"),
        (" \n", 100, "answered"),
        ({"score": 9}, 2, "ran_out"),
        (Tools(("read_file", {"path": "a.py"}), ("read_file", {"path": "b" * 99})), 15, "ran_out"),
    ],
)
async def test_a_failed_answer_keeps_its_bill_and_can_be_repaired(model, claude, answer, max_tokens, stop):
    model.on("*", [answer, {"score": 9}])
    reply = await ask(claude, max_tokens)

    assert (reply.stop, reply.usage.input_tokens) == (stop, model.calls[0].usage.input_tokens)
    assert (await ask(claude, turns=(Turn(reply, text="Again."),))).text == '{"score": 9}'


async def test_a_history_is_rebuilt_from_stored_replies(model, claude):
    calls = tuple(ToolCall(id=name, name="read_file", arguments={}) for name in "ab")
    await ask(claude, turns=(Turn(Reply(stop="wants_tools", tool_calls=calls), ("",)), Turn(Reply(stop="broken"))))
    assert model.calls[0].results == ["(empty)", "(not run)"]


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        (Error(401, message="bad key fake-model-key"), AccessDenied, "ANTHROPIC_API_KEY was refused"),
        (Error(402), AccessDenied, "Add credit"),
        (Error(403), AccessDenied, f"may not use {SONNET}"),
        (Error(400, message="Your credit balance is too low."), AccessDenied, "Add credit"),
        (Error(429, code="enforced_spend_limit_reached"), AccessDenied, "raise its limit"),
        *((Error(status), Outage, "unavailable") for status in (408, 409, 429, 500, 529)),
        (Error(529, in_stream=True), Outage, "overloaded"),
        *((Error(status), RequestRejected, "rejected") for status in (400, 413, 422)),
        (Raw("<h1>Welcome</h1>"), AccessDenied, "ANTHROPIC_BASE_URL"),
        (Raw("event: news\ndata: hello\n\n", "text/event-stream"), AccessDenied, "ANTHROPIC_BASE_URL"),
    ],
)
async def test_a_failure_is_named_and_not_retried(model, claude, answer, kind, words):
    model.on("*", answer)
    with pytest.raises(kind, match=words) as caught:
        await ask(claude)

    assert (caught.type, len(model.calls)) == (kind, 1)
    assert model.key not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("header", "wait"),
    [(7, 7), (None, None), ("soon", None), ("Fri, 01 Jan 2100 00:00:00 GMT", 3600), ("nan", None), (10**9, 3600)],
)
async def test_an_outage_says_how_long_to_wait(model, claude, header, wait):
    model.on("*", Error(429, retry_after=header))
    with pytest.raises(Outage) as caught:
        await ask(claude)
    assert caught.value.retry_after == wait


async def test_a_retired_model_and_an_overlong_prompt_cost_nothing(model, claude):
    model.retired, model.context_tokens = {"claude-2"}, 100
    with pytest.raises(AccessDenied, match="claude-2 was not found"):
        await ask(claude, model="claude-2")
    with pytest.raises(RequestRejected, match="too long"):
        await ask(claude)
    assert model.cost() == 0


async def test_a_slow_answer_is_an_outage(model):
    model.delay = 60
    with pytest.raises(Outage, match="in time"):
        await ask_once(model.key, model.url, deadline_seconds=0.1)


async def test_a_connection_lost_in_mid_answer_is_an_outage():
    begun = asyncio.Event()
    with FakeModel() as model:
        model.delay, claude = 60, Claude(model.key, model.url)
        asking = asyncio.create_task(ask(claude, started=lambda usage: begun.set()))
        await begun.wait()
    with pytest.raises(Outage, match="connection"):
        await asking
    await claude.close()


@pytest.mark.parametrize("key", ["", "wrong", "k\u00e9y", "two\nlines"])
async def test_only_the_given_key_is_used(model, monkeypatch, key):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", model.key)
    with pytest.raises(AccessDenied, match="ANTHROPIC_API_KEY"):
        await ask_once(key, model.url)


async def test_custom_headers_do_not_replace_the_key(model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "authorization: Bearer other\nx-api-key: other")
    assert (await ask_once(model.key + "\n", model.url)).stop == "answered"


async def test_an_address_with_no_scheme_is_named(model):
    with pytest.raises(AccessDenied, match="ANTHROPIC_BASE_URL"):
        await ask_once(model.key, model.url.removeprefix("http://"))


def test_no_sdk_is_imported_before_the_first_request():
    code = "import sys, integrations.models.claude as c; c.Claude('key'); sys.exit('anthropic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0


async def test_the_fake_plays_each_role(model, claude):
    seen, task = finding("a.py", "eval(text)"), 'You are the verifier.\n<finding id="f1" line="1">'
    model.on("security", report(seen, finding("b.py", "exec(code)"), score=2))
    model.on("verifier", [None, rule("refuted")])

    assert json.loads((await ask(claude)).text) == {"score": 2, "findings": [seen]}
    assert json.loads((await ask(claude, task="You are the fixer.")).text) == {"replacement": None}
    for kind in ("confirmed", "refuted"):
        [ruling] = json.loads((await ask(claude, task=task)).text)["rulings"]
        assert (ruling["id"], ruling["ruling"]) == ("f1", kind)


USER = {"role": "user", "content": "Hello."}
TOOL_USE = {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "read_file", "input": {}}]}
MARKED = {"type": "text", "text": "Hello.", "cache_control": {"type": "ephemeral"}}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"temperature": 0}, "temperature"),
        ({"tool_choice": {"type": "any"}}, "forced"),
        ({"messages": [USER, {"role": "assistant", "content": "{"}]}, "prefill"),
        ({"messages": [USER | {"content": " "}]}, "non-whitespace"),
        ({"messages": [USER | {"content": [MARKED] * 5}]}, "cache_control"),
        ({"messages": [USER, TOOL_USE, USER]}, "tool_result"),
        ({"output_config": {"format": {"schema": {"type": "integer", "minimum": 0}}}}, "minimum"),
    ],
)
def test_the_fake_refuses_what_the_api_refuses(model, change, words):
    body = {"model": SONNET, "max_tokens": 9, "stream": True, "messages": [USER]} | change
    response = httpx2.post(f"{model.url}/v1/messages", json=body, headers={"x-api-key": model.key})
    assert response.status_code == 400
    assert words in response.text


def test_a_tiered_price_holds_for_the_whole_context():
    assert describe("claude-haiku-5-5") == Model("claude-haiku-5-5", Price(0.1, 0.5, 0.01, 0.125), 100_000)
    assert describe("claude-haiku-5-5", context_tokens=200_000).price.input == 0.5


def test_a_stated_price_wins():
    assert describe(SONNET, price="1, 2, 0.5, 3") == Model(SONNET, Price(1, 2, 0.5, 3), 1_000_000)
    assert describe("local", price="4,10").price.worst(1_000_000, 100_000) == 6
    assert describe("local", price="0,0", context_tokens=8192) == Model("local", Price(0, 0, 0, 0), 8192)


@pytest.mark.parametrize("price", [None, "3", "1,2,3", "a,b", "-1,2", "nan,1", "inf,1"])
def test_a_missing_or_bad_price_names_the_setting(price):
    with pytest.raises(BadInput, match="TERCET_FIX_MODEL_PRICE"):
        describe("local", price=price, setting="TERCET_FIX_MODEL_PRICE")
