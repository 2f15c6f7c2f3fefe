"""Which files an audit is about, and which of them matter most."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from codemap.network import Network, file_of
from review.errors import BadInput
from review.globs import matches
from review.packing import RISKY

MUCH_USED = 5
"""Other files that call into a file."""


def focused(network: Network, focus: Sequence[str]) -> list[str]:
    """Everything, or what each focus names together with the files that call it or that it calls."""
    index = network.atlas.index
    if not focus:
        return sorted(index.paths)
    chosen: set[str] = set()
    for each in focus:
        paths = _by_path(each, index.paths)
        symbols = [] if paths else network.atlas.find(each)
        paths = paths or {symbol.file.path for symbol in symbols} or _by_phrase(network, each)
        if not paths:
            raise BadInput(f"No path, symbol or text matches {each!r}. Check --focus; `tercet map search` finds names.")
        for symbol in symbols or [symbol for path in paths for symbol in index.file(path).symbols]:
            within = (
                [inner for inner in symbol.file.symbols if symbol in inner.file.around(inner.scope)]
                if symbols
                else [symbol]
            )
            for inner in within:
                chosen |= {
                    file_of(other).path for other in (*network.callers.get(inner, ()), *network.callees.get(inner, ()))
                }
        chosen |= paths
    return sorted(chosen)


def high_risk(network: Network, paths: Collection[str], flagged: Collection[str]) -> set[str]:
    """Outside tests: a name that speaks of money or access, a static security hit, or many files that depend on it."""
    links = {(symbol.file, file_of(caller)) for symbol, callers in network.callers.items() for caller in callers}
    dependants = Counter(file.path for file, other in links if other is not file and not other.holds_tests)
    return {
        path
        for path in paths
        if not network.atlas.index.file(path).holds_tests
        if re.search(RISKY, path, re.IGNORECASE) or path in flagged or dependants[path] >= MUCH_USED
    }


def _by_path(focus: str, paths: Collection[str]) -> set[str]:
    name = focus.removeprefix("./").rstrip("/")
    if re.search(r"[*?]", name):
        return {path for path in paths if matches(path, (name,))}
    return {path for path in paths if f"{path}/".startswith(f"{name}/")}


def _by_phrase(network: Network, phrase: str) -> set[str]:
    """The words next to each other, however an identifier joins them."""
    if not (words := re.findall(r"[^\W_]+", phrase)):
        return set()
    pattern, index = re.compile(r"[\W_]{0,3}".join(words).encode(), re.IGNORECASE), network.atlas.index
    return {
        path for path in index.paths if pattern.search(path.encode(errors="replace") + (index.tree.read(path) or b""))
    }
