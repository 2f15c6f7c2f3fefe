"""What a diff changes, and what that reaches. Counts bound the work, so one change always gives the same facts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from codemap.code_map import CodeMap, Site
from codemap.registry import is_built_in
from codemap.symbols import Symbol
from review.diff import FileDiff
from review.impact import Reach, Reached

MAX_SYMBOLS = 60
MAX_TRACED = 15
"""How many functions with no direct test are followed through their callers."""
MAX_FOLLOWED = 6
MAX_SHOWN = 2
MAX_OVERRIDES = 4


def changed_functions(code_map: CodeMap, diff: FileDiff) -> list[Symbol]:
    """The outermost functions that hold an added line, or the place of a removed one."""
    if diff.status == "deleted" or diff.path not in code_map.index.paths:
        return []
    file, spans = code_map.index.file(diff.path), sorted(_changed_spans(diff))
    return [
        symbol
        for symbol in file.symbols
        if (own := symbol.definition).kind == "function"
        if all(outer.definition.kind not in ("function", "test") for outer in file.around(own.scope))
        # If the first span that starts within it ends beyond it, so do the later ones.
        if (at := bisect_left(spans, (own.line, 0))) < len(spans) and spans[at][1] <= own.end_line
    ]


def reach_of_change(code_map: CodeMap, diff: Sequence[FileDiff]) -> Reach:
    """The callers, tests and overrides of each function that the diff changes."""
    added = {file.path: file.added for file in diff}
    found = [
        symbol
        for file in diff
        if is_built_in(file.path)
        for symbol in changed_functions(code_map, file)
        if not (symbol.file.holds_tests or symbol.is_test)
    ]
    # Only what was there before can have callers that the change does not show.
    found.sort(key=lambda symbol: symbol.definition.line in added[symbol.file.path])
    symbols, links, calling, traced = [], set(), set(), 0
    for symbol in found[:MAX_SYMBOLS]:
        path, sites = symbol.file.path, _sure(code_map.callers(symbol))
        outside = [
            site for site in sites if site.line not in added.get(site.file.path, ()) and not site.file.holds_tests
        ]
        links |= {(site.file.path, path) for site in sites if site.file.path in added and site.file.path != path}
        calling |= {site.file.path for site in outside}
        tests: list[Site] | None = _sure(code_map.tests(symbol, depth=1))
        if indirect := not tests:
            traced += 1
            tests = _traced_tests(code_map, symbol) if traced <= MAX_TRACED else None
        overridden, overrides = _overridden_and_overrides(code_map, symbol)
        symbols.append(
            Reached(
                path=path,
                name=symbol.qualified,
                line=symbol.definition.line,
                callers=len(outside),
                sites=[f"{site.file.path}:{site.line}" for site in outside[:MAX_SHOWN]],
                tests=None if tests is None else list(dict.fromkeys(site.file.path for site in tests))[:MAX_SHOWN],
                indirect=indirect,
                overridden=overridden[:MAX_SHOWN],
                overrides=overrides[:MAX_OVERRIDES],
                override_count=len(overrides),
            )
        )
    incomplete = len(found) > MAX_SYMBOLS or bool(code_map.index.cut_short)
    return Reach(symbols=symbols, calling_files=len(calling), links=sorted(links), incomplete=incomplete)


def _overridden_and_overrides(code_map: CodeMap, method: Symbol) -> tuple[list[str], list[str]]:
    """The methods that a method overrides, and those outside tests that override it. A constructor has neither."""

    def named(sites: list[Site]) -> list[str]:
        found = {site.symbol.qualified: site for site in sites if site.symbol and not site.file.holds_tests}
        return [f"{name} ({site.file.path}:{site.line})" for name, site in found.items()]

    if not method.is_member or method.name in method.file.language.constructors:
        return [], []
    return named(code_map.overridden(method)), named(code_map.overrides(method))


def _sure(sites: list[Site]) -> list[Site]:
    """Leaves out the sites that only share a name with the symbol."""
    return [site for site in sites if site.confidence != "possible"]


def _traced_tests(code_map: CodeMap, symbol: Symbol) -> list[Site] | None:
    """Looks for tests through a few callers.

    Returns an empty list only when every path has ended, and None if some remain open.
    """
    queue, open_ended = [symbol], False
    for current in islice(queue, MAX_FOLLOWED):
        if tests := _sure(code_map.tests(current, depth=1)):
            return tests
        sites = code_map.callers(current)
        known = [site.symbol for site in sites if site.symbol and site.confidence != "possible"]
        open_ended = open_ended or len(known) < len(sites) or _may_have_unseen_callers(code_map, current, len(sites))
        queue += [caller for caller in dict.fromkeys(known) if caller not in queue]
    return None if open_ended or len(queue) > MAX_FOLLOWED else []


def _may_have_unseen_callers(code_map: CodeMap, symbol: Symbol, calls: int) -> bool:
    """Whether the symbol may have callers that the map misses.

    A framework may call what is decorated, special or an override, and other code may pass it on by name.
    """
    holder, name = code_map.resolver.holder(symbol), symbol.name
    if symbol.definition.decorators or name.startswith("__") or name in code_map.index.cut_short:
        return True
    if isinstance(holder, Symbol) and None in code_map.resolver.ancestry(holder):
        return True
    files = code_map.index.mentioning(name, symbol.file.path)
    imports = sum(entry.member == name for file in files for entry in file.facts.imports)
    word = re.compile(rb"\b%s\b" % re.escape(name.encode()))
    mentions = sum(len(word.findall(code_map.index.tree.read(file.path) or b"")) for file in files)
    return (
        mentions > 1 + calls + imports
        or any(file.holds_tests for file in files)
        or (symbol.is_member and not isinstance(holder, Symbol))
    )


def _changed_spans(diff: FileDiff) -> Iterator[tuple[int, int]]:
    """Yields each added line, and the line above a removal when nothing replaces it within that line's block."""
    for hunk in diff.hunks:
        above, indent = 0, 0
        for line in hunk.lines:
            if line.mark == "+" and line.new and line.text.strip():
                yield line.new, line.new
            elif line.mark == "-" and above and line.text.strip():
                yield above, above + (_indent(line.text) < indent)
            if line.new:
                above, indent = line.new, _indent(line.text)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
