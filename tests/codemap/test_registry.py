"""Languages whose grammar is missing or broken, and those that an operator adds."""

import sys

import pytest

from codemap import registry
from codemap.facts import Facts
from codemap.registry import load_registry, packaged
from integrations.grammars import is_installed
from review.languages import is_source
from service.doctor import check_languages
from tests.codemap.sample import mapped
from tests.codemap.test_commands import commit, places, write
from tests.fakes.model import Tools
from tests.repos import Repo

STARLARK = 'name = "Starlark"\nlike = "python"\nextensions = [".bzl"]\n'
RECIPES = 'name = "Recipes"\ngrammar = "tree_sitter_python"\nextensions = [".txt"]\nqueries = ["recipes.scm"]\n'
QUERY = """(function_definition name: (_) @name body: (_) @body) @function
(call function: (identifier) @name arguments: (_) @arguments) @call
"""
BAKING = "def bake():\n    pass\n\nbake()\n"
DEPLOY = "upload() {\n  echo up\n}\nupload\n"
CURE = "In Tercet's folder and environment, run: pip install '.[languages]'"


@pytest.fixture
def code(tmp_path):
    write(tmp_path / "code", {"bread.txt": BAKING, "cake.txt": "\n" + BAKING, "rules.bzl": BAKING})
    return tmp_path / "code"


@pytest.fixture
def added(tmp_path):
    return tmp_path / "operator" / "languages"


@pytest.fixture
def run(tercet, code, added):
    return lambda *arguments: tercet("map", *arguments, "--repo", code, "--home", added.parent, "--json")


@pytest.fixture
def no_shell(monkeypatch):
    monkeypatch.setitem(sys.modules, "tree_sitter_bash", None)
    is_installed.cache_clear()
    yield
    is_installed.cache_clear()


def changed(folder, before, after):
    repo = Repo(folder / "changed")
    repo.commit(before)
    repo.branch("change")
    repo.commit(after)
    return repo


def test_an_operator_adds_languages_with_a_query_or_like_another(run, added):
    write(added, {"starlark.toml": "\ufeff" + STARLARK.replace("\n", "\r\n"), "r.toml": RECIPES, "recipes.scm": QUERY})

    built = run("build").json

    assert (built["languages"], built["parsed"], built["incomplete"]) == ({"Recipes": 2, "Starlark": 1}, 3, [])
    assert places(run("callers", "bake").json) == [
        ("bread.txt", 4, None),
        ("cake.txt", 5, None),
        ("rules.bzl", 4, None),
    ]

    write(added, {"recipes.scm": QUERY.splitlines()[0]})
    assert places(run("callers", "bake").json) == [("rules.bzl", 4, None)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('name = "Starlark', "not valid TOML"),
        (STARLARK + "self_name = []", "`self_name` is not a key. Did you mean `self_names`?"),
        (STARLARK + 'self_names = "me"', "`self_names` should be a valid list."),
        (STARLARK + 'test_files = "("', "`test_files` has a faulty regular expression"),
        (STARLARK + 'grammar = "os:abort"', '`grammar` should be "tree_sitter_NAME"'),
        (STARLARK + 'queries = ["gone.scm"]', "`queries` names gone.scm, which is neither"),
        (STARLARK.replace("python", "pyhton"), "`like` is 'pyhton'. Make it one of:"),
        (STARLARK.replace(".bzl", "bzl"), "`extensions` should list endings with one dot each"),
        (STARLARK.replace(".bzl", ".PY"), ".PY is Python, which the checks rely on."),
        (STARLARK.partition("\n")[2], "`name` is missing."),
        ('name = "A"\nextensions = [".a"]\nqueries = ["python.scm"]', "`grammar` is missing."),
    ],
)
def test_a_fault_in_the_data_names_the_file_and_the_cause(run, added, data, cause):
    write(added, {"starlark.toml": data})
    result = run("status")
    assert (result.code, f"{added}/starlark.toml: " in result.err, cause in result.err) == (2, True, True), result.err
    assert [(check.status, cause in check.detail) for check in check_languages(added.parent)] == [("failed", True)]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"recipes.scm": QUERY + "(recipe) @class"}, "recipes.scm, line 3: Invalid node type: recipe."),
        ({"r.toml": RECIPES.replace("_python", "_python:pastry")}, "The grammar of Recipes does not load: "),
    ],
)
def test_a_grammar_that_does_not_work_is_named_and_nothing_is_cached(run, added, files, cause):
    write(added, {"r.toml": RECIPES, "recipes.scm": QUERY} | files)
    assert cause in run("callers", "bake").err
    status = run("status").json
    assert (status["cached"], cause in status["incomplete"][0]) == (0, True)
    assert cause in check_languages(added.parent)[0].detail


