"""The definitions that must keep one name between them."""

from collections.abc import Iterator
from posixpath import basename, dirname
from typing import NamedTuple

from codemap.code_map import CodeMap
from codemap.symbols import Symbol


class RenameGroup(NamedTuple):
    """The definitions that are renamed together."""

    symbols: frozenset[Symbol]
    classes: frozenset[Symbol]
    """For a method, the classes that declare it, as a method or as an attribute."""
    relatives: frozenset[Symbol]
    """The classes whose members can meet theirs in one object: bases, subclasses, and the subclasses' other bases."""

    @property
    def first(self) -> Symbol:
        return min(self.symbols, key=lambda symbol: (symbol.file.path, symbol.scope))

    @property
    def is_member(self) -> bool:
        return any(symbol.is_member for symbol in self.symbols)

    @property
    def is_local(self) -> bool:
        """Whether it is inside a function, where no attribute reaches it."""
        parent = self.first.parent
        return not self.is_member and parent is not None and parent.definition.kind != "namespace"


class Namesakes:
    """The definitions of one name, in one family of languages."""

    def __init__(self, code_map: CodeMap, name: str, near: str) -> None:
        self._name = name
        self.holders = {symbol: _holder(code_map, symbol) for symbol in code_map.index.defining(name, near)}
        self._classes = set(self.holders.values())

    def declared_by(self, class_: Symbol) -> bool:
        """Whether a class itself has a method or an attribute of this name."""
        return class_ in self._classes or class_.declares(self._name)


def group_of(code_map: CodeMap, symbol: Symbol) -> RenameGroup:
    """A definition with its other signatures, what overrides it, what it overrides, and so on."""
    namesakes, structural = Namesakes(code_map, symbol.name, symbol.file.path), symbol.file.language.structural
    holders, members = namesakes.holders, [symbol]
    classes: set[Symbol] = set()
    relatives: set[Symbol] = set()
    for member in members:
        related = [other for other in holders if _must_share_name(member, other)]
        if holder := _holder(code_map, member):
            related += [
                site.symbol for site in (*code_map.overrides(member), *code_map.overridden(member)) if site.symbol
            ]
            relatives |= (related_classes := set(_relatives(code_map, holder)))
            classes |= {holder} if structural else set(filter(namesakes.declared_by, related_classes))
            related += [other for other in holders if holders[other] in classes]
        if structural:
            related += [
                other
                for other in holders
                if _implements_by_embedding(code_map, member, other)
                or _implements_by_embedding(code_map, other, member)
            ]
        members += [other for other in dict.fromkeys(related) if other not in members]
    return RenameGroup(frozenset(members), frozenset(classes), frozenset(relatives))


def _holder(code_map: CodeMap, member: Symbol) -> Symbol | None:
    """The class of a method, or of a function that a method hangs on `this`."""
    if member.owner_elsewhere in member.file.language.self_names:
        return next((outer for outer in member.file.around(member.scope) if outer.definition.kind == "class"), None)
    holder = code_map.resolver.holder(member)
    return holder if isinstance(holder, Symbol) else None


def _relatives(code_map: CodeMap, class_: Symbol) -> Iterator[Symbol]:
    for below in (class_, *(site.symbol for site in code_map.subclasses(class_) if site.symbol)):
        yield from filter(None, code_map.resolver.ancestry(below))


def _implements_by_embedding(code_map: CodeMap, method: Symbol, wanted: Symbol) -> bool:
    """Whether a type that embeds a method's owner implements an interface's method with it."""
    holder, interface = code_map.resolver.holder(method), wanted.parent
    if not (interface and method.owner_elsewhere and isinstance(holder, Symbol)):
        return False
    names = [other.name for other in interface.file.symbols if other.parent == interface and other.name]
    embedders = (site.symbol for site in code_map.subclasses(holder))
    return any(all(code_map.resolver.member(embedder, name) for name in names) for embedder in embedders)


def _must_share_name(one: Symbol, other: Symbol) -> bool:
    """Whether two definitions stand in one place, in a module and its stub, or in a package for two systems."""
    if one.file is other.file:
        return one.place == other.place and (one.owner_elsewhere != "?" or one == other)
    paths = one.file.path, other.file.path
    if one.qualified != other.qualified or dirname(paths[0]) != dirname(paths[1]):
        return False
    if one.file.language.shares == "folder":
        return one.file.holds_tests == other.file.holds_tests
    same_stem = basename(paths[0]).partition(".")[0] == basename(paths[1]).partition(".")[0]
    return same_stem and not (one.file.holds_tests or other.file.holds_tests)
