"""Questions to the code map as people put them, by name, and the answers as plain rows."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from posixpath import normpath

from codemap.build import build
from codemap.code_map import CONFIDENCE_RANK, CodeMap, Site, in_order
from codemap.facts import PARTLY_READ
from codemap.index import Index
from codemap.own_pages import is_own_page
from codemap.parsing import notebooks
from codemap.symbols import File, Symbol
from integrations.text import decode, decode_path
from reports.commands.map import Answer, Row, Status
from review.english import join_names
from review.errors import BadArgument, BadInput
from review.languages import may_be_code, suffix_of
from service.map.grammars import broken_grammars, missing_grammars
from service.map.load import MappedChange

MAX_LINE_LENGTH = 200


def about(code_map: CodeMap, name: str, question: Callable[[CodeMap, Symbol], Iterable[Site]]) -> Answer:
    """`question` is one of `CodeMap.callers` and its kin. It is put for every symbol that has the name."""
    symbols = find(code_map, name)
    sites = [site for symbol in symbols for site in question(code_map, symbol)]
    return answer(code_map.index, symbols, sites)


def callees(code_map: CodeMap, name: str) -> Answer:
    symbols = find(code_map, name)
    sites = [site for symbol in symbols for site in code_map.callees(symbol)]
    return answer(code_map.index, symbols, sites, names=())


def impact(code_map: CodeMap, name: str, depth: int) -> Answer:
    return about(code_map, name, lambda code_map, symbol: code_map.impact([symbol], depth))


def importers(code_map: CodeMap, name: str) -> Answer:
    index = code_map.index
    if (path := normpath(name)) not in index.paths:
        return about(code_map, name, CodeMap.importers)
    build(index)
    found = answer(index, (), code_map.importers(index.file(path)))
    return found._replace(matched=(Row(display_path(path), 1, None, "certain"),))


def impact_of_change(change: MappedChange, depth: int) -> Answer:
    """What is gone has callers only in the old tree, so those in untouched files are taken from there."""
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
    gaps = [*found.incomplete, *_unread(before.index, ())]
    if unmapped:
        gaps.append(f"Changed, but in no language that the map reads: {_some_paths(unmapped)}.")
        gaps += missing_grammars(after.index.registry, unmapped)
    if stranded:
        gaps.append("Calls to removed symbols are listed only for files that the change leaves alone.")
    gone = rows(before.index, map(site_of, removed))
    return Answer((*found.matched, *gone), found.results, tuple(dict.fromkeys(gaps)))


def status(code_map: CodeMap, parsed: int | None = None) -> Status:
    index, store = code_map.index, code_map.index.store
    faults = {path: store.fault(index.key(path)) for path in index.paths}
    uncached = [path for path, fault in faults.items() if fault is None]
    if parsed is None:
        broken = list(broken_grammars(store.registry, set(filter(None, map(store.registry.entry_of, uncached)))))
    else:
        broken = list(_faults({path: index.file(path).facts.fault for path in uncached if path not in index.absent}))
    return Status(
        files=len(faults),
        cached=sum(fault is not None for fault in faults.values()),
        parsed=parsed,
        languages=dict(Counter(language.name for language in index.paths.values()).most_common()),
        incomplete=(*_faults(faults), *broken, *_without_grammar(index)),
        cache=display_path(str(store.path)) if store.persistent else None,
        cache_bytes=store.size(),
    )


def find(code_map: CodeMap, name: str) -> list[Symbol]:
    """Raises `BadInput` with the nearest names."""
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
    gaps = [*_faults(unread), *_unmapped_mentions(index, [last])]
    raise _not_found(f"The map has no symbol {name!r}.", last.lower(), names, gaps)


def answer(
    index: Index, symbols: Sequence[Symbol], sites: Iterable[Site], names: Sequence[str] | None = None
) -> Answer:
    """One row for each line. `names` are looked for in unmapped files; by default, the symbols' own."""
    best: dict[tuple[str, int], Site] = {}
    for site in sorted(sites, key=lambda site: (CONFIDENCE_RANK[site.confidence], site.depth)):
        best.setdefault((site.file.path, site.line), site)
    gaps = _unread(index, sorted({symbol.name for symbol in symbols}) if names is None else names)
    return Answer(rows(index, map(site_of, symbols)), rows(index, in_order(best.values())), tuple(gaps))


