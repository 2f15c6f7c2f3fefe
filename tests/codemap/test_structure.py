import re

import networkx
import pytest

from codemap.structure.call_graph import CallGraph
from codemap.structure.parts import Parts
from service.map.structure import untested_hubs
from tests.codemap.sample import mapped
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


def test_folders_are_the_parts_and_one_function_bridges_them(ask):
    found = ask("architecture", "--json").json
    assert [(each["name"], each["links_inside"]) for each in found["communities"]] == [("bank", 4), ("web", 4)]
    assert found["coupling"] == [{"source": "web", "target": "bank", "links": 1}]
    found = ask("hubs", "--limit", "2", "--json").json
    assert counts(found["hubs"]) == [("debit", 2), ("credit", 2)]
    assert counts(found["bridges"]) == [("charge", 1)]
    found = ask("large", "--limit", "1", "--json").json
    assert counts(found["functions"] + found["files"]) == [("charge", 4), ("web/views.py", 10)]


def test_one_large_folder_is_divided_by_its_calls(tercet, tmp_path):
    flat = {f"lib/{path.partition('/')[2]}": text for path, text in SHOP.items() if not path.startswith("tests")}
    write(tmp_path / "flat", {path: re.sub(r"from (web|bank)", "from lib", text) for path, text in flat.items()})
    write(tmp_path / "flat", {"lib/vendor/copied.py": "def theirs(): ..."})
    found = tercet("map", "architecture", "--json", "--repo", tmp_path / "flat").json["communities"]
    assert {part["name"]: part["files"] for part in found} == {
        "lib (pay.py)": ["lib/pay.py", "lib/books.py"],
        "lib (views.py)": ["lib/views.py", "lib/forms.py"],
    }


def relying(module, name):
    """Ten functions that call `name`."""
    return f"import {module}\n" + "".join(f"def use_{n}():\n    {module}.{name}()\n" for n in range(10))


def test_a_link_is_surprising_when_it_runs_backwards_closes_a_cycle_or_uses_a_private_name(ask, code):
    layers = {
        "top/a.py": relying("middle.a", "use_0"),
        "top/peek.py": "from bank.safe import _key\n_key()\n",
        "bank/safe.py": "def _key(): ...\n",
        "middle/a.py": relying("bottom.a", "base"),
        "bottom/a.py": "import middle.a, top.a\ndef base():\n    middle.a.use_1()\n    top.a.use_2()\n",
    }
    write(code, layers)
    found = ask("architecture", "--json").json["surprising_links"]
    assert {(link["source"], link["target"]): (link["kind"], link["caller"]["line"]) for link in found} == {
        ("bottom", "middle"): ("backward", 3),
        ("bottom", "top"): ("cycle", 4),
        ("top", "bank"): ("private", 2),
    }
    assert (
        "bottom -> middle: 1 link against 10 the other way\n    bottom/a.py:3  base uses use_1"
        in ask("architecture").out
    )


HUB = "def hub(): ...\ndef on_one():\n    hub()\ndef two():\n    hub()\ndef three():\n    hub()\n"
ROUTE = "from core import two\n@app.get('/x')\ndef page():\n    two()\n"


@pytest.mark.parametrize(
    ("files", "test", "confidence"),
    [
        ({"LICENSE": "One or two copies"}, "assert 1", "likely"),
        ({"a.py": "import core\nif __name__ == '__main__':\n    core.two()\n"}, "import a", "likely"),
        ({"a.py": "from core import two\n__all__ = ['two']\n", "README.md": "Call `hub`."}, "import a", "likely"),
        ({"a.py": ROUTE}, "assert 1", "likely"),
        ({"a.py": ROUTE}, "client.get('/x')", None),
        ({"a.py": "from core import two as pair\ndef go():\n    map(pair, [])\n"}, "go()", None),
        ({"a.py": "import core\nTABLE = {1: core.two}\n"}, "import a", "possible"),
        ({"a.py": "import core as h\ndef go(x):\n    getattr(h, 'on_' + x)()\n"}, "go('one')", None),
        ({"a.py": "from core import two\nclass Box:\n    def __len__(self):\n        two()\n"}, "len(Box())", None),
        ({"a.py": "from core import two\nclass Box(Thread):\n    def run(self):\n        two()\n"}, "Box()", None),
        ({"plugins.toml": "start = 'core:two'"}, "load()", "possible"),
        ({"README.md": ">>> two()"}, "assert 1", None),
    ],
)
def test_a_hub_is_called_untested_only_if_no_test_can_reach_it(tmp_path, files, test, confidence):
    with mapped(tmp_path, {"core.py": HUB, "test_it.py": f"def test_it():\n    {test}\n", **files}) as code_map:
        found = untested_hubs(Parts(CallGraph(code_map, with_tests=False)))
    assert {hub.symbol: hub.confidence for hub in found} == ({"hub": confidence} if confidence else {})


def test_architecture_names_the_hubs_that_no_test_reaches(ask, code):
    write(code, {"core.py": HUB})
    assert counts(ask("architecture", "--json").json["untested_hubs"]) == [("hub", 3)]
    assert "Hubs that no test reaches, by callers\n       3  core.py:1  hub" in ask("architecture").out
    write(code, {"start.py": "from core import two\ntwo()\n"})
    assert "code that runs on import, by callers\n       3  core.py:1  hub" in ask("architecture").out


def test_a_folder_name_stays_text_in_a_diagram_and_an_export(ask, code):
    write(code, {'x"]<b>/a.js': "import {b} from './b.js';\nb();\n", 'x"]<b>/b.js': "export function b() {}\n"})
    assert '["x#34;#93;#60;b#62;<br>2 files"]' in ask("architecture", "--format", "mermaid").out
    graph = networkx.parse_graphml(ask("export", "--format", "graphml").out)
    names = {node: data.get("symbol", data["path"]) for node, data in graph.nodes(data=True)}
    calls = {(names[a], names[b]) for a, b, kind in graph.edges(data="kind") if kind == "calls"}
    assert {('x"]<b>/a.js', "b"), ("test_credit", "credit"), ("buy", "charge")} <= calls


def test_dead_code_is_sure_only_of_private_names_that_nothing_mentions(ask, code):
    write(code, ATTIC)
    # Tercet's own pages name the code, and must not count as uses of it.
    ask("wiki", "--output", code / "wiki")
    ask("view", "--output", code / "map.html")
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
