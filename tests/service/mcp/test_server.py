"""A real MCP client. It speaks to a real process over stdio once, and in process elsewhere to save the start-up."""

import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from reports.formats.mcp import MAX_CHARACTERS
from service.mcp.server import build
from service.mcp.tools import Tools
from service.mcp.workspace import Workspace
from service.settings import parse
from tests.fakes.model import report
from tests.repos import Repo
from tests.stories import BUG, BUGGY, SOUND
from tests.tester import MAIN

KEY = "AKIA" + "Q3ZT7MBW5XK2NRDV"
CART = "from tax import tax\n\n\ndef total(cents):\n    return cents + tax(cents)\n"
CART_TEST = "from cart import total\n\n\ndef test_total():\n    assert total(100) == 108\n"


@pytest.fixture
def shop(tmp_path):
    shop = Repo(tmp_path / "shop")
    shop.commit(SOUND | {"cart.py": CART, "tests/test_cart.py": CART_TEST})
    shop.branch("stats")
    return shop


@pytest.fixture
def watched(daemon, repo, model, shop):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    daemon("memory", "add", "Prices are whole cents.")
    daemon("memory", "add", "Carts can be empty.", "--path", "stats.py")
    shop.git("remote", "add", "origin", f"git@forge.invalid:{repo.name}.git")
    shop.git("branch", "--move", daemon.sql("SELECT record -> 'change' ->> 'branch' FROM reviews")[0][0])
    return pull


def keyless(shop, **flags):
    return Client(build(Tools(parse({"home": shop.path.parent / "home"} | flags, {}), Workspace(shop.path))))


