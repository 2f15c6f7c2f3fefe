"""Gathers what the wiki and the picture say about each part of the code."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import shorten

from checks.secrets import mask
from checks.sensitive_values import mask_values
from codemap.flows import entries
from codemap.network import Caller, file_of
from codemap.parts import Pair, Part, Parts
from codemap.purpose import Purpose, Purposes
from codemap.symbols import File, Symbol
from reports.commands.map_structure import Ranked, Spot
from reports.guide import Chapter, Dependency, Described, EntryPoint, Guide, first_sentence
from review.errors import BadInput
from review.paths import is_doc
from service.map.load import Mapped
from service.map.structure import network_of, spot, surprising_links, untested_hubs
from service.map.symbols import gaps_in, shown

MAX_HUBS = 10
MAX_INTERFACE = 6
MAX_NAMES = 3
MAX_PURPOSE_LENGTH = 400


def guide(mapped: Mapped) -> Guide:
    parts = Parts(network_of(mapped, with_tests=True))
    if not parts.all:
        raise BadInput("There is no code here, outside tests, in a language that the map reads. Check --repo.")
    purposes = Purposes(mapped.atlas.index.tree)
    entry_points, tests, untested = _entry_points(parts, purposes), parts.tests(), untested_hubs(parts)
    chapters = []
    for part in sorted(parts.all, key=lambda part: (part.folder.split("/"), part.name)):
        purpose, paths = _purpose(part, purposes), {shown(file.path) for file in part.files}
        chapters.append(
            Chapter(
                name=shown(part.name),
                folder=shown(part.folder),
                purpose=_safe(purpose.text),
                purpose_path=shown(purpose.path),
                files=tuple(Described(*spot(it), len(_definitions(it)), _gist(it, purposes)) for it in part.files),
                main_names=_main_names(parts, part),
                entry_points=tuple(entry_points[part]),
                interface=_interface(parts, part),
                hubs=tuple(Described(*spot(hub), callers, _gist(hub, purposes)) for hub, callers in _hubs(parts, part)),
                untested_hubs=tuple(hub for hub in untested if hub.path in paths),
                tests=tuple(Ranked(*spot(file), called) for file, called in tests[part].most_common()),
            )
        )
    whole = purposes.of_folder("")
    return Guide(
        purpose=_safe(whole.text) if whole else "",
        chapters=tuple(chapters),
        dependencies=tuple(sorted(_dependencies(parts), key=lambda it: (-it.links, -it.imports, it.source, it.target))),
        surprising_links=surprising_links(parts),
        incomplete=tuple(gaps_in(mapped.atlas.index, ())),
    )


def _purpose(part: Part, purposes: Purposes) -> Purpose:
    """What its folder says of itself, or else the file that it is named for or consists of."""
    said, first = purposes.of_folder(part.folder), part.files[0].path
    # The top README is about all the parts.
    if said and not part.is_group and (part.folder or not is_doc(said.path)):
        return said
    return Purpose(purposes.of_file(first) if part.is_group or len(part.files) == 1 else "", first)


def _main_names(parts: Parts, part: Part) -> tuple[Spot, ...]:
    """Ranks its public top-level definitions by their lines times the files that call into them, tests included."""
    users: defaultdict[Symbol, set[File]] = defaultdict(set)
    bodies: defaultdict[Symbol, set[Symbol]] = defaultdict(set)
    for symbol in (symbol for file in part.files for symbol in _definitions(file)):
        *_, outermost = symbol, *symbol.file.around(symbol.definition.scope)
        owner = _owner(parts, outermost)
        if _is_public(owner) and parts.home.get(owner.file) is part:
            bodies[owner].add(outermost)
            users[owner] |= {symbol.file, *map(file_of, parts.network.callers.get(symbol, ()))}
    weights = {it: sum(map(_length, bodies[it])) * len(users[it]) for it in users}
    by_name = {symbol.name: symbol for symbol in sorted(weights, key=weights.__getitem__)}
    return _spots(sorted(by_name.values(), key=lambda symbol: -weights[symbol])[:MAX_NAMES])


def _owner(parts: Parts, symbol: Symbol) -> Symbol:
    """The type of a method that is declared outside it, as in Go. Any other definition stands for itself."""
    holder = parts.network.atlas.resolver.holder(symbol) if symbol.owner_elsewhere else None
    return holder if isinstance(holder, Symbol) else symbol


def _length(symbol: Symbol) -> int:
    return symbol.definition.end_line - symbol.definition.line + 1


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


def _interface(parts: Parts, part: Part) -> tuple[Spot, ...]:
    pairs = (pair for other in parts.all if other is not part for pair in parts.links.get((other, part), ()))
    return _spots(symbol for symbol, _ in _most_called(pairs, MAX_INTERFACE))


def _entry_points(parts: Parts, purposes: Purposes) -> Mapping[Part, list[EntryPoint]]:
    found = defaultdict(list)
    for entry in sorted(entries(parts.network), key=lambda entry: (entry.file.path, entry.line)):
        if entry.file in parts.home:
            # A handler that is written inline starts at what it calls, and that does not describe it.
            handlers = (it for it in entry.starts[:1] if entry.line == entry.end_line or spot(it)[1] == entry.line)
            purpose = "".join(_gist(handler, purposes) for handler in handlers)
            point = EntryPoint(shown(entry.file.path), entry.line, mask(shown(entry.name)), entry.kind, purpose)
            found[parts.home[entry.file]].append(point)
    return found


def _dependencies(parts: Parts) -> Iterator[Dependency]:
    for source, target in parts.between.keys() | parts.imports.keys():
        pairs = parts.links.get((source, target), [])
        most_used = _spots(symbol for symbol, _ in _most_called(pairs, MAX_NAMES))
        yield Dependency(shown(source.name), shown(target.name), len(pairs), parts.imports[source, target], most_used)


def _spots(symbols: Iterable[Symbol]) -> tuple[Spot, ...]:
    return tuple(Spot(*spot(symbol)) for symbol in symbols)


def _definitions(file: File) -> Sequence[Symbol]:
    return [symbol for symbol in file.symbols if symbol.definition.kind in ("function", "class")]


def _gist(thing: Symbol | File, purposes: Purposes) -> str:
    said = purposes.of_file(thing.path) if isinstance(thing, File) else purposes.of_symbol(thing)
    return first_sentence(_safe(said))


def _safe(text: str) -> str:
    """Masks secrets before it shortens, since half of one could not be recognised."""
    short = shorten(mask_values(mask(text), ""), MAX_PURPOSE_LENGTH, placeholder=" …", break_on_hyphens=False)
    sentences, end, _ = short.rpartition(". ")
    return f"{sentences}." if end and short.endswith(" …") else short
