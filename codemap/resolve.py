"""What a chain means where it stands: follows scopes, imports, inheritance, types, return values and fixtures."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import islice
from posixpath import basename, join

from codemap.annotations import FUNCTION, LIST, MAP, Type, parse
from codemap.facts import LITERAL, TOP, Binding, Import
from codemap.fixtures import fixture_for
from codemap.full_names import FullNames
from codemap.index import Index
from codemap.inference import SELF, Types
from codemap.language import Language
from codemap.meaning import (
    FOREIGN,
    OUTSIDE,
    Bag,
    Either,
    Found,
    Instance,
    Meaning,
    Outside,
    Shape,
    Variable,
    agreed,
    concrete,
    either,
    filled,
    inexact,
    is_inside,
    preferred,
    unsure,
)
from codemap.modules import Module, Modules
from codemap.namespaces import declared_in, seen_from
from codemap.scopes import Use, in_force, is_variable, suited, visible
from codemap.symbols import Entry, File, Symbol, line_of

MAX_DEPTH = 40
_UNNAMED = ("default", "<anonymous>")
EXPECTED, RESULT = "[type]", "[result]"
"""Names for the type that a function's place in the code demands of it, and for the result of the function around."""


class Resolver:
    def __init__(self, index: Index) -> None:
        self._index, self._full_names = index, FullNames(index)
        self._modules: dict[str, Modules] = {}
        self._known: dict[Hashable, Found] = {}
        self._ancestry: dict[Symbol, list[Symbol | None]] = {}
        self._resolving: set[Hashable] = set()
        self._types, self._depth = Types(self), 0

    def modules(self, file: File) -> Modules:
        if file.language.name not in self._modules:
            self._modules[file.language.name] = Modules(self._index, file.language)
        return self._modules[file.language.name]

    def evaluate(self, file: File, scope: int, chain: str, line: int = 0, use: Use = "value") -> Found:
        """What a chain means in a scope. With a `line`, a variable means what was last put into it above that line."""
        return concrete(self.trace(file, scope, chain, line, use))

    def trace(self, file: File, scope: int, chain: str, line: int = 0, use: Use = "value") -> Found:
        """As `evaluate`, but a value whose type is a type parameter stays one, so that a caller can fill it in."""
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
            if step == "?":
                return None
            if found and language.full_names and isinstance(found.thing, Module) and found.thing.paths:
                return self.trace(self._index.file(found.thing.paths[0]), TOP, ".".join(steps[position:]))
            following = found and self.follow(found, step, used)
            if step == "()" and found == OUTSIDE and _makes_instance(language, [first, *steps][position]):
                following = FOREIGN
            if found and not is_inside(following):
                following = self._types.of_any(file, found, step) or following
            wrapped = step in language.wrapper_methods and found and isinstance(found.thing, Instance)
            found = unsure(following) if wrapped else following
        return found

    def follow(self, start: Meaning, step: str, use: Use = "value") -> Found:
        """Takes one step of a chain: a member, a call, or a step in square brackets."""
        if (found := concrete(start)) is None or self._depth > MAX_DEPTH:
            return None
        self._depth += 1
        try:
            following = self._step(found, step, use)
        finally:
            self._depth -= 1
        if isinstance(found.thing, Instance) and following and not isinstance(following.thing, Instance):
            following = filled(following, (*found.given, (SELF, found._replace(thing=Instance(found.thing.of)))))
        elif found.given:
            following = filled(following, found.given)
        return following if found.sure else unsure(inexact(following) if step == "()" else following)

    def _step(self, found: Meaning, step: str, use: Use) -> Found:
        if isinstance(found.thing, Either):
            return either(self.follow(option, step, use) for option in found.thing.options)
        if step[0] == "(":
            return self.result(found.thing, int(step[1:-1] or 0))
        return self._types.part(found, step) if step[0] == "[" else self.member(found.thing, step, use)

    def member(self, thing: object, name: str, use: Use = "value") -> Found:
        match thing:
            case Module():
                use = use if use == "type" else "value"
                return self.memoised((thing, name, use), partial(self._of_module, thing, name, use))
            case Shape():
                return self._types.member(thing, name)
            case Symbol() if spaces := _namespaces(thing, name):
                return self._in_scope(thing.file, spaces[0].scope, name, use=use)
            case Instance():
                return self.memoised((thing, name, use), partial(self._of_class, thing, name, use))
            case Symbol() if name in thing.file.language.factories and thing.definition.kind == "class":
                return Meaning(thing)
            case Symbol() if thing.definition.kind == "class":
                return self.member(Instance(thing), name, use)
            case Symbol():
                return next(map(Meaning, self.members_outside_class(thing, name)), None)
            case Bag(file, owner):
                if found := file.owned.get((owner, name)):
                    return Meaning(found[0], sure=len(found) == 1 and owner != "?")
                spread = (self._entry(file, entry) for entry in reversed(file.names.get((TOP, f"{owner}.*"), ())))
                copied = (self.follow(source, name) for source in spread if source)
                return self._in_scope(file, TOP, f"{owner}.{name}") or next(filter(is_inside, copied), None)
        return OUTSIDE if thing is Outside.OUTSIDE else None

    def result(self, thing: object, position: int = 0) -> Found:
        """What calling it gives."""
        if isinstance(thing, Module):
            default = self.member(thing, "default")
            return self.result(default.thing) if default and isinstance(default.thing, Symbol) else None
        if isinstance(thing, Shape | Instance):
            return self.memoised((thing, position), partial(self._types.result, thing, position))
        if not isinstance(thing, Symbol):
            return None
        if thing.definition.kind == "class":
            return Meaning(Instance(thing), exact=True)
        return self.memoised((thing, position), partial(self._returned, thing, position))

    def imported(self, file: File, entry: Import, use: Use = "value") -> Found:
        if file.language.full_names and "/" not in entry.module:
            return self._full_names.imported(file, entry)
        named = file.language.shares == "everything" and entry.member
        if named and (declared := declared_in(self._index, entry.module, entry.member, file)):
            return Meaning(declared)
        module = self.modules(file).find(entry.module, file)
        if module is not None:
            return self._member_of(module, entry.member, use)
        if self.modules(file).is_lost(entry.module, file):
            guess = self.modules(file).guess(entry.module, file)
            found = self._member_of(guess, entry.member, use) if guess else self._anywhere(file, entry.member)
            return unsure(found) if is_inside(found) else None
        if entry.member and (class_ := self._class_imported(file, entry)):
            return self.member(class_, entry.member, use)
        outer, _, inner = entry.module.rpartition(".")
        if file.language.class_files and outer and inner[:1].isupper():
            found = self.imported(file, entry._replace(module=outer, member=inner))
            return self.member(found.thing, entry.member) if found and entry.member else found
        return self._anywhere(file, entry.member or entry.name) if file.language.shares == "everything" else OUTSIDE

    def _member_of(self, module: Module, name: str, use: Use) -> Found:
        found = self.member(module, name, use) if name else None
        return found or (Meaning(module) if name in ("", "default") else None)

    def ancestry(self, symbol: Symbol) -> list[Symbol | None]:
        """A class, then its bases in the order that they are searched. None stands for one that is not in the map."""
        if symbol not in self._ancestry:
            self._ancestry[symbol] = [symbol]
            lineage: list[Symbol | None] = [symbol]
            for base, _ in self._bases(symbol, symbol.definition.line):
                lineage += self.ancestry(base) if base and base != symbol else [None]
            for block in symbol.file.symbols:
                if block.definition.kind == "scope" and block.definition.owner == symbol.name:
                    lineage += (trait for trait, _ in self._bases(block) if trait)
            # A base that two others share comes after both.
            self._ancestry[symbol] = [
                symbol,
                *reversed(dict.fromkeys(ancestor for ancestor in reversed(lineage) if ancestor != symbol)),
            ]
        return self._ancestry[symbol]

    def descendants(self, class_: Symbol) -> list[tuple[Symbol, int]]:
        """The classes that inherit from a class, each with how many steps away it is."""
        found, seen = [(class_, 0)], {class_}
        for base, depth in found:
            files = self._index.mentioning(base.name, base.file.path)
            for candidate in (symbol for file in files for symbol in file.symbols if symbol.definition.kind == "class"):
                if candidate not in seen and base in self.ancestry(candidate):
                    seen.add(candidate)
                    found.append((candidate, depth + 1))
        return found[1:]

    def has(self, class_: Symbol, name: str) -> bool:
        """Whether a class may have a member, whatever its type. It may if one of its bases is not in the map."""
        return any(
            ancestor is None or self._declares(ancestor, name) or any(self.members_outside_class(ancestor, name))
            for ancestor in self.ancestry(class_)
        )

    def _declares(self, class_: Symbol, name: str) -> bool:
        return (class_.scope, name) in class_.file.names or (class_.scope, name) in class_.file.attributes

    def inherited(self, class_: Symbol, ancestor: Symbol) -> tuple[tuple[str, Found], ...]:
        """What a class gives to the type parameters of one of its ancestors."""
        for base, written in self._bases(class_, class_.definition.line) if class_ != ancestor else ():
            if base and ancestor in self.ancestry(base) and class_ not in self.ancestry(base):
                given = self._types.given_by(base, written, class_.file, class_.scope)
                further = self.inherited(base, ancestor)
                return given if base == ancestor else tuple((name, filled(value, given)) for name, value in further)
        return ()

    def _bases(self, symbol: Symbol, line: int = 0) -> Iterator[tuple[Symbol | None, Type]]:
        """Each base that has a name, and how it is written. None stands for one that is not in the map."""
        file = symbol.file
        for written in (parse(base, file.language.lookup_types) for base in symbol.definition.bases):
            if written.name not in (LIST, MAP, FUNCTION):
                use: Use = "type" if file.language.lookup_types else "value"
                found = self.evaluate(file, symbol.definition.scope, written.name, line, use)
                thing = found and (found.thing.of if isinstance(found.thing, Instance) else found.thing)
                yield thing if isinstance(thing, Symbol) else None, written

    def holder(self, symbol: Symbol) -> Symbol | Bag | None:
        """The class that a member belongs to."""
        if owner := symbol.owner_elsewhere:
            found = self.evaluate(symbol.file, TOP, owner.removesuffix(".prototype"))
            if found and isinstance(found.thing, Symbol):
                return found.thing
            return Bag(symbol.file, owner) if symbol.is_member else None
        return symbol.parent if symbol.is_member else None

    def memoised(self, key: Hashable, work: Callable[[], Found]) -> Found:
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
        if definition.returns and set(definition.returns) <= set(file.language.self_names[:1]) and not position:
            return self._types.own(file, function.scope)
        if is_inside(declared := self._declared_result(function, position)) or position:
            return declared
        seen = either(self.trace(file, function.scope, chain) for chain in definition.returns)
        return preferred([declared, unsure(seen) if definition.results else seen])

    def _declared_result(self, function: Symbol, position: int) -> Found:
        return either(
            self._types.annotated(function.file, signature.scope, result)
            for signature in function.signatures
            for result in signature.definition.results[position:][:1]
        )

    def _name(self, file: File, scope: int, name: str, line: int, use: Use) -> Found:
        language = file.language
        if name in ("?", LITERAL):
            return None if name == "?" else OUTSIDE
        if name in file.stand_ins:
            return either(self._meaning(file, entry) for entry in file.stand_ins[name])
        if name == RESULT:
            return either(self._declared_result(around, 0) for around in islice(file.around(scope), 1))
        if name in language.self_names or name in language.super_names:
            return self.own_instance(file, scope, inherited_only=name in language.super_names)
        for around in file.around(scope):
            is_class = around.definition.kind == "class"
            if is_class and language.implicit_self:
                if found := self.member(Instance(around), name, use):
                    return found
                if use == "value" and any(
                    self._declares(class_, name) for class_ in filter(None, self.ancestry(around))
                ):
                    return None
            elif not is_class or around.scope == scope or name in file.generics.get(around.scope, ()):
                entries = suited(visible(file, around.scope, name, line, use), use)
                if language.block_scoped:
                    # In `cart := cart.New()`, the right side is the outer one.
                    entries = [entry for entry in entries if (file, entry) not in self._resolving]
                if entries or (around.takes(name) and is_variable(file, use)):
                    return self._local(around, name, entries, line, use)
            if around.definition.kind not in ("scope", "test"):
                line = 0
        own = self.own_instance(file, scope) if language.implicit_self else None
        found = own and self.member(own.thing, name, use)
        return found if is_inside(found) else self._top_level(file, name, line, use) or self._unbound(file, name)

    def _with_dotted_name(self, file: File, scope: int, parts: list[str], line: int) -> list[str]:
        """Joins the first parts of a chain, if together they are a name that is known."""
        for length in range(len(parts), 1, -1):
            name = ".".join(parts[:length])
            if not re.search(r"[(?]", name) and self._name(file, scope, name, line, "value") != OUTSIDE:
                return [name, *parts[length:]]
        return parts

    def _local(self, function: Symbol, name: str, entries: list[Entry], line: int, use: Use) -> Found:
        file = function.file
        found = self._among(file, entries, line, use)
        declared = any(isinstance(entry, Binding) and entry.declared for entry in entries)
        if not function.takes(name) or (found and declared):
            return found or (Meaning(Bag(file, name), sure=False) if name in file.owners else None)
        # What the caller passed may still be there.
        assigned = not line or any(line_of(entry) < line for entry in entries)
        return (
            unsure(found)
            if found and assigned
            else self.memoised((function, name), partial(self._passed, function, name))
        )

    def _passed(self, function: Symbol, name: str) -> Found:
        """What a parameter with no annotation holds: a fixture's value, or what a callback is expected to take."""
        if fixture := fixture_for(self._index, function, name):
            value = self.result(fixture)
            yielded = value and isinstance(value.thing, Shape) and value.thing.form == "stream"
            return unsure(self.follow(value, "[]") if value and yielded else value)
        position = [parameter.name for parameter in function.definition.parameters].index(name)
        for entry in function.file.names.get((function.scope, EXPECTED), ()):
            if isinstance(entry, Binding):
                # The function's own parameters must not hide the names in the call that it is passed to.
                expected = self._entry(function.file, entry._replace(scope=function.definition.scope))
                return expected and self.follow(expected, f"[parameter {position}]")
        return None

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

    def own_instance(self, file: File, scope: int, *, inherited_only: bool = False) -> Found:
        """What `self` means in a scope."""
        language = file.language
        for around in file.around(scope):
            if language.closure_mark and around.definition.signature.endswith(language.closure_mark):
                continue
            if language.rebinders and (stated := self._in_scope(file, around.scope, language.self_names[0])):
                return concrete(stated)
            if around.marked(language.rebinders):
                break
            holder = around if around.definition.kind == "class" else self.holder(around)
            if holder:
                return Meaning(Instance(holder, inherited_only) if isinstance(holder, Symbol) else holder)
        return None

    def _in_scope(self, file: File, scope: int, name: str, line: int = 0, use: Use = "value") -> Found:
        return self._among(file, suited(file.names.get((scope, name), []), use), line, use)

    def _among(self, file: File, entries: list[Entry], line: int = 0, use: Use = "value") -> Found:
        ranked = [entry for entry in in_force(file, entries, line) if (file, entry) not in self._resolving]
        meanings = [self._meaning(file, entry, use) for entry in ranked]
        if line and meanings and isinstance(ranked[0], Binding) and not is_inside(meanings[0]):
            return (
                meanings[0]
                if not any(found != meanings[0] for found in meanings[1:]) or file.language.block_scoped
                else None
            )
        # A name that is imported on one branch, and defined or imported on another, may be either.
        return agreed(meanings) if any(isinstance(entry, Binding) for entry in ranked) else either(meanings)

    def _meaning(self, file: File, entry: Entry, use: Use = "value") -> Found:
        if isinstance(entry, Import) and use == "type":
            return self.memoised((file, entry, use), partial(self.imported, file, entry, use))
        return self.memoised((file, entry), partial(self._entry, file, entry))

    def _entry(self, file: File, entry: Entry) -> Found:
        if isinstance(entry, Symbol):
            return Meaning(entry)
        if isinstance(entry, Import):
            return self.imported(file, entry)
        if entry.kind == "value":
            is_parameter = entry.chain.endswith("TypeVar()")
            return (
                Meaning(Variable(entry.name, None))
                if is_parameter
                else self.trace(file, entry.scope, entry.chain, entry.line)
            )
        found = self._types.annotated(file, entry.scope, entry.chain)
        return Meaning(Variable(entry.name, concrete(found))) if entry.kind == "generic" else found

    def _top_level(self, file: File, name: str, line: int = 0, use: Use = "value") -> Found:
        if (TOP, name) in file.names:
            found = self._in_scope(file, TOP, name, line, use)
            is_bag = name in file.owners and not (found and isinstance(found.thing, Symbol | Instance | Module))
            return Meaning(Bag(file, name)) if is_bag else found
        use = use if use == "type" else "value"
        return self.memoised((file, name, use), lambda: preferred(self._shared(file, name, use)))

    def _shared(self, file: File, name: str, use: Use) -> Iterator[Found]:
        if file.language.shares == "everything" and (seen := seen_from(self._index, file, name)):
            yield Meaning(seen)
        if file.language.shares == "folder":
            yield self._in_package(self.modules(file).beside(file.path), name)
        for entry in file.names.get((TOP, "*"), ()):
            if isinstance(entry, Import) and (module := self.modules(file).find(entry.module, file)):
                yield self.member(module, name, use)
            elif isinstance(entry, Import) and (class_ := self._class_imported(file, entry)):
                yield self.member(class_, name, use)

    def _class_imported(self, file: File, entry: Import) -> Symbol | None:
        """The class whose members an import takes, as `using static` does."""
        outer, _, name = entry.module.rpartition(".")
        return declared_in(self._index, outer, name, file) if outer and file.language.shares == "everything" else None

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

    def _of_module(self, module: Module, name: str, use: Use) -> Found:
        if len(module.paths) > 1 and self._index.paths[module.paths[0]].shares != "nothing":
            found = self._in_package(module.paths, name)
        elif name == "default" and module.paths and self._is_class_file(module.paths[0], basename(module.stem)):
            found = self._in_package(module.paths, basename(module.stem))
        else:
            found = preferred(self._top_level(self._index.file(path), name, use=use) for path in module.paths)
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
                found = self._as_attribute(self._among(file, entries) or self._among(file, [*assigned]))
                return inexact(filled(found, self.inherited(instance.of, ancestor)))
            if member := next(self.members_outside_class(ancestor, name), None):
                return Meaning(member)
            if ancestor != instance.of and ancestor.name == name and file.language.structural:
                return Meaning(Instance(ancestor))  # An embedded struct is also a field.
        if instance.inherited_only:
            return OUTSIDE if None in ancestry else None
        return self._of_subclasses(instance.of, name) if use == "value" else None

    def _of_subclasses(self, class_: Symbol, name: str) -> Found:
        """An attribute that a class leaves to its subclasses. Only those in its own file are looked at."""
        classes = (other for other in class_.file.symbols if other.definition.bases and other != class_)
        below = (other for other in classes if self._declares(other, name) and class_ in self.ancestry(other))
        return unsure(either(self.member(Instance(other), name) for other in below))

    def members_outside_class(self, symbol: Symbol, name: str) -> Iterator[Symbol]:
        file = symbol.file
        yield from file.owned.get((symbol.name, name), ())
        yield from file.owned.get((f"{symbol.name}.prototype", name), ())
        if file.language.shares == "folder":
            for path in self.modules(file).beside(file.path):
                yield from self._index.file(path).owned.get((symbol.name, name), ())
        elif file.language.shares == "everything" and not file.language.full_names and symbol.name not in _UNNAMED:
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


def _namespaces(symbol: Symbol, name: str) -> list[Symbol]:
    """The namespaces of a symbol's name that have this member. A class or a function may be one too."""
    file = symbol.file
    entries = (
        entry for entry in file.names.get((symbol.definition.scope, symbol.name), ()) if isinstance(entry, Symbol)
    )
    return [entry for entry in entries if entry.definition.kind == "namespace" and (entry.scope, name) in file.names]


def _makes_instance(language: Language, name: str) -> bool:
    """Whether a name from outside looks like that of a class."""
    return name[0].isupper() or any(name in names for names in language.containers.values())
