"""Ten times the input takes about ten times the steps. Steps are counted, so a busy machine cannot fail these."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench import shapes
from checks.findings import as_findings
from checks.hit_limit import MAX_LEADS_OF_A_KIND, first_leads
from checks.run import run_checks
from integrations.offload import offloading
from review.findings.locate import locate
from tests.steps import outgrowing, steps

STRESSED = {
    shapes.lint_hits: "ruff/S605",
    shapes.injections: "code/path-injection",
    shapes.conflicts: "conflict-markers",
    shapes.migration: "code/destructive-migration",
    shapes.replaced_tests: "code/test-deleted",
}
each_shape = pytest.mark.parametrize("shape", STRESSED, ids=lambda shape: shape.__name__)


@each_shape
async def test_checking_and_placing_take_steps_in_proportion_to_the_hits(change, shape):
    counts = []
    for size in (50, 500):
        source = await change(*shape(size))
        diff = await source.diff()
        with steps() as taken, ThreadPoolExecutor() as traced:
            asyncio.get_running_loop().set_default_executor(traced)
            hits = await run_checks(source, ())
            as_findings(hits, diff)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
        counts.append(taken)

    assert STRESSED[shape] in {hit.check for hit in hits}
    assert outgrowing(*counts, factor=10) == {}


async def test_finding_every_line_by_its_quote_takes_steps_in_proportion_to_the_lines(change):
    counts = []
    for size in (100, 1_000):
        source = await change(*shapes.rewritten(size))
        [file], text = await source.diff(), await source.read("rates.py")
        with steps() as taken:
            lines = [locate("NEW_", number, file, text).line for number in sorted(file.added)]
        counts.append(taken.total())

    assert lines == list(range(1, 501))
    assert counts[1] <= 12 * counts[0]


async def test_a_quote_is_found_at_its_hint_after_thousands_of_the_same(change):
    source = await change(shapes.BASE, {"calls.py": "charge()\n" * 3_000})
    [file] = await source.diff()

    assert locate("charge()", 2_500, file, await source.read("calls.py")).line == 2_500


@each_shape
async def test_checks_find_the_same_in_a_process_of_their_own(change, shape, monkeypatch):
    source = await change(*shape(10))
    expected = await run_checks(source, ())
    monkeypatch.setattr("integrations.offload.INLINE_CHARS", 0)
    monkeypatch.setattr("checks.code.SgRoot", None)

    with offloading():
        assert await run_checks(source, ()) == expected


async def test_only_the_first_leads_of_each_check_in_each_file_are_kept(change):
    before, edits = shapes.migration(MAX_LEADS_OF_A_KIND + 1)
    source = await change(before, edits | {"migrations/002.sql": "DROP TABLE orders;\n"})

    *first, other = first_leads(await run_checks(source, ()))

    assert (len(first), first[0].line, other.path) == (MAX_LEADS_OF_A_KIND, 2, "migrations/002.sql")


async def test_a_flood_of_hits_is_cut_off_and_hides_no_other_kind(change, monkeypatch):
    monkeypatch.setattr("checks.hit_limit.MAX_HITS", 5)
    flood = {"a.py": "missing\n" * 9 + "assert (1, 2)\n", "b.py": "missing\n" * 9}
    source = await change(shapes.BASE, flood | shapes.migration(9)[1])

    assert Counter((hit.path, hit.check) for hit in await run_checks(source, ())) == {
        ("a.py", "ruff/F821"): 5,
        ("a.py", "ruff/F631"): 1,
        ("b.py", "ruff/F821"): 1,
        ("migrations/001.sql", "code/destructive-migration"): 5,
    }
