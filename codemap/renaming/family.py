"""The definitions that must keep one name between them."""

from collections.abc import Iterator
from posixpath import basename, dirname
from typing import NamedTuple

from codemap.atlas import Atlas
from codemap.symbols import Symbol


class Family(NamedTuple):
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

    def __init__(self, atlas: Atlas, name: str, near: str) -> None:
        self._name = name
        self.holders = {symbol: _holder(atlas, symbol) for symbol in atlas.index.defining(name, near)}
        self._classes = set(self.holders.values())

    def declared_by(self, class_: Symbol) -> bool:
        """Whether a class itself has a method or an attribute of this name."""
        return class_ in self._classes or class_.declares(self._name)


def family_of(atlas: Atlas, symbol: Symbol) -> Family:
    """A definition with its other signatures, what overrides it, what it overrides, and so on."""
    namesakes, structural = Namesakes(atlas, symbol.name, symbol.file.path), symbol.file.language.structural
    holders, members = namesakes.holders, [symbol]
    classes: set[Symbol] = set()
    relatives: set[Symbol] = set()
    for member in members:
        related = [other for other in holders if _are_twins(member, other)]
        if holder := _holder(atlas, member):
            related += [site.symbol for site in (*atlas.overrides(member), *atlas.overridden(member)) if site.symbol]
            relatives |= (kin := set(_relatives(atlas, holder)))
            classes |= {holder} if structural else set(filter(namesakes.declared_by, kin))
            related += [other for other in holders if holders[other] in classes]
        if structural:
            related += [other for other in holders if _lends(atlas, member, other) or _lends(atlas, other, member)]
        members += [other for other in dict.fromkeys(related) if other not in members]
    return Family(frozenset(members), frozenset(classes), frozenset(relatives))


def _holder(atlas: Atlas, member: Symbol) -> Symbol | None:
    """The class of a method, or of a function that a method hangs on `this`."""
    if member.owner_elsewhere in member.file.language.self_names:
        return next((outer for outer in member.file.around(member.scope) if outer.definition.kind == "class"), None)
    holder = atlas.resolver.holder(member)
    return holder if isinstance(holder, Symbol) else None


def _relatives(atlas: Atlas, class_: Symbol) -> Iterator[Symbol]:
    for below in (class_, *(site.symbol for site in atlas.subclasses(class_) if site.symbol)):
        yield from filter(None, atlas.resolver.ancestry(below))


def _lends(atlas: Atlas, method: Symbol, wanted: Symbol) -> bool:
    """Whether a type that embeds a method's owner implements an interface's method with it."""
    holder, interface = atlas.resolver.holder(method), wanted.parent
    if not (interface and method.owner_elsewhere and isinstance(holder, Symbol)):
        return False
    names = [other.name for other in interface.file.symbols if other.parent == interface and other.name]
    embedders = (site.symbol for site in atlas.subclasses(holder))
    return any(all(atlas.resolver.member(embedder, name) for name in names) for embedder in embedders)


def _are_twins(one: Symbol, other: Symbol) -> bool:
    """Whether two definitions are one: in one scope, in a module and its stub, or in a package for two systems."""
    if one.file is other.file:
        place = (one.definition.scope, one.owner_elsewhere)
        return place == (other.definition.scope, other.owner_elsewhere) and (one.owner_elsewhere != "?" or one == other)
    paths = one.file.path, other.file.path
    if one.qualified != other.qualified or dirname(paths[0]) != dirname(paths[1]):
        return False
    if one.file.language.shares == "folder":
        return one.file.holds_tests == other.file.holds_tests
    same_stem = basename(paths[0]).partition(".")[0] == basename(paths[1]).partition(".")[0]
    return same_stem and not (one.file.holds_tests or other.file.holds_tests)
