"""Gathers what the wiki and the picture say about each part of the code."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import shorten

from checks.secrets import mask
from checks.sensitive_values import mask_all
from codemap.code_map import CodeMap
from codemap.structure.call_graph import Caller, file_of
from codemap.structure.flows import find_entry_points
from codemap.structure.parts import Pair, Part, Parts
from codemap.structure.purpose import Purpose, Purposes
from codemap.symbols import File, Symbol
from reports.overview import (
    CodeOverview,
    Dependency,
    DescribedEntryPoint,
    DescribedLocation,
    PartOverview,
    first_sentence,
)
from reports.structure import Location, RankedLocation
from review.errors import BadInput
from review.paths import is_doc
from service.map.gaps import repository_gaps
from service.map.rows import display_path
from service.map.structure import call_graph_of, location, surprising_links, untested_hubs

MAX_HUBS = 10
MAX_INTERFACE = 6
MAX_NAMES = 3
MAX_PURPOSE_LENGTH = 400


def overview(code_map: CodeMap) -> CodeOverview:
    parts = Parts(call_graph_of(code_map, with_tests=True))
    if not parts.all:
        raise BadInput("There is no code here, outside tests, in a language that the map reads. Check --repo.")
    purposes = Purposes(code_map.index)
    entry_points, tests, untested = _entry_points(parts, purposes), parts.tests(), untested_hubs(parts)
    described = []
    for part in sorted(parts.all, key=lambda part: (part.folder.split("/"), part.name)):
        purpose, paths = _purpose(part, purposes), {display_path(file.path) for file in part.files}
        described.append(
            PartOverview(
                name=display_path(part.name),
                folder=display_path(part.folder),
                purpose=_excerpt(purpose.text),
                purpose_path=display_path(purpose.path),
                files=tuple(
                    DescribedLocation(*location(file), len(_definitions(file)), _short_purpose(file, purposes))
                    for file in part.files
                ),
                main_names=_main_names(parts, part),
                entry_points=tuple(entry_points[part]),
                interface=_interface(parts, part),
                hubs=tuple(
                    DescribedLocation(*location(hub), callers, _short_purpose(hub, purposes))
                    for hub, callers in _hubs(parts, part)
                ),
                untested_hubs=tuple(hub for hub in untested if hub.path in paths),
                tests=tuple(RankedLocation(*location(file), called) for file, called in tests[part].most_common()),
            )
        )
    whole = purposes.of_folder("")
    return CodeOverview(
        purpose=_excerpt(whole.text) if whole else "",
        parts=tuple(described),
        dependencies=tuple(
            sorted(_dependencies(parts), key=lambda edge: (-edge.links, -edge.imports, edge.source, edge.target))
        ),
        surprising_links=surprising_links(parts),
        incomplete=repository_gaps(code_map.index),
    )


def _purpose(part: Part, purposes: Purposes) -> Purpose:
    """What its folder says of itself, or else the file that it is named for or consists of."""
    said, first = purposes.of_folder(part.folder), part.files[0].path
    # The top README is about all the parts.
    if said and not part.is_group and (part.folder or not is_doc(said.path)):
        return said
    return Purpose(purposes.of_file(first) if part.is_group or len(part.files) == 1 else "", first)


def _main_names(parts: Parts, part: Part) -> tuple[Location, ...]:
    """Ranks its public top-level definitions by their lines times the files that call into them, tests included."""
    users: defaultdict[Symbol, set[File]] = defaultdict(set)
    bodies: defaultdict[Symbol, set[Symbol]] = defaultdict(set)
    for symbol in (symbol for file in part.files for symbol in _definitions(file)):
        *_, outermost = symbol, *symbol.file.around(symbol.definition.scope)
        owner = _owner(parts, outermost)
        if _is_public(owner) and parts.part_of.get(owner.file) is part:
            bodies[owner].add(outermost)
            users[owner] |= {symbol.file, *map(file_of, parts.call_graph.callers.get(symbol, ()))}
    weights = {owner: sum(body.line_count for body in bodies[owner]) * len(users[owner]) for owner in users}
    by_name = {symbol.name: symbol for symbol in sorted(weights, key=weights.__getitem__)}
    return _locations(sorted(by_name.values(), key=lambda symbol: -weights[symbol])[:MAX_NAMES])


def _owner(parts: Parts, symbol: Symbol) -> Symbol:
    """The type of a method that is declared outside it, as in Go. Any other definition stands for itself."""
    holder = parts.call_graph.code_map.resolver.holder(symbol) if symbol.owner_elsewhere else None
    return holder if isinstance(holder, Symbol) else symbol


def _is_public(symbol: Symbol) -> bool:
    is_hidden = symbol.name.startswith("_") or (symbol.file.language.structural and symbol.name[:1].islower())
    return symbol.definition.kind != "scope" and not symbol.is_member and not is_hidden


def _most_called(pairs: Iterable[Pair], limit: int) -> list[tuple[Symbol, int]]:
    """The callees with their numbers of callers, under the names that callers know: a constructor is its class."""
    callers: defaultdict[Symbol, set[Caller]] = defaultdict(set)
    for caller, callee in pairs:
        if all(outer.definition.kind != "function" for outer in callee.file.around(callee.definition.scope)):
            is_constructor = callee.name in callee.file.language.constructors
            callers[(is_constructor and callee.parent) or callee].add(caller)
    return Counter({callee: len(found) for callee, found in callers.items()}).most_common(limit)


def _hubs(parts: Parts, part: Part) -> list[tuple[Symbol, int]]:
    symbols = (symbol for file in part.files for symbol in _definitions(file))
    return _most_called(((caller, symbol) for symbol in symbols for caller in parts.callers(symbol)), MAX_HUBS)


def _interface(parts: Parts, part: Part) -> tuple[Location, ...]:
    pairs = (pair for other in parts.all if other is not part for pair in parts.links.get((other, part), ()))
    return _locations(symbol for symbol, _ in _most_called(pairs, MAX_INTERFACE))


def _entry_points(parts: Parts, purposes: Purposes) -> Mapping[Part, list[DescribedEntryPoint]]:
    found = defaultdict(list)
    for entry in sorted(find_entry_points(parts.call_graph), key=lambda entry: (entry.file.path, entry.line)):
        if entry.file in parts.part_of:
            # A handler that is written inline starts at what it calls, and that does not describe it.
            handlers = (
                start for start in entry.starts[:1] if entry.line == entry.end_line or location(start)[1] == entry.line
            )
            purpose = "".join(_short_purpose(handler, purposes) for handler in handlers)
            point = DescribedEntryPoint(
                display_path(entry.file.path), entry.line, mask(display_path(entry.name)), entry.kind, purpose
            )
            found[parts.part_of[entry.file]].append(point)
    return found


def _dependencies(parts: Parts) -> Iterator[Dependency]:
    for source, target in parts.between.keys() | parts.imports.keys():
        pairs = parts.links.get((source, target), [])
        most_used = _locations(symbol for symbol, _ in _most_called(pairs, MAX_NAMES))
        yield Dependency(
            display_path(source.name), display_path(target.name), len(pairs), parts.imports[source, target], most_used
        )


def _locations(symbols: Iterable[Symbol]) -> tuple[Location, ...]:
    return tuple(Location(*location(symbol)) for symbol in symbols)


def _definitions(file: File) -> Sequence[Symbol]:
    return [symbol for symbol in file.symbols if symbol.definition.kind in ("function", "class")]


def _short_purpose(thing: Symbol | File, purposes: Purposes) -> str:
    said = purposes.of_file(thing.path) if isinstance(thing, File) else purposes.of_symbol(thing)
    return first_sentence(_excerpt(said))


def _excerpt(text: str) -> str:
    """The text masked and then shortened, in that order since half a secret could not be recognised."""
    short = shorten(mask_all(text, ""), MAX_PURPOSE_LENGTH, placeholder=" …", break_on_hyphens=False)
    sentences, end, _ = short.rpartition(". ")
    return f"{sentences}." if end and short.endswith(" …") else short
