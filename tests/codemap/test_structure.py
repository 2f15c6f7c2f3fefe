import networkx
import pytest

from tests.codemap.test_commands import commit, write

SHOP = {
    "web/views.py": (
        "from flask import Flask\nfrom web.forms import clean, parse\nfrom bank.pay import charge\n"
        "app = Flask('shop')\n"
        "@app.post('/pay')\ndef buy():\n    return charge(clean(parse()))\n"
        "@app.get('/')\ndef home():\n    return clean(parse())\n"
    ),
    "web/forms.py": "def clean(x):\n    return x\ndef parse():\n    return 1\n",
    "bank/pay.py": (
        "from bank.books import credit, debit\ndef charge(n):\n    debit(n)\n    credit(n)\n    return n\n"
        "def main():\n    debit(1)\n    credit(1)\n"
    ),
    "bank/books.py": "def debit(n):\n    return -n\ndef credit(n):\n    return n\n",
    "tests/test_books.py": "from bank.books import credit\ndef test_credit():\n    assert credit(1)\n",
}
ATTIC = {
    "attic.py": """
from framework import Base, hook
__all__ = ["listed"]
def _forgotten(n):
    _forgotten(n - 1)
    return n
def forgotten(): ...
def _as_value(): ...
def _in_template(): ...
def _in_settings(): ...
def listed(): ...
def documented(): ...
def _tested(): ...
def _visit_leaf(): ...
@hook
def _hooked(): ...
class Mixin:
    def _mixed_in(self): ...
class Plugin(Mixin, Base):
    def __len__(self): ...
TABLE = [_as_value, globals()["_visit_" + input()]]
""",
    "page.html": "{{ shop._in_template }}",
    "settings.yml": "hook: attic._in_settings",
    "README.md": "Call `documented`.",
    "tests/test_attic.py": "from attic import _tested",
    "go/a.go": "package a\n// stale is old.\nfunc stale() {}\nfunc Shared() {}\nfunc init() {}\n",
    "a.js": "function dusty() {}\nexport function offered() {}\nuse(function passed() {});\nuse({ onLoad() {} });\n",
    "wasm.js": "const imports = {};\nimports._copy = function () {};\ninstantiate(imports);\n",
    "A.java": "class A {\n private void rusty() {}\n private void readObject() {}\n @Override\n void run() {}\n}\n",
}


@pytest.fixture
def code(tmp_path):
    write(tmp_path / "code", SHOP)
    return tmp_path / "code"


@pytest.fixture
def ask(tercet, code):
    return lambda *arguments: tercet("map", *arguments, "--repo", code)


def counts(rows):
    return [(row["symbol"] or row["path"], row["count"]) for row in rows]


def test_communities_follow_the_calls_and_one_function_bridges_them(ask):
    found = ask("architecture", "--json").json
    assert [(each["name"], each["links_inside"]) for each in found["communities"]] == [("bank", 4), ("web", 4)]
    assert found["coupling"] == [{"source": "web", "target": "bank", "links": 1}]
    found = ask("hubs", "--limit", "2", "--json").json
    assert counts(found["hubs"]) == [("debit", 2), ("credit", 2)]
    assert counts(found["bridges"]) == [("charge", 1)]
    found = ask("large", "--limit", "1", "--json").json
    assert counts(found["functions"] + found["files"]) == [("charge", 4), ("web/views.py", 10)]


def test_a_folder_name_stays_text_in_a_diagram_and_an_export(ask, code):
    write(code, {'x"]<b>/a.js': "import {b} from './b.js';\nb();\n", 'x"]<b>/b.js': "export function b() {}\n"})
    assert '["x#34;#93;#60;b#62;<br>2 files"]' in ask("architecture", "--format", "mermaid").out
    graph = networkx.parse_graphml(ask("export", "--format", "graphml").out)
    names = {node: data.get("symbol", data["path"]) for node, data in graph.nodes(data=True)}
    calls = {(names[a], names[b]) for a, b, kind in graph.edges(data="kind") if kind == "calls"}
    assert {('x"]<b>/a.js', "b"), ("test_credit", "credit"), ("buy", "charge")} <= calls


def test_dead_code_is_sure_only_of_private_names_that_nothing_mentions(ask, code):
    write(code, ATTIC)
    surest = ask("dead-code", "--json").json
    assert (len(surest["results"]), surest["left_out"]) == (6, 10)
    assert "--all adds 10 " in ask("dead-code").out
    found = ask("dead-code", "--all", "--json").json["results"]
    assert {row["symbol"]: row["confidence"] for row in found} == {
        **dict.fromkeys(["_forgotten", "stale", "dusty", "A.rusty"], "certain"),
        **dict.fromkeys(["forgotten", "A"], "likely"),
        **dict.fromkeys(["_tested", "_visit_leaf", "_hooked", "Mixin._mixed_in", "Plugin"], "possible"),
        **dict.fromkeys(["Shared", "offered", "buy", "home", "imports._copy"], "possible"),
    }


def test_a_change_touches_only_the_flows_that_reach_it(ask, code):
    write(code, {"r.js": "function show() {}\napp.get('/named', show);\napp.post('/inline', () => { show(); });\n"})
    found = {row["symbol"]: (row["kind"], row["definitions"]) for row in ask("flows", "--json").json["results"]}
    assert found == {
        "buy": ("route", 6),
        "home": ("route", 3),
        "main": ("main", 3),
        "get /named": ("route", 1),
        "post /inline": ("route", 1),
    }
    commit(code)
    write(code, {"bank/books.py": SHOP["bank/books.py"].replace("-n", "0 - n")})
    found = ask("flows", "--changed", "--json").json["results"]
    assert [row["steps"] for row in found] == [["buy", "charge", "debit"], ["main", "debit"]]


def test_a_tracked_folder_that_became_a_link_is_not_followed(ask, code, tmp_path):
    commit(code)
    (code / "bank").rename(tmp_path / "outside")
    (code / "bank").symlink_to(tmp_path / "outside")
    assert ask("search", "debit", "--json").json["results"] == []
    assert ask("search", "clean", "--json").json["results"]
