"""Inheritance: a class's ancestors and descendants, and which of them gives it a member."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from codemap.facts import TOP
from codemap.index import Index
from codemap.parsing.annotations import UNKNOWN, parse
from codemap.resolution.resolved import (
    OUTSIDE,
    Found,
    Instance,
    PlainObject,
    Resolved,
    TypeArguments,
    either,
    filled,
    inexact,
    options,
    unsure,
)
from codemap.resolution.scopes import Use, is_variable, visible
from codemap.symbols import Symbol

if TYPE_CHECKING:
    from codemap.resolution.resolver import Resolver

_UNNAMED = ("default", "<anonymous>")


class Classes:
    def __init__(self, index: Index, resolver: "Resolver") -> None:
        self._index, self._resolver = index, resolver
        self._ancestry: dict[Symbol, list[Symbol | None]] = {}
        self._mixtures: dict[Symbol, list[list[Symbol | None]]] = {}

    def ancestry(self, class_: Symbol) -> list[Symbol | None]:
        """A class, then its bases in the order that they are searched. None stands for one that is not in the map."""
        if class_ not in self._ancestry:
            self._ancestry[class_] = [class_]
            lineage: list[Symbol | None] = []
            for name in class_.definition.bases:
                base = self._base(class_, name, class_.definition.line)
                lineage += self.ancestry(base) if base and base != class_ else [None]
            for block in class_.file.symbols:
                if block.definition.owner == class_.name and block.definition.kind == "scope":
                    lineage += filter(None, (self._base(block, name) for name in block.definition.bases))
            # A base that two others share comes after both.
            ancestors = dict.fromkeys(ancestor for ancestor in reversed(lineage) if ancestor != class_)
            self._ancestry[class_] = [class_, *reversed(ancestors)]
        return self._ancestry[class_]

    def descendants(self, class_: Symbol) -> list[tuple[Symbol, int]]:
        """The classes that inherit from a class, each with how many steps away it is."""
        found, seen = [(class_, 0)], {class_}
        for base, depth in found:
            files = self._index.mentioning(base.name, base.file.path)
            for other in (symbol for file in files for symbol in file.symbols if symbol.definition.kind == "class"):
                if other not in seen and base in self.ancestry(other):
                    seen.add(other)
                    found.append((other, depth + 1))
        return found[1:]

    def mixtures(self, class_: Symbol) -> list[list[Symbol | None]]:
        """The ancestry of each class that joins this one with other bases."""
        if class_ not in self._mixtures:
            files = self._index.mentioning(class_.name, class_.file.path)
            joined = (symbol for file in files for symbol in file.symbols if len(symbol.definition.bases) > 1)
            self._mixtures[class_] = [lineage for lineage in map(self.ancestry, joined) if class_ in lineage[1:]]
        return self._mixtures[class_]

    def subclasses_beside(self, class_: Symbol) -> Iterator[Symbol]:
        """Those of a class's descendants that are in its own file, which takes no search."""
        others = (other for other in class_.file.symbols if other.definition.bases and other != class_)
        return (other for other in others if class_ in self.ancestry(other))

    def holder(self, symbol: Symbol) -> Symbol | PlainObject | None:
        """The class that a member belongs to."""
        if owner := symbol.owner_elsewhere:
            found = self._resolver.evaluate(symbol.file, TOP, owner.removesuffix(".prototype"))
            if found and isinstance(found.entity, Symbol):
                return found.entity
            return PlainObject(symbol.file, owner) if symbol.is_member else None
        return symbol.parent if symbol.is_member else None

    def member(self, instance: Instance, name: str, use: Use) -> Found:
        """What a member of an instance resolves to, by the first ancestor that has it."""
        ancestry, names = self.ancestry(instance.of), self._resolver.names
        for ancestor in filter(None, ancestry[instance.inherited_only :]):
            file = ancestor.file
            entries = visible(file, ancestor.scope, name, 0, use)
            assigned = file.attributes.get((ancestor.scope, name), []) if is_variable(file, use) else []
            if entries or assigned:
                found = self._as_attribute(names.among(file, entries) or names.among(file, [*assigned]))
                return inexact(filled(found, self.inherited(instance.of, ancestor)))
            if member := next(self.members_outside(ancestor, name), None):
                return Resolved(member)
            if ancestor != instance.of and ancestor.name == name and file.language.structural:
                return Resolved(Instance(ancestor))  # An embedded struct is also a field.
        if instance.inherited_only or use != "value":
            return OUTSIDE if None in ancestry and instance.inherited_only else None
        # A class may leave an attribute to its subclasses.
        below = (other for other in self.subclasses_beside(instance.of) if other.declares(name))
        return unsure(either(self._resolver.member(Instance(other), name) for other in below))

    def members_outside(self, class_: Symbol, name: str) -> Iterator[Symbol]:
        """The members of this name that are declared outside their class."""
        file = class_.file
        yield from file.owned.get((class_.name, name), ())
        yield from file.owned.get((f"{class_.name}.prototype", name), ())
        if file.language.shares == "folder":
            for path in self._resolver.modules(file).beside(file.path):
                yield from self._index.file(path).owned.get((class_.name, name), ())
        elif file.language.shares == "everything" and not file.language.full_names and class_.name not in _UNNAMED:
            for member in self._index.defining(name, near=file.path):
                if member.definition.kind != "test" and member.qualified.split(".")[-2:-1] == [class_.name]:
                    yield member

    def declares(self, class_: Symbol, name: str) -> bool:
        """Whether a class or one of its ancestors has a member, whatever its type."""
        return any(ancestor.declares(name) for ancestor in self.ancestry(class_) if ancestor)

    def may_have(self, class_: Symbol, name: str) -> bool:
        """Whether a class may have a member, as it may if one of its bases is not in the map."""
        return self.declares(class_, name) or any(
            ancestor is None or any(self.members_outside(ancestor, name)) for ancestor in self.ancestry(class_)
        )

    def inherited(self, class_: Symbol, ancestor: Symbol) -> TypeArguments:
        """What a class gives to the type parameters of one of its ancestors."""
        file, definition = class_.file, class_.definition
        for name in definition.bases if class_ != ancestor else ():
            base = self._base(class_, name, definition.line)
            if base and ancestor in self.ancestry(base) and class_ not in self.ancestry(base):
                types = (parse(text, file.language.lookup_types) for text in definition.generic_bases)
                written = next((type_ for type_ in types if type_.name == name), UNKNOWN)
                given = self._resolver.types.given_by(base, written, file, class_.scope)
                further = self.inherited(base, ancestor)
                return given if base == ancestor else tuple((key, filled(value, given)) for key, value in further)
        return ()

    def _base(self, symbol: Symbol, name: str, line: int = 0) -> Symbol | None:
        use: Use = "type" if symbol.file.language.lookup_types else "value"
        found = next(
            iter(options(self._resolver.evaluate(symbol.file, symbol.definition.scope, name, line, use))), None
        )
        entity = found and (found.entity.of if isinstance(found.entity, Instance) else found.entity)
        return entity if isinstance(entity, Symbol) else None

    def _as_attribute(self, found: Found) -> Found:
        """What reading the attribute gives: for a property, its result."""
        method = found and found.entity
        is_property = isinstance(method, Symbol) and method.marked(method.file.language.property_decorators)
        return self._resolver.result(method) if is_property else found
