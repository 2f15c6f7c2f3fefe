"""A file and its definitions, with their facts arranged for looking names up."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from codemap.facts import STAND_IN, TOP, Binding, Call, Definition, Facts, Import
from codemap.language import Language

Key = TypeVar("Key")
Item = TypeVar("Item")


@dataclass(eq=False)
class File:
    """A source file and its facts."""

    path: str
    language: Language
    facts: Facts

    def __post_init__(self) -> None:
        self.spellings = [definition.name for definition in self.facts.definitions]
        """The name of each definition, as it is written."""
        if self.language.ignores_case:
            self.facts = _in_lower_case(self.facts)

    @cached_property
    def names(self) -> dict[tuple[int, str], list["NameEntry"]]:
        """All that gives a name a meaning, by scope and name."""
        names: dict[tuple[int, str], list[NameEntry]] = {}
        for symbol in self.symbols:
            if not symbol.owner_elsewhere and symbol.definition.kind in ("function", "class", "namespace"):
                names.setdefault((symbol.definition.scope, symbol.name), []).append(symbol)
        for entry in self.facts.imports:
            names.setdefault((entry.scope, entry.name), []).append(entry)
        for binding in sorted(self.facts.bindings, key=lambda binding: binding.reassigns):
            homes = (
                outer.scope
                for outer in self.around(binding.scope)
                if (outer.scope, binding.name) in names or outer.takes(binding.name)
            )
            entries = names.setdefault((next(homes, TOP) if binding.reassigns else binding.scope, binding.name), [])
            # `const f = () => {}` and `const m = require("m")` are more than variables.
            repeats = any(not isinstance(other, Binding) and line_of(other) == binding.line for other in entries)
            if self.language.methods_apart or not repeats:
                entries.append(binding)
        return names

    @cached_property
    def stand_ins(self) -> dict[str, list[Binding]]:
        named = (binding for binding in self.facts.bindings if re.match(rf"{STAND_IN}\d", binding.name))
        return _grouped(named, lambda binding: binding.name)

    @cached_property
    def symbols(self) -> list["Symbol"]:
        return [Symbol(self, index) for index in range(len(self.facts.definitions))]

    @cached_property
    def children(self) -> dict[int, list["Symbol"]]:
        """The definitions directly in each scope."""
        return _grouped(self.symbols, lambda symbol: symbol.definition.scope)

    @cached_property
    def generics(self) -> dict[int, list[str]]:
        """The names of each definition's type parameters."""
        generics: dict[int, list[str]] = {}
        for binding in self.facts.bindings:
            if binding.kind == "generic":
                generics.setdefault(binding.scope, []).append(binding.name)
        return generics

    @cached_property
    def calls(self) -> dict[str, list[Call]]:
        return _grouped(self.facts.calls, lambda call: call.name)

    @cached_property
    def calls_in(self) -> dict[int, list[Call]]:
        """The calls directly in each scope."""
        return _grouped(self.facts.calls, lambda call: call.scope)

    @cached_property
    def attributes(self) -> dict[tuple[int, str], list[Binding]]:
        """What methods assign to `self.name`, by class and name."""
        attributes: dict[tuple[int, str], list[Binding]] = {}
        for binding in self.facts.bindings:
            owner, _, name = binding.name.partition(".")
            if name and owner in self.language.self_names:
                classes = (outer.scope for outer in self.around(binding.scope) if outer.definition.kind == "class")
                attributes.setdefault((next(classes, TOP), name), []).append(binding)
        return attributes

    @cached_property
    def owned(self) -> dict[tuple[str, str], list["Symbol"]]:
        """Members that are declared outside their type, by its name and theirs."""
        members = (symbol for symbol in self.symbols if symbol.owner_elsewhere and symbol.definition.kind != "scope")
        return _grouped(members, lambda member: (member.owner_elsewhere, member.name))

    @cached_property
    def owners(self) -> set[str]:
        """The top-level names that have members declared or assigned outside any class body."""
        holders = {binding.name.rpartition(".")[0] for binding in self.facts.bindings if binding.scope == TOP}
        return {owner for owner, _ in self.owned} | holders - {""}

    @cached_property
    def fixtures(self) -> dict[str, list["Symbol"]]:
        fixtures: dict[str, list[Symbol]] = {}
        for symbol in self.symbols:
            if symbol.marked(self.language.fixture_decorators):
                renamed = re.search(r"""\bname ?= ?["'](\w+)""", " ".join(symbol.definition.decorators))
                fixtures.setdefault(renamed[1] if renamed else symbol.name, []).append(symbol)
        return fixtures

    @cached_property
    def holds_tests(self) -> bool:
        return bool(re.search(self.language.test_files, self.path))

    def defines(self, name: str) -> bool:
        """Whether the file defines the name at its top level, and not merely by importing it."""
        return any(not isinstance(entry, Import) for entry in self.names.get((TOP, name), ()))

    def around(self, scope: int) -> Iterator["Symbol"]:
        """The definitions that enclose a scope, innermost first."""
        while scope != TOP:
            yield self.symbols[scope]
            scope = self.facts.definitions[scope].scope

    def named_around(self, scope: int) -> "Symbol | None":
        """The innermost definition that is more than a scope."""
        return next((outer for outer in self.around(scope) if outer.definition.kind != "scope"), None)


