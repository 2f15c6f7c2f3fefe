"""What a chain means where it stands: follows scopes, imports, inheritance, types, return values and fixtures."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum
from posixpath import dirname, join
from typing import NamedTuple

from codemap.facts import TOP, Binding, Import
from codemap.index import File, Index, Symbol
from codemap.modules import Module, Modules

DEEPEST = 40


class Instance(NamedTuple):
    of: Symbol
    inherited_only: bool = False
    """As seen through `super`."""


class Bag(NamedTuple):
    """An object that has no class, but that functions are hung on."""

    file: File
    name: str


class Outside(Enum):
    """Known to come from the language or a dependency."""

    OUTSIDE = 0


class Meaning(NamedTuple):
    thing: Symbol | Instance | Module | Bag | Outside
    sure: bool = True


OUTSIDE = Meaning(Outside.OUTSIDE)
Found = Meaning | None
"""None when it cannot be told."""


class Resolver:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._modules: dict[str, Modules] = {}
        self._known: dict[Hashable, Found] = {}
        self._ancestry: dict[Symbol, list[Symbol | None]] = {}
        self._depth = 0

    def modules(self, file: File) -> Modules:
        if file.language.family not in self._modules:
            self._modules[file.language.family] = Modules(self._index, file.language)
        return self._modules[file.language.family]

    def evaluate(self, file: File, scope: int, chain: str, line: int = 0) -> Found:
        """With a `line`, a variable means what was last put into it above that line."""
        first, *steps = re.findall(r"\(\)|[^.()]+", chain) or ["?"]
        if first in file.language.super_names and steps[:1] == ["()"]:
            steps.pop(0)
        found = self._name(file, scope, first, line)
        for step in steps:
            if found is None or step == "?":
                return None
            following = self.result(found.thing) if step == "()" else self.member(found.thing, step)
            found = following and Meaning(following.thing, following.sure and found.sure)
        return found

    def member(self, thing: object, name: str) -> Found:
        match thing:
            case Module():
                return self._once((thing, name), lambda: self._of_module(thing, name))
            case Instance(of, inherited_only):
                return self._once((thing, name), lambda: self._of_class(of, name, inherited_only))
            case Symbol() if name in thing.file.language.factories and thing.definition.kind == "class":
                return Meaning(thing)
            case Symbol():
                return self.member(Instance(thing), name)
            case Bag(file, owner):
                return next((Meaning(each) for each in file.owned.get((owner, name), ())), None)
        return OUTSIDE if thing is Outside.OUTSIDE else None

    def result(self, thing: object) -> Found:
        """What calling it gives."""
        if isinstance(thing, Module):
            return (default := self.member(thing, "default")) and self.result(default.thing)
        if not isinstance(thing, Symbol):
            return None
        if thing.definition.kind == "class":
            return Meaning(Instance(thing))
        returns = thing.definition.returns
        return self._once(
            (thing, "()"), lambda: _first(self.evaluate(thing.file, thing.scope, each) for each in returns)
        )

    def imported(self, file: File, entry: Import) -> Found:
        module = self.modules(file).find(entry.module, file)
        if module is None:
            return self._anywhere(file, entry.member or entry.name) if file.language.shares == "everything" else OUTSIDE
        return self.member(module, entry.member) if entry.member else Meaning(module)

    def ancestry(self, symbol: Symbol) -> list[Symbol | None]:
        """A class, then its bases in the order that they are searched. None stands for one that is not in the map."""
        if symbol not in self._ancestry:
            self._ancestry[symbol] = [symbol]
            line: list[Symbol | None] = [symbol]
            for base in symbol.definition.bases:
                found = self.evaluate(symbol.file, symbol.definition.scope, base, symbol.definition.line)
                line += (
                    self.ancestry(found.thing)
                    if found and isinstance(found.thing, Symbol) and found.thing != symbol
                    else [None]
                )
            # A base that two others share comes after both.
            self._ancestry[symbol] = [
                symbol,
                *reversed(dict.fromkeys(each for each in reversed(line) if each != symbol)),
            ]
        return self._ancestry[symbol]

    def holder(self, symbol: Symbol) -> Symbol | Bag | None:
        """The class that a member belongs to."""
        if owner := symbol.owner_elsewhere:
            found = self.evaluate(symbol.file, TOP, owner.removesuffix(".prototype"))
            return found.thing if found and isinstance(found.thing, Symbol) else Bag(symbol.file, owner)
        return symbol.parent if symbol.is_member else None

    def _once(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Also ends cycles: while an answer is being worked out, it is unknown."""
        if key not in self._known and self._depth < DEEPEST:
            self._known[key] = None
            self._depth += 1
            try:
                self._known[key] = work()
            finally:
                self._depth -= 1
        return self._known.get(key)

    def _name(self, file: File, scope: int, name: str, line: int) -> Found:
        language = file.language
        if name in ("?", "literal"):
            return None if name == "?" else OUTSIDE
        if name in language.self_names or name in language.super_names:
            return self._self(file, scope, inherited_only=name in language.super_names)
        for around in file.around(scope):
            if around.definition.kind == "class" and around.scope != scope and not language.implicit_self:
                continue
            if (around.scope, name) in file.names:
                return self._in_scope(file, around.scope, name, line if around.scope == scope else 0)
            if any(each.name == name for each in around.definition.parameters):
                return self._fixture(around, name)
        if language.implicit_self and (own := self._self(file, scope)):
            found = self.member(own.thing, name)
            if found and found.thing is not Outside.OUTSIDE:
                return found
        return self._top_level(file, name, line if scope == TOP else 0) or self._unbound(file, name)

    def _unbound(self, file: File, name: str) -> Found:
        if (TOP, name) in file.names:
            return None
        return self._anywhere(file, name) if file.language.shares == "everything" else OUTSIDE

    def _self(self, file: File, scope: int, *, inherited_only: bool = False) -> Found:
        for around in file.around(scope):
            holder = around if around.definition.kind == "class" else self.holder(around)
            if holder:
                return Meaning(Instance(holder, inherited_only) if isinstance(holder, Symbol) else holder)
        return None

    def _in_scope(self, file: File, scope: int, name: str, line: int = 0) -> Found:
        entries = file.names.get((scope, name), ())
        declared = [each for each in entries if isinstance(each, Binding) and each.declared]
        above = [each for each in entries if _line(each) < line or isinstance(each, Symbol)] if line else []
        # With no line to go by, the last definition wins, as an overload's implementation does.
        ranked = declared or above[-1:] or sorted(entries, key=lambda each: -_line(each) * isinstance(each, Symbol))
        found = _first(self._once((file, each), lambda each=each: self._entry(file, each)) for each in ranked)  # type: ignore[misc]
        if found is None and line and not above and scope != TOP:
            return self._fixture(file.symbols[scope], name)
        return found

    def _entry(self, file: File, entry: Symbol | Binding | Import) -> Found:
        if isinstance(entry, Symbol):
            return Meaning(entry)
        if isinstance(entry, Import):
            return self.imported(file, entry)
        return self.evaluate(file, entry.scope, entry.chain, 0 if entry.declared else entry.line)

    def _top_level(self, file: File, name: str, line: int = 0) -> Found:
        if (TOP, name) in file.names:
            found = self._in_scope(file, TOP, name, line)
            is_class = found and isinstance(found.thing, Symbol | Module)
            return Meaning(Bag(file, name)) if name in file.owners and not is_class else found
        return self._once((file, name), lambda: _first(self._shared(file, name)))

    def _shared(self, file: File, name: str) -> Iterator[Found]:
        if file.language.shares != "nothing":
            for other in map(self._index.file, self.modules(file).beside(file.path)):
                if other.defines(name):
                    yield self._in_scope(other, TOP, name)
        for entry in file.names.get((TOP, "*"), ()):
            if isinstance(entry, Import) and (module := self.modules(file).find(entry.module, file)):
                yield self.member(module, name)

    def _anywhere(self, file: File, name: str) -> Found:
        """Where all files share their names, a name that only one of them defines is likely that one."""
        found = [each for each in self._index.defining(name, near=file.path) if not each.is_member]
        return Meaning(found[0], sure=False) if len({each.file for each in found}) == 1 else None if found else OUTSIDE

    def _of_module(self, module: Module, name: str) -> Found:
        files = [self._index.file(path) for path in module.paths]
        shared = len(files) > 1 and files[0].language.shares != "nothing"
        found = _first(self._top_level(file, name) for file in files if not shared or file.defines(name))
        if found and found.thing is not Outside.OUTSIDE:
            return found
        for modules in self._modules.values():
            if inner := modules.at(join(module.stem, name)):
                return Meaning(inner)
        default = self.member(module, "default") if name != "default" else None
        return self.member(default.thing, name) if default else found

    def _of_class(self, symbol: Symbol, name: str, inherited_only: bool) -> Found:
        for each in self.ancestry(symbol)[inherited_only:]:
            if each is None:
                continue
            if (each.scope, name) in each.file.names or (each.scope, name) in each.file.attributes:
                return self._as_attribute(self._in_scope(each.file, each.scope, name) or self._assigned(each, name))
            if found := next(self._declared_apart(each, name), None):
                return Meaning(found)
        return OUTSIDE if None in self.ancestry(symbol) and inherited_only else None

    def _assigned(self, symbol: Symbol, name: str) -> Found:
        bindings = sorted(symbol.file.attributes.get((symbol.scope, name), ()), key=lambda each: not each.declared)
        return _first(self._entry(symbol.file, each) for each in bindings)

    def _declared_apart(self, symbol: Symbol, name: str) -> Iterator[Symbol]:
        file = symbol.file
        yield from file.owned.get((symbol.name, name), ())
        yield from file.owned.get((f"{symbol.name}.prototype", name), ())
        if file.language.shares == "folder":
            for path in self.modules(file).beside(file.path):
                yield from self._index.file(path).owned.get((symbol.name, name), ())
        elif file.language.shares == "everything":
            for each in self._index.defining(name, near=file.path):
                if each.qualified.split(".")[-2:-1] == [symbol.name]:
                    yield each

    def _as_attribute(self, found: Found) -> Found:
        if (
            found
            and isinstance(method := found.thing, Symbol)
            and method.marked(method.file.language.property_decorators)
        ):
            return self.result(method)
        return found

    def _fixture(self, user: Symbol, name: str) -> Found:
        fixture = self.fixture(user, name)
        found = fixture and self.result(fixture)
        return found and Meaning(found.thing, sure=False)

    def fixture(self, user: Symbol, name: str) -> Symbol | None:
        """The fixture that fills this parameter of a test or of another fixture."""
        language = user.file.language
        if not (language.fixture_decorators and (user.is_test or user.marked(language.fixture_decorators))):
            return None
        places = [
            user.file,
            *(
                self._index.file(path)
                for path in _above(user.file.path, language.fixture_file)
                if path in self._index.paths
            ),
        ]
        for file in places:
            for each in file.fixtures.get(name, ()):
                if each != user and each.definition.scope in (TOP, user.definition.scope):
                    return each
        return None


def _first(candidates: Iterable[Found]) -> Found:
    """The first that is in the repository, or else what the others agree on."""
    outside = None
    for found in candidates:
        if found and found.thing is not Outside.OUTSIDE:
            return found
        outside = outside or found
    return outside


def _line(entry: Symbol | Binding | Import) -> int:
    return entry.definition.line if isinstance(entry, Symbol) else entry.line


def _above(path: str, name: str) -> Iterator[str]:
    while path:
        path = dirname(path)
        yield join(path, name)
