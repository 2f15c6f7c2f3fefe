"""Reads a runner's report, and says whether the test passed, failed for the code's sake, or did not run."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal
from urllib.parse import unquote

from pydantic import TypeAdapter, ValidationError

from proofs.bubblewrap import TREE
from proofs.process import Finished
from review.proof import Run
from review.value import Text, Value

MAX_TRACE_LINES = 8
_FRAME = re.compile(rf"^\s+at .*?{TREE}/(?!node_modules/)(.+:\d+):\d+\)?$", re.MULTILINE)
_ASSERTION = re.compile(r"AssertionError\b|Error: promise (resolved|rejected) ")
_DENIED_CODES = "EAGAIN|EAI_AGAIN|ECONNREFUSED|EFBIG|EMFILE|ENETUNREACH|ENOSPC|ENOSYS|ENOTFOUND|EROFS"
_DENIED = frozenset([*_DENIED_CODES.split("|"), "MemoryError", "gaierror"])
"""The errors with which the sandbox denies a test the network, disk, memory or processes."""
_LACKING = re.compile(
    r"(Module|Package)NotFoundError|can't start new thread|Connection refused|"
    r"Cannot find (module|package)|Failed to (load url|resolve import)|spawn\w* \S+ ENOENT|"
    rf"allocation failed|fetch failed|\b({_DENIED_CODES})\b"
)
"""Something that the sandbox lacks, also where an assertion only quotes it."""


class Case(Value):
    """How one test of the file ended. An exception is named for where it came from."""

    ending: Literal["passed", "skipped", "assertion", "code", "test", "environment"]
    error: Text = ""
    trace: Text = ""
    """The places in the tree that it went through, the innermost last."""
    causes: frozenset[str] = frozenset()
    """The class names and system error codes of the error and of those behind it, if the runner tells them."""

    @property
    def is_broken(self) -> bool:
        """Whether it ended by a fault of the test or a lack of the sandbox, and so says nothing about the code."""
        return self.ending in ("test", "environment") or bool(self.causes & _DENIED or _LACKING.search(self.error))

    @property
    def text(self) -> str:
        return "\n".join([self.error.strip(), *self.trace.split("\n")[-MAX_TRACE_LINES:]]).strip()


class _JavaScriptTest(Value):
    skipped: bool = False
    thrown: Text | None = None
    """The error's stack."""
    outside: bool = False
    """It was thrown while the file loaded, or in a hook."""


def read_cases(report: str) -> list[Case]:
    return TypeAdapter(list[Case]).validate_json(report)


def read_javascript(report: str) -> Iterator[Case]:
    for test in TypeAdapter(list[_JavaScriptTest]).validate_json(report):
        if test.thrown is None:
            yield Case(ending="skipped" if test.skipped else "passed")
        else:
            yield _thrown(test.thrown).but(ending="test") if test.outside else _thrown(test.thrown)


def run_of(finished: Finished, read: Callable[[str], Iterable[Case]]) -> Run:
    """The outcome of a test file.

    A file has failed only if all its tests ran, and each that failed did so by an assertion or in the code.
    """
    if finished.stopped:
        return Run(outcome="error", detail=finished.stopped)
    try:
        cases = list(read(finished.report))
    except ValidationError:
        return Run(outcome="error", detail=f"It ended without a result.\n{finished.output.strip()}")
    if broken := next((case for case in cases if case.is_broken), None):
        return Run(outcome="error", detail=broken.text)
    if not cases or any(case.ending == "skipped" for case in cases):
        return Run(outcome="error", detail="A test was skipped." if cases else "The file holds no test that ran.")
    failed = next((case for case in cases if case.ending != "passed"), None)
    return Run(outcome="failed", detail=failed.text) if failed else Run(outcome="passed")


def _thrown(stack: str) -> Case:
    error, places = re.split(r"\n\s+at ", stack)[0].replace(f"{TREE}/", ""), _FRAME.findall(stack)
    if _ASSERTION.match(error):
        ending = "assertion"
    else:
        ending = "code" if places and not places[0].startswith("tercet-proof.") else "test"
    return Case(ending=ending, error=error, trace="\n".join(dict.fromkeys(map(unquote, reversed(places)))))