def test_a_build_names_a_pattern_that_lacks_a_capture(run, added):
    write(added, {"r.toml": RECIPES, "recipes.scm": "(call) @call"})
    built = run("build").json
    [gap] = built["incomplete"]
    assert (built["cached"], built["parsed"]) == (0, 0)
    assert gap.startswith(
        f"Not read: bread.txt and cake.txt. A pattern in the query of {added}/r.toml needs the capture"
    )


def test_a_repository_cannot_add_a_language(tercet, code):
    write(code, {"home/languages/starlark.toml": STARLARK, "languages/starlark.toml": STARLARK})
    write(code, {".env": "TERCET_HOME=home\n"})
    commit(code)
    assert tercet("map", "status", "--json", cwd=code).json["files"] == 0
    assert "a repository may not add languages" in tercet("map", "status", "--home", "home", cwd=code).err


def test_a_package_in_the_current_folder_is_no_grammar(run, added, tercet, monkeypatch):
    write(added, {"r.toml": RECIPES.replace("_python", "_pastry"), "recipes.scm": QUERY})
    write(tercet.folder, {"tree_sitter_pastry/__init__.py": "raise SystemExit(9)"})
    monkeypatch.syspath_prepend(tercet.folder)
    assert run("status").json["incomplete"][1].startswith("No grammar is installed for Recipes. Check ")


def test_a_missing_grammar_is_named_where_it_may_matter(run, code, added, no_shell):
    write(code, {"deploy.sh": DEPLOY, "app.py": "def upload(): ...\ndef other(): ...\n"})
    missing = f"No grammar is installed for Shell. {CURE}"

    for question in (["status"], ["search", "up"], ["hubs"]):
        assert run(*question).json["incomplete"] == ["Not read, for want of a grammar: deploy.sh.", missing]
    assert missing in run("callers", "upload").json["incomplete"]
    assert missing in run("importers", "deploy.sh").err
    assert run("callers", "other").json["incomplete"] == []
    assert [(check.status, check.detail) for check in check_languages(added.parent)][1:] == [("skipped", missing)]


def test_another_language_with_the_same_ending_gives_no_facts(tmp_path):
    files = {
        "mean.m": "function y = mean(x)\n  y = sum(x) / numel(x);\nend\n",
        "family.pl": "parent(tom, bob).\nchild(X, Y) :- parent(Y, X).\n",
    }
    with mapped(tmp_path, files) as code_map:
        assert [code_map.index.file(path).facts for path in files] == [
            Facts(fault="not Objective-C, though its ending says so"),
            Facts(fault="not Perl, though its ending says so"),
        ]


def test_each_ending_has_one_language_and_counts_as_source():
    endings = [ending for entry in packaged().values() for ending in entry.language.extensions]
    assert len(endings) == len(set(endings))
    assert [ending for ending in endings if not is_source(f"a{ending}")] == [".ipynb"]


def test_the_docs_list_every_language():
    page = (registry.FOLDER.parents[1] / "docs/languages.md").read_text()
    endings = (ending for entry in load_registry().entries for ending in entry.language.extensions)
    assert [ending for ending in endings if f"`{ending}`" not in page] == []


def test_a_review_looks_into_an_added_language_and_outlives_a_faulty_one(tercet, model, shop, added):
    write(added, {"starlark.toml": STARLARK, "faulty.toml": "name ="})
    shop.commit({"rules.bzl": BAKING})
    model.on("quality", [Tools(("callers", {"name": "bake"})), None])

    review = tercet.review(shop.path, "--home", added.parent)

    assert (review["verdict"], review["notices"]) == ("APPROVE", [])
    assert any("rules.bzl:4 (certain)" in str(call.body) for call in model.calls)


def test_an_optional_language_blocks_no_change(tercet, tmp_path):
    repo = changed(tmp_path, {"deploy.sh": DEPLOY}, {"deploy.sh": "if ((\nsend() {\n  echo up\n}\nupload\n"})
    review = tercet.review(repo.path, "--model", "none")
    assert (review["findings"], review["notices"], review["questions"]) == ([], [], [])


def test_removing_what_a_component_imports_blocks_a_change(tercet, tmp_path):
    page = "<script setup>\nimport { gross } from './prices'\n</script>\n"
    repo = changed(
        tmp_path, {"prices.ts": "export function gross() {}\n", "Page.vue": page}, {"prices.ts": "export {}\n"}
    )
    [finding] = tercet.review(repo.path, "--model", "none")["findings"]
    assert finding["title"] == "`gross` is removed but still used in Page.vue:2"
