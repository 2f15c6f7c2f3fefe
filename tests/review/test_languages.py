"""Every part of Tercet takes a file's ending to mean the same."""

import pytest

from checks.migrations import is_migration
from checks.syntax import syntax_of
from codemap.registry import is_built_in, load_registry, packaged
from integrations.grammars import GRAMMARS, grammar_for
from review.diff import FileDiff
from review.languages import ENDINGS, is_asset, languages_of, may_be_code
from review.paths import is_doc
from review.policy.triage import triage
from review.rules import Rules

NAMED = sorted({ending for endings in ENDINGS.values() for ending in endings.split()})


def state_of_binary(path):
    [file] = triage([FileDiff(path, "added", content="binary")], Rules(), "")
    return file.state


def test_binary_content_cannot_hide_under_any_source_name():
    paths = [*(f"src/a.{ending}" for ending in NAMED), "A.PYW", "run.bat", "Makefile", "Dockerfile", "Dockerfile.dev"]
    paths += ["bin/deploy", "a.bin", "lib.so", "plugin.jar", "png"]
    assert [path for path in paths if state_of_binary(path) != "unreviewed"] == []
    assert {state_of_binary(path) for path in ("logo.png", "a.WOFF2", "dockerfile.png")} == {"excluded"}


def test_the_map_reads_every_file_that_a_grammar_parses():
    assert packaged().keys() >= GRAMMARS.keys()
    for path in (f"src/a.{ending}" for ending in NAMED):
        grammar, language = grammar_for(path), load_registry().language_of(path)
        assert is_built_in(path) == bool(grammar), path
        assert not grammar or grammar.name == language.name, path
        assert may_be_code(path) or not grammar, path


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("shop.gemspec", "Ruby"),
        ("a.h", "C++"),
        ("a.c", "C"),
        ("a.TSX", "TSX"),
        ("a.mts", "TypeScript"),
        ("a.jsonc", "JSON"),
        ("a.YML", "YAML"),
        ("bin/go", None),
        ("a.py/notes", None),
    ],
)
def test_a_file_is_parsed_by_its_ending(path, name):
    syntax = syntax_of(path)
    assert (syntax and syntax.name) == name


def test_a_rule_covers_each_language_that_a_file_may_be_in():
    assert [languages_of(path) for path in ("a.h", "a.tsx", "a.jsonc")] == [{"c", "cpp"}, {"typescript"}, {"json"}]


def test_prose_is_not_code_but_mdx_is():
    for path in ("a.md", "A.MD", "a.markdown", "a.rst", "a.adoc"):
        assert (is_doc(path), may_be_code(path)) == (True, False)
    assert (is_doc("a.mdx"), may_be_code("a.mdx")) == (False, True)
    assert not any(map(is_asset, ("entry_points.txt", "jobs.csv", "icon.svg")))


def test_a_migration_may_have_any_ending_of_its_language():
    assert all(is_migration(f"migrations/001.{ending}") for ending in ("sql", "py", "js", "mjs", "cjs", "mts"))
    assert is_migration("db/V2__drop.sql")
    assert not any(map(is_migration, ("migrations/notes.md", "migrations/001.down.sql", "001.py")))
