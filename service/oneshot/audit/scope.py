"""Which files an audit is about, and which of them matter most."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from codemap.parsing import notebooks
from codemap.structure.call_graph import CallGraph, file_of
from codemap.symbols import Symbol
from review.errors import BadInput
from review.globs import matches
from review.languages import suffix_of
from review.paths import is_risky

MANY_DEPENDANTS = 5
"""Other files that call into a file."""

Search = Callable[[str], Sequence[Symbol]]
"""Finds the definitions that a description fits."""


def focused(call_graph: CallGraph, focus: Sequence[str], search: Search) -> list[str]:
    """Everything, or what each focus names together with the files that call it or that it calls."""
    if not focus:
        return _readable(call_graph.code_map.index.paths)
    chosen: set[str] = set()
    for wanted in focus:
        paths, symbols = _named(call_graph, wanted, search)
        near = (
            other
            for symbol in symbols
            for other in (*call_graph.callers.get(symbol, ()), *call_graph.callees.get(symbol, ()))
        )
        chosen |= paths | {file_of(other).path for other in near}
    if not (readable := _readable(chosen)):
        raise BadInput("The focus is only on notebooks, which an audit does not read. Check --focus.")
    return readable


def high_risk(call_graph: CallGraph, paths: Collection[str], flagged: Collection[str]) -> set[str]:
    """The files, tests aside, with a risky name, a static security hit, or many files that depend on them."""
    links = {(symbol.file, file_of(caller)) for symbol, callers in call_graph.callers.items() for caller in callers}
    dependants = Counter(file.path for file, other in links if other is not file and not other.holds_tests)
    return {
        path
        for path in paths
        if not call_graph.code_map.index.file(path).holds_tests
        if is_risky(path) or path in flagged or dependants[path] >= MANY_DEPENDANTS
    }


def _readable(paths: Collection[str]) -> list[str]:
    """All but notebooks, which are mostly JSON and pictures."""
    return sorted(path for path in paths if suffix_of(path) != notebooks.SUFFIX)


def _named(call_graph: CallGraph, focus: str, search: Search) -> tuple[set[str], list[Symbol]]:
    """The files that a focus names, and the definitions in them that it is about."""
    index = call_graph.code_map.index
    paths = _by_path(focus, index.paths)
    if not paths and (found := call_graph.code_map.find(focus)):
        return _defined(found)
    if paths := paths or _by_phrase(call_graph, focus):
        return paths, [symbol for path in paths for symbol in index.file(path).symbols]
    # One word that names nothing is probably a typo, and a guess at it would cost money.
    if len(focus.split()) > 1 and (described := search(focus)):
        return _defined(described)
    raise BadInput(f"No path, symbol or text matches {focus!r}. Check --focus; `tercet map search` finds names.")


def _defined(symbols: Sequence[Symbol]) -> tuple[set[str], list[Symbol]]:
    """The files of some definitions, and all that is defined within them."""
    within = [inner for symbol in symbols for inner in symbol.file.symbols if symbol in inner.file.around(inner.scope)]
    return {symbol.file.path for symbol in symbols}, within


def _by_path(focus: str, paths: Collection[str]) -> set[str]:
    name = focus.removeprefix("./").rstrip("/")
    if re.search(r"[*?]", name):
        return {path for path in paths if matches(path, (name,))}
    return {path for path in paths if f"{path}/".startswith(f"{name}/")}


def _by_phrase(call_graph: CallGraph, phrase: str) -> set[str]:
    """The files that have the phrase's words next to each other, however an identifier joins them."""
    if not (words := re.findall(r"[^\W_]+", phrase)):
        return set()
    pattern, index = re.compile(r"[\W_]{0,3}".join(words).encode(), re.IGNORECASE), call_graph.code_map.index
    return {
        path for path in index.paths if pattern.search(path.encode(errors="replace") + (index.tree.read(path) or b""))
    }