class Symbol(NamedTuple):
    """One definition in a file."""

    file: File
    scope: int
    """Its own index, which is the scope of what it holds."""

    @property
    def definition(self) -> Definition:
        return self.file.facts.definitions[self.scope]

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def parent(self) -> "Symbol | None":
        return next(self.file.around(self.definition.scope), None)

    @property
    def owner_elsewhere(self) -> str:
        """The name of the type that it belongs to, if it is declared outside that type."""
        parent = self.parent
        owner = self.definition.owner or (
            parent.definition.owner if parent and parent.definition.kind == "scope" else ""
        )
        return "" if owner in self.file.language.export_owners else owner

    @property
    def place(self) -> tuple[File, int, str]:
        """Its file, scope and owner. Definitions of one name in one place are signatures or overloads of each other."""
        return self.file, self.definition.scope, self.owner_elsewhere

    @property
    def line_count(self) -> int:
        return self.definition.end_line - self.definition.line + 1

    @property
    def is_member(self) -> bool:
        owned = bool(self.owner_elsewhere) and not self.file.language.full_names
        return owned or (self.parent is not None and self.parent.definition.kind == "class")

    @property
    def is_test(self) -> bool:
        language, parent = self.file.language, self.parent
        if self.definition.kind != "function" or (parent and parent.definition.kind in ("function", "test")):
            return self.definition.kind == "test"
        named = self.file.holds_tests and re.search(language.test_names, self.name)
        return bool(named or self.marked(language.test_decorators)) and not self.marked(language.fixture_decorators)

    @property
    def signatures(self) -> list["Symbol"]:
        """Each place where this one function is written down, as with a signature for each way to call it."""
        entries = self.file.names.get((self.definition.scope, self.name), ())
        kind = self.definition.kind
        others = (entry for entry in entries if isinstance(entry, Symbol) and entry.definition.kind == kind)
        return [other for other in others if other == self or self.is_same_function(other)] or [self]

    def is_same_function(self, other: "Symbol") -> bool:
        """Whether a call to one is a call to the other. That holds for signatures, but not for overloads."""
        if self.file is other.file and self.file.language.full_names:
            return self.qualified == other.qualified
        if self.file.language.overloads or self.owner_elsewhere:
            return self == other
        return self.name == other.name and self.place == other.place

    def declares(self, name: str) -> bool:
        """Whether this class itself has a method or an attribute of that name in its body or its methods."""
        return (self.scope, name) in self.file.names or (self.scope, name) in self.file.attributes

    def takes(self, name: str) -> bool:
        """Whether it has a parameter of this name."""
        return any(parameter.name == name for parameter in self.definition.parameters)

    def marked(self, decorators: Collection[str]) -> bool:
        """Whether it has one of these decorators."""
        names = (re.findall(r"\w+", decorator.partition("(")[0])[-1:] for decorator in self.definition.decorators)
        return any(name in decorators for last in names for name in last)

    @property
    def qualified(self) -> str:
        """Its name with those of the definitions around it, as in `Cart.total`."""
        if self.file.language.full_names:
            outer = self.file.named_around(self.definition.scope)
            return ".".join(
                filter(None, [outer and outer.qualified, self.owner_elsewhere, self.file.spellings[self.scope]])
            )
        spellings, outers = self.file.spellings, self.file.around(self.definition.scope)
        names = [spellings[outer.scope] for outer in outers if outer.definition.kind != "scope"]
        return ".".join(filter(None, [*reversed(names), self.owner_elsewhere.strip("?"), spellings[self.scope]]))


NameEntry = Symbol | Binding | Import
"""What can give a name a meaning."""


def line_of(entry: NameEntry) -> int:
    return entry.definition.line if isinstance(entry, Symbol) else entry.line


def _in_lower_case(facts: Facts) -> Facts:
    def lower(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(str.lower, texts))

    definitions = (
        row._replace(
            name=row.name.lower(),
            owner=row.owner.lower(),
            parameters=tuple(parameter._replace(name=parameter.name.lower()) for parameter in row.parameters),
            bases=lower(row.bases),
            generic_bases=lower(row.generic_bases),
            returns=lower(row.returns),
            results=lower(row.results),
        )
        for row in facts.definitions
    )
    calls = (
        row._replace(
            name=row.name.lower(), chain=row.chain.lower(), keywords=lower(row.keywords), values=lower(row.values)
        )
        for row in facts.calls
    )
    bindings = (row._replace(name=row.name.lower(), chain=row.chain.lower()) for row in facts.bindings)
    imports = (row._replace(name=row.name.lower(), member=row.member.lower()) for row in facts.imports)
    return Facts(tuple(definitions), tuple(calls), tuple(bindings), tuple(imports), facts.fault)


def _grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
