"""What a chain means where it stands: follows scopes, imports, inheritance, types, return values and fixtures."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from posixpath import basename, join

from codemap.facts import TOP, Binding, Import
from codemap.fixtures import fixture_for
from codemap.full_names import FullNames
from codemap.index import Index
from codemap.meaning import (
    FOREIGN,
    OUTSIDE,
    Bag,
    Found,
    Instance,
    Meaning,
    Outside,
    agreed,
    is_inside,
    preferred,
    unsure,
)
from codemap.modules import Module, Modules
from codemap.namespaces import declared_in, seen_from
from codemap.scopes import Use, in_force, is_variable, visible
from codemap.symbols import Entry, File, Symbol, line_of

MAX_DEPTH = 40


class Resolver:
    def __init__(self, index: Index) -> None:
        self._index, self._full_names = index, FullNames(index)
        self._modules: dict[str, Modules] = {}
        self._known: dict[Hashable, Found] = {}
        self._ancestry: dict[Symbol, list[Symbol | None]] = {}
        self._resolving: set[Hashable] = set()

    def modules(self, file: File) -> Modules:
        if file.language.name not in self._modules:
            self._modules[file.language.name] = Modules(self._index, file.language)
        return self._modules[file.language.name]

    def evaluate(self, file: File, scope: int, chain: str, line: int = 0, use: Use = "value") -> Found:
        """What a chain means in a scope. With a `line`, a variable means what was last put into it above that line."""
        language = file.language
        exports = next((owner for owner in language.export_owners if chain.startswith(f"{owner}.")), "")
        for method in file.language.unwrapping_methods:
            chain = chain.replace(f".{method}()", "")
        first, *steps = re.findall(r"\(\d?\)|[^.()]+", chain.removeprefix(exports)) or ["?"]
        if language.dotted_names:
            first, *steps = self._with_dotted_name(file, scope, [first, *steps], line)
        if first in (*language.super_names, *language.self_names) and steps[:1] == ["()"]:
            steps.pop(0)
        # A name is used as the chain is, unless a call or a member follows it.
        uses: list[Use] = [use if use == "type" else "call" if step[0] == "(" else "value" for step in steps] + [use]
        found = self._name(file, TOP if exports else scope, first, line, uses[0])
        if language.full_names:
            found, steps = self._full_names.start_of(file, scope, [first, *steps], found)
        elif language.shares == "everything" and not (found and isinstance(found.thing, Instance)):
            found, steps = self._qualified(file, first, steps) or (found, steps)
        for position, (step, used) in enumerate(zip(steps, uses[len(uses) - len(steps) :], strict=True)):
            if found is None or step == "?":
                return None
            if language.full_names and isinstance(found.thing, Module) and found.thing.paths:
                return self.evaluate(self._index.file(found.thing.paths[0]), TOP, ".".join(steps[position:]))
            if step[0] != "(":
                following = self.member(found.thing, step, used)
            elif use == "type" and found.thing is Outside.OUTSIDE:
                following = FOREIGN
            else:
                following = self.result(found.thing, int(step[1:-1] or 0))
            wrapped = step in language.wrapper_methods and isinstance(found.thing, Instance)
            found = following if found.sure and not wrapped else unsure(following)
        return found

    def member(self, thing: object, name: str, use: Use = "value") -> Found:
        match thing:
            case Module():
                return self._memoised((thing, name), partial(self._of_module, thing, name))
            case Instance():
                return self._memoised((thing, name, use), partial(self._of_class, thing, name, use))
            case Symbol() if name in thing.file.language.factories and thing.definition.kind == "class":
                return Meaning(thing)
            case Symbol() if thing.definition.kind == "class":
                return self.member(Instance(thing), name, use)
            case Symbol():
                return next(map(Meaning, self.members_outside_class(thing, name)), None)
            case Bag(file, owner):
                if found := file.owned.get((owner, name)):
                    return Meaning(found[0], sure=len(found) == 1 and owner != "?")
                return self._in_scope(file, TOP, f"{owner}.{name}")
        return OUTSIDE if thing is Outside.OUTSIDE else None

    def result(self, thing: object, position: int = 0) -> Found:
        """What calling it gives."""
        if isinstance(thing, Module):
            default = self.member(thing, "default")
            return self.result(default.thing) if default and isinstance(default.thing, Symbol) else None
        if not isinstance(thing, Symbol):
            return None
        if thing.definition.kind == "class":
            return Meaning(Instance(thing))
        return self._memoised((thing, position), partial(self._returned, thing, position))

    def imported(self, file: File, entry: Import) -> Found:
        if file.language.full_names and "/" not in entry.module:
            return self._full_names.imported(file, entry)
        named = file.language.shares == "everything" and entry.member
        if named and (declared := declared_in(self._index, entry.module, entry.member, file)):
            return Meaning(declared)
        module = self.modules(file).find(entry.module, file)
        if module is not None:
            found = self.member(module, entry.member) if entry.member else None
            return found or (Meaning(module) if entry.member in ("", "default") else None)
        outer, _, inner = entry.module.rpartition(".")
        if file.language.class_files and outer and inner[:1].isupper():
            found = self.imported(file, entry._replace(module=outer, member=inner))
            return self.member(found.thing, entry.member) if found and entry.member else found
        return self._anywhere(file, entry.member or entry.name) if file.language.shares == "everything" else OUTSIDE

    def ancestry(self, symbol: Symbol) -> list[Symbol | None]:
        """A class, then its bases in the order that they are searched. None stands for one that is not in the map."""
        if symbol not in self._ancestry:
            self._ancestry[symbol] = [symbol]
            lineage: list[Symbol | None] = [symbol]
            for base in symbol.definition.bases:
                found = self.evaluate(symbol.file, symbol.definition.scope, base, symbol.definition.line)
                lineage += (
                    self.ancestry(found.thing)
                    if found and isinstance(found.thing, Symbol) and found.thing != symbol
                    else [None]
                )
            for block in symbol.file.symbols:
                if block.definition.kind == "scope" and block.definition.owner == symbol.name:
                    traits = (
                        self.evaluate(block.file, block.definition.scope, trait) for trait in block.definition.bases
                    )
                    lineage += (trait.thing for trait in traits if trait and isinstance(trait.thing, Symbol))
            # A base that two others share comes after both.
            self._ancestry[symbol] = [
                symbol,
                *reversed(dict.fromkeys(ancestor for ancestor in reversed(lineage) if ancestor != symbol)),
            ]
        return self._ancestry[symbol]

    def holder(self, symbol: Symbol) -> Symbol | Bag | None:
        """The class that a member belongs to."""
        if owner := symbol.owner_elsewhere:
            found = self.evaluate(symbol.file, TOP, owner.removesuffix(".prototype"))
            if found and isinstance(found.thing, Symbol):
                return found.thing
            return Bag(symbol.file, owner) if symbol.is_member else None
        return symbol.parent if symbol.is_member else None

    def _memoised(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Memoises `work`. This also ends cycles: while an answer is being worked out, it is unknown."""
        if key not in self._known and key not in self._resolving and len(self._resolving) < MAX_DEPTH:
            self._resolving.add(key)
            try:
                self._known[key] = work()
            finally:
                self._resolving.remove(key)
        return self._known.get(key)

    def _returned(self, function: Symbol, position: int) -> Found:
        file, definition = function.file, function.definition
        declared = preferred(
            self.evaluate(file, function.scope, result, use="type") for result in definition.results[position:][:1]
        )
        if position or is_inside(declared):
            return declared
        seen = agreed([self.evaluate(file, function.scope, chain) for chain in definition.returns])
        return preferred([declared, unsure(seen) if definition.results else seen])

    def _name(self, file: File, scope: int, name: str, line: int, use: Use) -> Found:
        language = file.language
        if name in ("?", "literal"):
            return None if name == "?" else OUTSIDE
        if name in language.self_names or name in language.super_names:
            return self._self(file, scope, inherited_only=name in language.super_names)
        for around in file.around(scope):
            is_class = around.definition.kind == "class"
            if is_class and language.implicit_self:
                if found := self.member(Instance(around), name, use):
                    return found
            elif not is_class or around.scope == scope:
                entries = visible(file, around.scope, name, line, use)
                if language.block_scoped:
                    # In `cart := cart.New()`, the right side is the outer one.
                    entries = [entry for entry in entries if (file, entry) not in self._resolving]
                if entries or (around.takes(name) and is_variable(file, use)):
                    return self._local(around, name, entries, line)
            if around.definition.kind != "scope":
                line = 0
        own = self._self(file, scope) if language.implicit_self else None
        found = own and self.member(own.thing, name, use)
        return found if is_inside(found) else self._top_level(file, name, line) or self._unbound(file, name)

    def _with_dotted_name(self, file: File, scope: int, parts: list[str], line: int) -> list[str]:
        """Joins the first parts of a chain, if together they are a name that is known."""
        for length in range(len(parts), 1, -1):
            name = ".".join(parts[:length])
            if not re.search(r"[(?]", name) and self._name(file, scope, name, line, "value") != OUTSIDE:
                return [name, *parts[length:]]
        return parts

    def _local(self, function: Symbol, name: str, entries: list[Entry], line: int) -> Found:
        file = function.file
        found = self._among(file, entries, line)
        declared = any(isinstance(entry, Binding) and entry.declared for entry in entries)
        if not function.takes(name) or (found and declared):
            return found or (Meaning(Bag(file, name), sure=False) if name in file.owners else None)
        # What the caller passed may still be there.
        fixture = fixture_for(self._index, function, name)
        assigned = not line or any(line_of(entry) < line for entry in entries)
        return unsure(found if found and assigned else fixture and self.result(fixture))

    def _qualified(self, file: File, namespace: str, steps: list[str]) -> tuple[Meaning, list[str]] | None:
        """What a chain that starts with a namespace names in it, and the steps that remain."""
        for position, step in enumerate(steps):
            if not step.isidentifier():
                break
            if found := declared_in(self._index, namespace, step, file):
                return Meaning(found), steps[position + 1 :]
            namespace += f".{step}"
        return None

    def _unbound(self, file: File, name: str) -> Found:
        if (TOP, name) in file.names:
            return None
        shared = file.language.shares == "everything" and not file.language.full_names
        return self._anywhere(file, name) if shared else OUTSIDE

    def _self(self, file: File, scope: int, *, inherited_only: bool = False) -> Found:
        for around in file.around(scope):
            if around.marked(file.language.rebinders):
                break
            holder = around if around.definition.kind == "class" else self.holder(around)
            if holder:
                return Meaning(Instance(holder, inherited_only) if isinstance(holder, Symbol) else holder)
        return None

    def _in_scope(self, file: File, scope: int, name: str, line: int = 0) -> Found:
        return self._among(file, file.names.get((scope, name), []), line)

    def _among(self, file: File, entries: list[Entry], line: int = 0) -> Found:
        ranked = [entry for entry in in_force(file, entries, line) if (file, entry) not in self._resolving]
        meanings = [self._memoised((file, entry), partial(self._entry, file, entry)) for entry in ranked]
        if line and meanings and isinstance(ranked[0], Binding) and not is_inside(meanings[0]):
            return meanings[0] if len(set(meanings)) == 1 or file.language.block_scoped else None
        return agreed(meanings)

    def _entry(self, file: File, entry: Entry) -> Found:
        if isinstance(entry, Symbol):
            return Meaning(entry)
        if isinstance(entry, Import):
            return self.imported(file, entry)
        if entry.declared:
            return self.evaluate(file, entry.scope, entry.chain, use="type")
        return self.evaluate(file, entry.scope, entry.chain, entry.line)

    def _top_level(self, file: File, name: str, line: int = 0) -> Found:
        if (TOP, name) in file.names:
            found = self._in_scope(file, TOP, name, line)
            return Meaning(Bag(file, name)) if name in file.owners and not is_inside(found) else found
        return self._memoised((file, name), lambda: preferred(self._shared(file, name)))

    def _shared(self, file: File, name: str) -> Iterator[Found]:
        if file.language.shares == "everything" and (seen := seen_from(self._index, file, name)):
            yield Meaning(seen)
        if file.language.shares == "folder":
            yield self._in_package(self.modules(file).beside(file.path), name)
        for entry in file.names.get((TOP, "*"), ()):
            if isinstance(entry, Import) and (module := self.modules(file).find(entry.module, file)):
                yield self.member(module, name)

    def _in_package(self, paths: Sequence[str], name: str) -> Found:
        """What a name means in a package. Two files may define one name, as for two operating systems."""
        files = [self._index.file(path) for path in paths if self._is_class_file(path, name)] or map(
            self._index.file, paths
        )
        defining = sorted((file for file in files if file.defines(name)), key=lambda file: file.holds_tests)
        return agreed([self._in_scope(file, TOP, name) for file in defining])

    def _is_class_file(self, path: str, name: str) -> bool:
        return self._index.paths[path].class_files and basename(path).partition(".")[0] == name

    def _anywhere(self, file: File, name: str) -> Found:
        """Looks a name up in all files.

        Where all files share their names, a name that only one of them defines is likely that one.
        """
        found = [symbol for symbol in self._index.defining(name, near=file.path) if not symbol.is_member]
        found = [symbol for symbol in found if not symbol.marked(symbol.file.language.private_decorators)]
        if not found:
            return OUTSIDE
        return Meaning(found[0], sure=False) if len({symbol.file for symbol in found}) == 1 else None

    def _of_module(self, module: Module, name: str) -> Found:
        if len(module.paths) > 1 and self._index.paths[module.paths[0]].shares != "nothing":
            found = self._in_package(module.paths, name)
        elif name == "default" and module.paths and self._is_class_file(module.paths[0], basename(module.stem)):
            found = self._in_package(module.paths, basename(module.stem))
        else:
            found = preferred(self._top_level(self._index.file(path), name) for path in module.paths)
        if is_inside(found):
            return found
        for modules in self._modules.values():
            if inner := modules.at(join(module.stem, name)):
                return Meaning(inner)
        default = self.member(module, "default") if name != "default" else None
        return self.member(default.thing, name) if default else found

    def _of_class(self, instance: Instance, name: str, use: Use) -> Found:
        ancestry = self.ancestry(instance.of)
        for ancestor in filter(None, ancestry[instance.inherited_only :]):
            file = ancestor.file
            entries = visible(file, ancestor.scope, name, 0, use)
            assigned = file.attributes.get((ancestor.scope, name), []) if is_variable(file, use) else []
            if entries or assigned:
                return self._as_attribute(self._among(file, entries) or self._among(file, [*assigned]))
            if found := next(self.members_outside_class(ancestor, name), None):
                return Meaning(found)
            if ancestor != instance.of and ancestor.name == name and file.language.structural:
                return Meaning(Instance(ancestor))  # An embedded struct is also a field.
        return OUTSIDE if None in ancestry and instance.inherited_only else None

    def members_outside_class(self, symbol: Symbol, name: str) -> Iterator[Symbol]:
        file = symbol.file
        yield from file.owned.get((symbol.name, name), ())
        yield from file.owned.get((f"{symbol.name}.prototype", name), ())
        if file.language.shares == "folder":
            for path in self.modules(file).beside(file.path):
                yield from self._index.file(path).owned.get((symbol.name, name), ())
        elif file.language.shares == "everything" and not file.language.full_names:
            for member in self._index.defining(name, near=file.path):
                if member.qualified.split(".")[-2:-1] == [symbol.name]:
                    yield member

    def _as_attribute(self, found: Found) -> Found:
        if (
            found
            and isinstance(method := found.thing, Symbol)
            and method.marked(method.file.language.property_decorators)
        ):
            return self.result(method)
        return found