async def ask(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert result.is_error == fails, content.text
    assert "Traceback" not in content.text
    assert "internal error" not in content.text
    return content.text


async def test_an_agent_lists_and_calls_every_tool_and_gets_every_prompt(daemon, watched, shop, tmp_path):
    shop.write(BUGGY | {"tax.py": SOUND["tax.py"].replace("8", "9")})
    status = shop.git("status", "--porcelain")
    calls = {
        "review_change": ({"base": "HEAD"}, "stats.py:2: An empty cart divides by zero"),
        "impact": ({}, "test_total"),
        "callers": ({"symbol": "tax.py::tax"}, "return cents + tax(cents)"),
        "tests": ({"symbol": "tax"}, "tests/test_cart.py"),
        "search": ({"words": "AVER"}, "def average(prices)"),
        "lessons": ({}, "Carts can be empty."),
        "open_findings": ({}, "stats.py:2: An empty cart divides by zero"),
        "architecture": ({}, "files"),
    }
    env = {name: str(value) for name, value in daemon.env.items()}
    server = StdioServerParameters(command=sys.executable, args=[str(MAIN), "mcp", "--repo", str(shop.path)], env=env)
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        assert {each.name for each in tools} == set(calls)
        assert all(each.annotations.read_only_hint for each in tools)
        size = len(json.dumps([each.model_dump(by_alias=True, exclude_none=True) for each in tools]))
        print(f"schemas: {size} characters")
        assert size < 8_000

        prompts = {"pre_merge_check": {"base": "v2"}, "debug": {"symptom": "a wrong total"}, "onboard": {"area": "tax"}}
        assert {each.name for each in (await client.list_prompts()).prompts} == set(prompts)
        for name, arguments in prompts.items():
            [message] = (await client.get_prompt(name, arguments)).messages
            assert all(value in message.content.text for value in arguments.values())

        for_cart = await ask(client, "lessons", paths=["./cart.py"])
        assert ("whole cents" in for_cart, "can be empty" in for_cart) == (True, False)
        assert "code may differ" in await ask(client, "open_findings", pull_request=watched.number)
        assert "no review of pull request 99" in await ask(client, "open_findings", pull_request=99)
        for name, (arguments, expected) in calls.items():
            print(answer := await ask(client, name, **arguments))
            assert expected in answer
    assert shop.git("status", "--porcelain") == status


async def test_with_no_key_or_database_it_says_so_and_creates_none(shop, tmp_path):
    shop.write({"keys.py": f"KEY = '{KEY}'\n"})
    shop.git("add", "keys.py")
    async with keyless(shop) as client:
        print(review := await ask(client, "review_change", staged=True))
        assert all(each in review for each in ("No model key is set", "Only the static checks ran", "keys.py:1"))
        assert KEY not in review
        for tool in ("lessons", "open_findings"):
            assert "no Tercet database" in await ask(client, tool)
    assert not (tmp_path / "home/postgres").exists()


async def test_edits_are_seen_and_long_answers_are_masked_and_capped(shop):
    async with keyless(shop) as client:
        assert "1 call in 1 file" in await ask(client, "callers", symbol="tax")
        cut_in_the_key = f"tax('{' ' * 180}{KEY}')\n"
        shop.write({"bulk.py": f"from tax import tax\ntax('{KEY}')\n{cut_in_the_key}" + "tax(1)\n" * 900})
        answer = await ask(client, "callers", symbol="tax")
    assert len(answer) <= MAX_CHARACTERS
    assert all(each in answer for each in ("[masked ", "lines left out", "903 calls in 2 files"))
    assert KEY[:10] not in answer


async def test_an_agent_finds_code_by_what_it_does(shop):
    async with keyless(shop, search_model="none") as client:
        assert "1. cart.py:4  total" in await ask(client, "search", words="returns the total in cents", meaning=True)


async def test_no_argument_leaves_the_repository_or_acts_as_an_option(shop, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "test_cart.py").write_text("def hidden():\n    pass\n")
    (shop.path / "link").symlink_to(outside)
    (shop.path / "linked.py").symlink_to(outside / "test_cart.py")
    async with keyless(shop) as client:
        for path in ("../outside/test_cart.py", str(outside / "test_cart.py"), "link/test_cart.py", "linked.py", "a\0"):
            assert "not a path inside" in await ask(client, "lessons", paths=[path], fails=True)
            for tool in ("callers", "tests", "impact"):
                assert "not a path inside" in await ask(client, tool, symbol=f"{path}::hidden", fails=True)
        for tool in ("review_change", "impact"):
            assert "not a branch" in await ask(client, tool, base=f"--output={tmp_path}/written", fails=True)
        assert "The nearest: total" in await ask(client, "callers", symbol="totl", fails=True)
        assert "No definitions" in await ask(client, "search", words="hidden")

        (shop.path / "tests").rename(tmp_path / "moved")
        (shop.path / "tests").symlink_to(outside)
        assert "No definitions found" in await ask(client, "search", words="hidden")
    assert not (tmp_path / "written").exists()


async def test_advice_names_arguments_and_quoted_code_is_left_alone(shop):
    shop.write({"advice.py": "from tax import tax\ntax('Raise --limit.')\n"})
    async with keyless(shop) as client:
        assert "Raise `limit`." in await ask(client, "search", words="t", limit=1)
        assert "Try `search`." in await ask(client, "callers", symbol="zzz", fails=True)
        assert "tax('Raise --limit.')" in await ask(client, "callers", symbol="tax")
        shop.git("branch", "--move", "main", "earlier")
        assert "name another with `base`." in await ask(client, "impact", fails=True)
        shop.git("checkout", "--orphan", "fresh")
        assert "Omit `base`." in await ask(client, "review_change", base="earlier", fails=True)


def test_the_same_advice_names_flags_on_the_command_line(shop, tercet):
    assert "Raise --limit." in tercet("map", "search", "t", "--limit", "1", "--repo", shop.path).out
    assert "Try `tercet map search`." in tercet("map", "callers", "zzz", "--repo", shop.path).err
    shop.git("branch", "--move", "main", "earlier")
    assert "name another with --base." in tercet("map", "impact", "--repo", shop.path).err


def test_a_bad_start_names_its_cure_and_keeps_stdout_clean(tercet, monkeypatch):
    refused = tercet("mcp")
    assert (refused.code, refused.out, "not in a git repository" in refused.err) == (2, "", True)
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert "pip install '.[mcp]'" in tercet("mcp").err
