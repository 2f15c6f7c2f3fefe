"""The facts of one tree's files, parsed only when they are first needed."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import NamedTuple

from codemap.facts import TOP, Binding, Call, Definition, Facts, Import
from codemap.language import Language, language_of
from codemap.store import Store, pack
from integrations.offload import offload
from review.tree import Tree


@dataclass(eq=False)
class File:
    path: str
    language: Language
    facts: Facts

    @cached_property
    def names(self) -> dict[tuple[int, str], list["Entry"]]:
        """All that gives a name a meaning, by scope and name."""
        names: dict[tuple[int, str], list[Entry]] = {}
        for symbol in self.symbols:
            if not symbol.owner_elsewhere and symbol.definition.kind in ("function", "class"):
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
    def symbols(self) -> list["Symbol"]:
        return [Symbol(self, index) for index in range(len(self.facts.definitions))]

    @cached_property
    def calls(self) -> dict[str, list[Call]]:
        calls: dict[str, list[Call]] = {}
        for call in self.facts.calls:
            calls.setdefault(call.name, []).append(call)
        return calls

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
        owned: dict[tuple[str, str], list[Symbol]] = {}
        for symbol in self.symbols:
            if symbol.owner_elsewhere:
                owned.setdefault((symbol.owner_elsewhere, symbol.name), []).append(symbol)
        return owned

    @cached_property
    def owners(self) -> set[str]:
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
    def is_member(self) -> bool:
        return bool(self.owner_elsewhere) or (self.parent is not None and self.parent.definition.kind == "class")

    @property
    def is_test(self) -> bool:
        language, parent = self.file.language, self.parent
        if self.definition.kind != "function" or (parent and parent.definition.kind in ("function", "test")):
            return self.definition.kind == "test"
        named = self.file.holds_tests and re.search(language.test_names, self.name)
        return bool(named or self.marked(language.test_decorators)) and not self.marked(language.fixture_decorators)

    def takes(self, name: str) -> bool:
        return any(parameter.name == name for parameter in self.definition.parameters)

    def marked(self, decorators: Collection[str]) -> bool:
        names = (re.findall(r"\w+", decorator.partition("(")[0])[-1:] for decorator in self.definition.decorators)
        return any(name in decorators for last in names for name in last)

    @property
    def qualified(self) -> str:
        names = [outer.name for outer in self.file.around(self.definition.scope) if outer.definition.kind != "scope"]
        return ".".join(filter(None, [*reversed(names), self.owner_elsewhere.strip("?"), self.name]))


Entry = Symbol | Binding | Import
"""What can give a name a meaning."""


def line_of(entry: Entry) -> int:
    return entry.definition.line if isinstance(entry, Symbol) else entry.line


def shared_folders(path: str, other: str) -> int:
    """How many folders two paths have in common, from the root down."""
    pairs = zip(path.split("/")[:-1], other.split("/")[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _extracted(path: str, content: bytes | None) -> tuple[Facts, bytes]:
    from codemap.extract import extract  # A warm cache need not load the parsers.

    language = language_of(path)
    assert language
    facts = extract(path, content, language)
    return facts, pack(facts)


class Index:
    def __init__(self, tree: Tree, store: Store, max_files: int | None = None) -> None:
        """`max_files` bounds how many files are read for one name."""
        self.cut_short: set[str] = set()
        """The names that more than `max_files` files mention."""
        self._max_files = max_files
        self._definitions: dict[str, list[Symbol]] | None = None
        self.tree, self._store = tree, store
        self._files: dict[str, File] = {}
        self._mentions: dict[str, list[str]] = {}

    @cached_property
    def paths(self) -> dict[str, Language]:
        return {path: language for path in self.tree.files() if (language := language_of(path))}

    @cached_property
    def absent(self) -> set[str]:
        """The source files that a sparse or partial clone lacks."""
        return {path for path in self.tree.absent() if language_of(path)}

    @property
    def loaded(self) -> Collection[File]:
        return self._files.values()

    def key(self, path: str) -> str:
        return f"{self.tree.files()[path]}{path[path.rfind('.') :].lower()}"

    def file(self, path: str) -> File:
        if path not in self._files:
            language = self.paths[path]
            # That a file is absent says nothing about its blob, so it must not reach the cache.
            lacking = not self.tree.readable(path) and path in self.absent
            if (facts := Facts(fault="not in this clone") if lacking else self._store.get(self.key(path))) is None:
                content = self.tree.read(path)
                facts, packed = offload(len(content or b""), partial(_extracted, path, content))
                self._store.put({self.key(path): packed})
            self._files[path] = File(path, language, facts)
        return self._files[path]

    def everything(self) -> list[File]:
        """Loads and returns all files. From then on, looking for a definition needs no search."""
        files = [self.file(path) for path in self.paths]
        if self._definitions is None:
            self._definitions = {}
            for symbol in (symbol for file in files for symbol in file.symbols):
                self._definitions.setdefault(symbol.name, []).append(symbol)
        return files

    def mentioning(self, word: str, near: str = "") -> list[File]:
        """The files that hold a word. If there are too many, those closest to the path `near`."""
        if word not in self._mentions:
            self._mentions[word] = sorted(self.tree.mentioning([word], self.paths))
        paths = self._mentions[word]
        if self._max_files is not None and len(paths) > self._max_files:
            self.cut_short.add(word)
            paths = sorted(paths, key=lambda path: -shared_folders(path, near))[: self._max_files]
        return [self.file(path) for path in paths]

    def defining(self, name: str, near: str = "") -> list[Symbol]:
        if self._definitions is not None:
            found = self._definitions.get(name, [])
        else:
            found = [symbol for file in self.mentioning(name, near) for symbol in file.symbols if symbol.name == name]
        family = (language := language_of(near)) and language.family
        return [
            symbol
            for symbol in found
            if symbol.definition.kind != "scope" and family in (None, symbol.file.language.family)
        ]
