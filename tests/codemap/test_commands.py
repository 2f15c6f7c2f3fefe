import os
import subprocess
import sys
from pathlib import Path

import pytest

from integrations.git import trees
from review.diff import MAX_FILE_BYTES

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": "def tax(n):\n    return n\n\nclass Cart:\n    def total(self):\n        return tax(1)\n",
    "shop/pay.py": "from shop.cart import Cart\n\nclass Gift(Cart): ...\n\ndef pay():\n    return Cart().total()\n",
    "tests/test_pay.py": "from shop.pay import pay\n\ndef test_pay():\n    assert pay()\n",
}


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def commit(folder):
    identity = "-c", "user.name=author", "-c", "user.email=author@example.com"
    for command in (["init", "-qb", "main"], ["add", "-A"], [*identity, "commit", "-qm", "Work"]):
        subprocess.run(["git", "-C", folder, *command], check=True)


def places(answer):
    return [(row["path"], row["line"], row["symbol"]) for row in answer["results"]]


@pytest.fixture
def shop(tmp_path):
    write(tmp_path / "code", SHOP)
    return tmp_path / "code"


@pytest.fixture
def ask(tercet, shop):
    return lambda *arguments: tercet("map", *arguments, "--repo", shop, "--json").json


def test_a_plain_folder_answers_without_a_build(ask):
    [row] = ask("callers", "shop/cart.py::Cart.total")["results"]
    assert (row["symbol"], row["confidence"], row["text"]) == ("pay", "certain", "return Cart().total()")
    assert places(ask("callees", "Cart.total")) == [("shop/cart.py", 1, "tax")]
    assert places(ask("tests", "pay")) == [("tests/test_pay.py", 3, "test_pay")]
    assert places(ask("subclasses", "Cart")) == [("shop/pay.py", 3, "Gift")]
    assert [row["symbol"] for row in ask("impact", "tax", "--depth", 3)["results"]] == ["Cart.total", "pay", "test_pay"]
    assert places(ask("search", "cart TOT")) == [("shop/cart.py", 5, "Cart.total")]
    assert places(ask("importers", "./shop/cart.py")) == places(ask("importers", "Cart")) == [("shop/pay.py", 1, None)]


def test_the_secrets_in_a_listed_line_are_masked(tercet, ask, shop):
    key = "AKIA" + "Q3ZT7MBW5XK2NRDV"
    write(shop, {"login.py": f"def dial(*args, **options): ...\ndial('{key}', password='hunter2hunter2x')\n"})
    for shown in (tercet("map", "callers", "dial", "--repo", shop).out, str(ask("callers", "dial"))):
        assert "password='[masked value]'" in shown
        assert key not in shown


def test_a_build_parses_only_what_is_new(ask, shop):
    assert ask("status")["cached"] == 0
    assert ask("build")["parsed"] == 4
    assert ask("build")["parsed"] == 0
    write(shop, {"shop/pay.py": "def pay(): ...\n"})
    assert ask("status")["cached"] == 3
    assert ask("callers", "total")["results"] == []


def test_people_see_source_lines_matches_and_cures(tercet, shop):
    write(shop, {"old.py": "def tax():\n    tax()  # \x1b[2J\n"})
    code, text, _ = tercet("map", "callers", "tax", cwd=shop)
    assert code == 0
    assert "matches 2 symbols" in text
    assert "6  Cart.total:  return tax(1)" in text
    assert r"tax()  # \x1b[2J" in text
    for arguments, cure in [
        (["callers", "totl"], "The nearest: total"),
        (["callers", "Basket.total"], "The nearest: Cart.total"),
        (["importers", "shop/crat.py"], "The nearest: shop/cart.py"),
        (["callers", ""], "Class.name"),
        (["status", "--repo", "nowhere"], "--repo"),
        (["status", "--rev", "main"], "git init"),
        (["impact", "tax", "--base", "main"], "--rev"),
    ]:
        code, _, complaint = tercet("map", *arguments, cwd=shop)
        assert (code, cure in complaint) == (2, True), complaint


def test_an_answer_says_what_it_could_not_read(ask, shop):
    assert ask("callers", "tax")["incomplete"] == []
    write(shop, {"bad.py": "tax(((\n", "page.erb": "tax()", "notes.md": "tax", "big.py": "#" * (MAX_FILE_BYTES + 1)})
    assert ask("callers", "tax")["incomplete"] == [
        "Not fully read (syntax errors): bad.py.",
        "Also named in files that the map cannot read: page.erb.",
        "Too large or unreadable, so not searched: big.py.",
    ]
    assert "Not fully read (too large, or not text): big.py." in ask("build")["incomplete"]


@pytest.mark.parametrize("small_bytes", [0, trees.SMALL_BYTES], ids=["git grep", "in memory"])
def test_no_attribute_or_encoding_hides_a_caller_in_a_commit(ask, shop, monkeypatch, small_bytes):
    monkeypatch.setattr(trees, "SMALL_BYTES", small_bytes)
    monkeypatch.setattr(trees, "MAX_HELD_BYTES", small_bytes)
    wide = "from shop.cart import tax\r\ntax(2)\r\n".encode("utf-16")
    write(shop, {".gitattributes": "* binary\n", "wide é.PY": wide})
    commit(shop)
    write(shop, {"shop/cart.py": "def tax(n): ...\n"})
    assert places(ask("callers", "tax", "--rev", "main")) == [("shop/cart.py", 6, "Cart.total"), ("wide é.PY", 2, None)]
    assert places(ask("callers", "tax")) == [("wide é.PY", 2, None)]


def test_the_impact_of_a_change_covers_what_it_edits_and_removes(ask, shop):
    commit(shop)
    write(shop, {"shop/cart.py": SHOP["shop/cart.py"].replace("return n", "return n * 2")})
    edited = ask("impact")
    assert [row["symbol"] for row in edited["matched"]] == ["tax"]
    assert [(row["symbol"], row["depth"]) for row in edited["results"]] == [("Cart.total", 1), ("pay", 2)]
    commit(shop)
    (shop / "shop/pay.py").unlink()
    commit(shop)
    assert places(ask("impact", "--base", "HEAD~1", "--head", "HEAD")) == [("tests/test_pay.py", 4, "test_pay")]


def test_two_processes_share_a_new_cache_and_load_no_heavy_library(shop, tmp_path):
    command = [sys.executable, "-X", "importtime", Path(__file__).parents[2] / "main.py", "map", "callers", "tax"]
    options = {"cwd": shop, "env": os.environ | {"TERCET_HOME": str(tmp_path / "shared")}, "text": True}
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) for _ in range(2)]
    for answer, imports in [each.communicate() for each in both]:
        loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
        assert "1 call in 1 file." in answer
        assert "codemap" in loaded
        assert not loaded & {"anthropic", "openai", "langgraph", "psycopg", "procrastinate"}