def rows(index: Index, sites: Iterable[Site]) -> tuple[Row, ...]:
    @cache
    def lines(path: str) -> list[str]:
        return (decode(index.tree.read(path) or b"") or "").split("\n")

    return tuple(
        Row(
            display_path(site.file.path),
            site.line,
            site.symbol.qualified if site.symbol else None,
            site.confidence,
            site.depth,
            _shown_line(site.file.path, "".join(lines(site.file.path)[site.line - 1 : site.line])),
        )
        for site in sites
    )


def _shown_line(path: str, line: str) -> str:
    return _shortened((notebooks.shown_line(line) if suffix_of(path) == notebooks.SUFFIX else line).strip())


def _shortened(line: str) -> str:
    """Between words, since half a secret could no longer be recognised and masked."""
    return line if len(line) <= MAX_LINE_LENGTH else line[: MAX_LINE_LENGTH + 1].rpartition(" ")[0]


def gaps_in(index: Index, names: Sequence[str]) -> Iterator[str]:
    """Why an answer about these names may be incomplete. With no name, it is about the whole repository."""
    yield from _unread(index, names)
    if not names:
        yield from _without_grammar(index)


def _unread(index: Index, names: Sequence[str]) -> Iterator[str]:
    yield from _faults({file.path: file.facts.fault for file in index.loaded})
    if index.cut_short:
        yield f"Not followed to the end: {join_names(sorted(index.cut_short))}."
    if lost := sorted({f"{module} in {display_path(path)}" for path, module in index.lost_imports}):
        yield f"Imports that lead to no file: {join_names(lost)}. Declare any alias under `paths` in tsconfig.json."
    yield from _unmapped_mentions(index, names)
    if index.absent:
        yield f"Not in this sparse or partial clone, so not read: {_some_paths(index.absent)}."
    if names and (large := {path for path in index.paths if not index.tree.readable(path)} - index.absent):
        yield f"Too large or unreadable, so not searched: {_some_paths(large)}."


def _faults(faults: Mapping[str, str | None]) -> Iterator[str]:
    """A file's own fault is a few words. That of its language is whole sentences, with the cure."""
    for fault in sorted(set(filter(None, faults.values()))):
        paths = _some_paths(path for path in faults if faults[path] == fault)
        yield f"Not read: {paths}. {fault}" if fault[0].isupper() else f"Not fully read ({fault}): {paths}."


def _without_grammar(index: Index) -> Iterator[str]:
    registry = index.registry
    if unread := [path for path in index.tree.files() if path not in index.paths and registry.entry_of(path)]:
        yield f"Not read, for want of a grammar: {_some_paths(unread)}."
        yield from missing_grammars(registry, unread)


def _unmapped_mentions(index: Index, names: Sequence[str]) -> Iterator[str]:
    others = [path for path in index.tree.files() if path not in index.paths and may_be_code(path)]
    naming = index.tree.mentioning(names, others) if names else ()
    if found := [path for path in naming if not is_own_page(path, index.tree.read(path) or b"")]:
        yield f"Also named in files that the map cannot read: {_some_paths(found)}."
        yield from missing_grammars(index.registry, found)


def _cures(index: Index, paths: Iterable[str]) -> str:
    return " ".join(missing_grammars(index.registry, paths))


def _some_paths(paths: Iterable[str]) -> str:
    return join_names(sorted(map(display_path, paths)))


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


def site_of(symbol: Symbol) -> Site:
    return Site(symbol.file, symbol.definition.line, symbol, "certain")


def display_path(path: str) -> str:
    return decode_path(os.fsencode(path))
