"""What an audit can count without a model. Tests are left out."""

import re
from collections.abc import Iterator, Mapping, Sequence

from checks.catalogue import RuleMatch
from codemap.facts import NO_CALL
from codemap.structure.call_graph import CallGraph
from codemap.symbols import Symbol
from review.audit import Evidence, Measure, graded
from review.english import count

MAX_FUNCTION_LINES = 100
MIN_DUPLICATE_LINES = 8
MIN_CALLERS = 3
NOT_LOGIC = r"(#|//|/?\*|import\b|from\b|use\b|using\b)|.{0,3}$"


def measures(
    call_graph: CallGraph, texts: Mapping[str, str], matches: Mapping[str, Sequence[RuleMatch]]
) -> tuple[Measure, ...]:
    def matched(category: str) -> list[Evidence]:
        return [
            Evidence(path=path, line=match.line)
            for path, found in matches.items()
            for match in found
            if match.category == category
        ]

    lines = sum(text.count("\n") for text in texts.values())
    functions = [symbol for symbol in call_graph.functions if symbol.file.path in texts]
    oversized = [symbol for symbol in functions if _length(symbol) > MAX_FUNCTION_LINES]
    oversized.sort(key=_length, reverse=True)
    tests = [symbol for file in call_graph.files for symbol in file.symbols if file.holds_tests or symbol.is_test]
    tested = call_graph.reached_from([*tests, *(file for file in call_graph.files if file.holds_tests)])
    # A decorator runs as soon as a test imports what it decorates.
    decorators = {call.name for file in call_graph.files for call in file.facts.calls if call.arguments == NO_CALL}
    untested = sorted(
        (symbol for symbol in functions if symbol not in tested and symbol.name not in decorators),
        key=call_graph.users,
        reverse=True,
    )
    return (
        graded("SQL built from strings", matched("sql-injection"), lines, usual=1),
        graded("Swallowed errors", matched("swallowed-error"), lines, usual=3),
        graded("Duplicated code", _duplicates(texts), lines, usual=5),
        graded(
            "Oversized functions",
            (_evidence(symbol, count(_length(symbol), "line")) for symbol in oversized),
            lines,
            usual=5,
        ),
        graded(
            "Much-used code that no test reaches",
            (
                _evidence(symbol, count(users, "caller"))
                for symbol in untested
                if (users := call_graph.users(symbol)) >= MIN_CALLERS
            ),
            lines,
            usual=2,
        ),
    )


def _length(symbol: Symbol) -> int:
    return symbol.definition.end_line - symbol.definition.line + 1


def _evidence(symbol: Symbol, fact: str) -> Evidence:
    return Evidence(path=symbol.file.path, line=symbol.definition.line, note=f"{symbol.qualified}, {fact}")


def _duplicates(texts: Mapping[str, str]) -> Iterator[Evidence]:
    """Yields the start of each run of lines that was seen before."""
    seen: dict[tuple[str, ...], tuple[str, int]] = {}
    for path, text in texts.items():
        stripped = ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1))
        logic = [(number, line) for number, line in stripped if not re.match(NOT_LOGIC, line)]
        copied_until = -1
        for start in range(len(logic) - MIN_DUPLICATE_LINES + 1):
            window = tuple(line for _, line in logic[start : start + MIN_DUPLICATE_LINES])
            here = path, logic[start][0]
            if (first := seen.setdefault(window, here)) != here:
                if start > copied_until:
                    yield Evidence(path=path, line=here[1], note=f"as at {first[0]}:{first[1]}")
                copied_until = start + MIN_DUPLICATE_LINES
