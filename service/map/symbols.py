"""Questions to the code map as people put them, by name, and the answers as plain rows."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from posixpath import normpath

from codemap.build import build
from codemap.code_map import CodeMap, Site, in_order, site_of
from codemap.facts import PARTLY_READ
from codemap.index import Index
from codemap.resolution.resolved import CONFIDENCE_RANK
from codemap.symbols import File, Symbol
from reports.commands.map import Answer, Row
from review.errors import BadArgument, BadInput
from review.languages import may_be_code
from service.map.gaps import fault_notes, some_paths, unmapped_mentions, unread_code
from service.map.grammars import missing_grammars
from service.map.load import ChangeMaps
from service.map.rows import display_path, rows


def ask(code_map: CodeMap, name: str, question: Callable[[CodeMap, Symbol], Iterable[Site]]) -> Answer:
    """Puts a question, such as `CodeMap.callers`, for every symbol that has the name."""
    symbols = find(code_map, name)
    sites = [site for symbol in symbols for site in question(code_map, symbol)]
    return answer(code_map.index, symbols, sites)


def callees(code_map: CodeMap, name: str) -> Answer:
    symbols = find(code_map, name)
    sites = [site for symbol in symbols for site in code_map.callees(symbol)]
    return answer(code_map.index, symbols, sites, names=())


def impact(code_map: CodeMap, name: str, depth: int) -> Answer:
    return ask(code_map, name, lambda code_map, symbol: code_map.impact([symbol], depth))


def importers(code_map: CodeMap, name: str) -> Answer:
    index = code_map.index
    if (path := normpath(name)) not in index.paths:
        return ask(code_map, name, CodeMap.importers)
    build(index)
    found = answer(index, (), code_map.importers(index.file(path)))
    return found._replace(matched=(Row(display_path(path), 1, None, "certain"),))


def impact_of_change(change: ChangeMaps, depth: int) -> Answer:
    """The callers of what a change touches. Those of removed symbols come from the old tree."""
    before, after = change.before, change.after
    changed: list[Symbol] = []
    removed: list[Symbol] = []
    for diff in change.diff:
        old_path = diff.old_path or diff.path
        new = after.index.file(diff.path).symbols if diff.path in after.index.paths else []
        old = before.index.file(old_path).symbols if old_path in before.index.paths else []
        kept = {symbol.qualified for symbol in new if diff.path == old_path}
        cut = [line.old for line in diff.lines() if line.mark == "-" and line.old]
        shrunk = {symbol.qualified for symbol in _holding(old, cut)}
        changed += dict.fromkeys(
            [*_holding(new, diff.added), *(symbol for symbol in new if symbol.qualified in shrunk)]
        )
        removed += [symbol for symbol in old if symbol.qualified not in kept and symbol.definition.kind != "scope"]
    touched = {diff.old_path or diff.path for diff in change.diff}
    stranded = [site for site in before.impact(removed, depth) if site.file.path not in touched]
    found = answer(after.index, changed, [*after.impact(changed, depth), *stranded])
    unmapped = [file.path for file in change.diff if may_be_code(file.path) and not _mapped(file.path, before, after)]
    gaps = [*found.incomplete, *unread_code(before.index, ())]
    if unmapped:
        gaps.append(f"Changed, but in no language that the map reads: {some_paths(unmapped)}.")
        gaps += missing_grammars(after.index.registry, unmapped)
    if stranded:
        gaps.append("Calls to removed symbols are listed only for files that the change leaves alone.")
    gone = rows(before.index, map(site_of, removed))
    return Answer((*found.matched, *gone), found.results, tuple(dict.fromkeys(gaps)))


def find(code_map: CodeMap, name: str) -> list[Symbol]:
    """The symbols that have the name. If there are none, raises `BadInput` with the nearest names."""
    index = code_map.index
    path, _, qualified = name.strip().removesuffix("()").rpartition("::")
    if not qualified.rpartition(".")[2]:
        raise BadInput(f"{name!r} is not a symbol. Write it as name, Class.name or path::Class.name.")
    if found := code_map.find(f"{normpath(path)}::{qualified}" if path else qualified):
        return found
    if (file := normpath(path or name)) in index.tree.files() and (cure := _cures(index, [file])):
        raise BadInput(f"{file} is not in the map. {cure}")
    if not index.paths:
        cure = _cures(index, index.tree.files()) or "Check --repo."
        raise BadInput(f"There is no code here in a language that the map reads. {cure}")
    if "/" in name and file not in index.paths:
        raise _not_found(f"{file} is not a file in the map.", file, {p: p for p in index.paths})
    last = qualified.rpartition(".")[2]
    symbols = index.defining(last) or all_symbols(code_map)
    names = {known.name.lower(): known.qualified if known.name == last else known.name for known in symbols}
    unread = {file.path: file.facts.fault for file in index.mentioning(last) if file.facts.fault != PARTLY_READ}
    gaps = [*fault_notes(unread), *unmapped_mentions(index, [last])]
    raise _not_found(f"The map has no symbol {name!r}.", last.lower(), names, gaps)


def answer(
    index: Index, symbols: Sequence[Symbol], sites: Iterable[Site], names: Sequence[str] | None = None
) -> Answer:
    """One row for each line. `names` are looked for in unmapped files; by default, the symbols' own."""
    best: dict[tuple[str, int], Site] = {}
    for site in sorted(sites, key=lambda site: (CONFIDENCE_RANK[site.confidence], site.depth)):
        best.setdefault((site.file.path, site.line), site)
    gaps = unread_code(index, sorted({symbol.name for symbol in symbols}) if names is None else names)
    return Answer(rows(index, map(site_of, symbols)), rows(index, in_order(best.values())), tuple(gaps))


def _cures(index: Index, paths: Iterable[str]) -> str:
    return " ".join(missing_grammars(index.registry, paths))


def all_symbols(code_map: CodeMap) -> list[Symbol]:
    build(code_map.index)
    files: list[File] = code_map.index.everything()
    return [symbol for file in files for symbol in file.symbols if symbol.definition.kind != "scope"]


def _not_found(cause: str, wanted: str, names: dict[str, str], gaps: Iterable[str] = ()) -> BadInput:
    """An error that offers the nearest names, or else a search."""
    notes = "".join(f" {gap}" for gap in gaps)
    if close := [names[name] for name in get_close_matches(wanted, names, n=5)]:
        return BadInput(f"{cause} The nearest: {', '.join(close)}.{notes}")
    return BadArgument(cause, cli=f"Try `tercet map search`.{notes}", mcp=f"Try `search`.{notes}")


def _holding(symbols: Sequence[Symbol], lines: Iterable[int]) -> list[Symbol]:
    """The innermost definition at each line."""
    owners = {
        line: symbol
        for symbol in symbols
        if symbol.definition.kind != "scope"
        for line in range(symbol.definition.line, symbol.definition.end_line + 1)
    }
    return [owners[line] for line in sorted(lines) if line in owners]


def _mapped(path: str, *code_maps: CodeMap) -> bool:
    return any(path in code_map.index.paths for code_map in code_maps)
