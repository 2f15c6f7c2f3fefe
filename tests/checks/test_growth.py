"""Ten times the input takes about ten times the steps. Steps are counted, so a busy machine cannot fail these."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench import shapes
from checks.findings import as_findings
from checks.run import run_checks
from integrations.offload import offloading
from review.findings.locate import locate

STRESSED = {
    shapes.lint_hits: "ruff/S605",
    shapes.injections: "code/path-injection",
    shapes.conflicts: "conflict-markers",
    shapes.migration: "code/destructive-migration",
    shapes.replaced_tests: "code/test-deleted",
}
each_shape = pytest.mark.parametrize("shape", STRESSED, ids=lambda shape: shape.__name__)


class Steps:
    """Counts the lines of Python that run in a block, on the loop's thread and on its workers."""

    def __init__(self):
        self.count = 0

    def __enter__(self):
        loop = asyncio.get_running_loop()
        self._workers = ThreadPoolExecutor(initializer=sys.settrace, initargs=[self._trace])
        loop.set_default_executor(self._workers)
        self._before = sys.gettrace()
        sys.settrace(self._trace)
        return self

    def __exit__(self, *_):
        sys.settrace(self._before)
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
        self._workers.shutdown()

    def _trace(self, *_):
        self.count += 1
        return self._trace


@each_shape
async def test_checking_and_placing_take_steps_in_proportion_to_the_hits(change, shape):
    counts = []
    for size in (10, 10, 60, 510):
        source = await change(*shape(size))
        diff = await source.diff()
        with Steps() as steps:
            hits = await run_checks(source, ())
            as_findings(hits, diff)
        counts.append(steps.count)

    _, floor, small, large = counts
    assert STRESSED[shape] in {hit.check for hit in hits}
    assert large - floor <= 12 * (small - floor)


async def test_finding_every_line_by_its_quote_takes_steps_in_proportion_to_the_lines(change):
    counts = []
    for size in (100, 1_000):
        source = await change(*shapes.rewritten(size))
        [file], text = await source.diff(), await source.read("rates.py")
        with Steps() as steps:
            lines = [locate("NEW_", number, file, text).line for number in sorted(file.added)]
        counts.append(steps.count)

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
