"""What a bare name means in a scope: a variable, a parameter, a definition or an import."""

import re
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from codemap.facts import LITERAL, NARROWED, NOTHING, TOP, Binding
from codemap.index import Index
from codemap.resolution.fixtures import fixture_for
from codemap.resolution.modules import Module
from codemap.resolution.resolved import (
    OUTSIDE,
    Found,
    Instance,
    PlainObject,
    Resolved,
    Shape,
    TypeVariable,
    agreed,
    concrete,
    either,
    is_inside,
    unsure,
)
from codemap.resolution.scopes import Use, in_block, in_force, is_variable, suited, visible
from codemap.symbols import File, NameEntry, Symbol, line_of

if TYPE_CHECKING:
    from codemap.resolution.resolver import Resolver

MAX_ENTRIES = 30
"""How many of a name's assignments are looked into. The rest count as unknown."""
EXPECTED, RESULT = "[type]", "[result]"
"""Names for the type that a function's place in the code demands of it, and for the result of the function around."""


class Names:
    def __init__(self, index: Index, resolver: "Resolver") -> None:
        self._index, self._resolver, self._memo = index, resolver, resolver.memo

    def named(self, file: File, scope: int, name: str, line: int, use: Use) -> Found:
        """What the first name of a chain resolves to."""
        language = file.language
        if name in language.self_names or name in language.super_names:
            return self.own_instance(file, scope, inherited_only=name in language.super_names)
        if name in ("?", LITERAL):
            return None if name == "?" else OUTSIDE
        if name in file.stand_ins:
            return either(self.of_entry(file, entry) for entry in file.stand_ins[name])
        if name == RESULT:
            return either(self._resolver.types.declared_result(around) for around in islice(file.around(scope), 1))
        return self._in_scopes(file, scope, name, line, use)

    def with_dotted_name(self, file: File, scope: int, parts: list[str], line: int) -> list[str]:
        """Joins the first parts of a chain, if together they are a name that is known."""
        for length in range(len(parts), 1, -1):
            name = ".".join(parts[:length])
            if not re.search(r"[(?]", name) and self.named(file, scope, name, line, "value") != OUTSIDE:
                return [name, *parts[length:]]
        return parts

    def own_instance(self, file: File, scope: int, *, inherited_only: bool = False) -> Found:
        """What `self` means in a scope."""
        language = file.language
        for around in file.around(scope):
            if language.closure_mark and around.definition.signature.endswith(language.closure_mark):
                continue
            if language.rebinders and (stated := self.in_scope(file, around.scope, language.self_names[0])):
                return concrete(stated)
            if language.rebinders and around.marked(language.rebinders):
                break
            holder = around if around.definition.kind == "class" else self._resolver.holder(around)
            if holder:
                return Resolved(Instance(holder, inherited_only) if isinstance(holder, Symbol) else holder)
        return None

    def top_level(self, file: File, name: str, line: int = 0, use: Use = "value") -> Found:
        if (TOP, name) in file.names:
            found = self.in_scope(file, TOP, name, line, use)
            is_plain_object = name in file.owners and not (
                found and isinstance(found.entity, Symbol | Instance | Module)
            )
            return Resolved(PlainObject(file, name)) if is_plain_object else found
        use = use if use == "type" else "value"
        return self._memo.get((file, name, use), partial(self._resolver.imports.shared, file, name, use))

    def in_scope(self, file: File, scope: int, name: str, line: int = 0, use: Use = "value") -> Found:
        return self.among(file, suited(file.names.get((scope, name), []), use), line, use)

    def among(self, file: File, entries: list[NameEntry], line: int = 0, use: Use = "value") -> Found:
        """What a name means that has these entries."""
        ranked = [entry for entry in in_force(file, entries, line) if (file, entry) not in self._memo.in_progress]
        values = [self.of_entry(file, entry, use) for entry in ranked[:MAX_ENTRIES]]
        values += [None] * (len(ranked) > MAX_ENTRIES)
        if line and values and isinstance(ranked[0], Binding) and not is_inside(latest := values[0]):
            return latest if file.language.block_scoped or all(found == latest for found in values) else None
        # A name that is imported on one branch, and defined or imported on another, may be either.
        return agreed(values) if any(isinstance(entry, Binding) for entry in ranked) else either(values)

    def of_entry(self, file: File, entry: NameEntry, use: Use = "value") -> Found:
        """What one definition, binding or import of a name resolves to."""
        if isinstance(entry, Symbol):
            return Resolved(entry)
        if isinstance(entry, Binding):
            return self._memo.get((file, entry), partial(self._bound, file, entry))
        key = (file, entry, use) if use == "type" else (file, entry)
        return self._memo.get(key, partial(self._resolver.imported, file, entry, use if use == "type" else "value"))

    def _in_scopes(self, file: File, scope: int, name: str, line: int, use: Use) -> Found:
        """Looks a name up from the innermost scope outwards."""
        language, resolver, place = file.language, self._resolver, line
        for around in file.around(scope):
            is_class = around.definition.kind == "class"
            if is_class and language.implicit_self:
                found = resolver.member(Instance(around), name, use)
                if found or (use == "value" and resolver.classes.declares(around, name)):
                    return found
            elif not is_class or around.scope == scope or name in file.generics.get(around.scope, ()):
                entries = suited(in_block(visible(file, around.scope, name, line, use), place), use)
                if is_class and line:
                    # A class's body runs from the top, so a decorator does not mean the method that it marks.
                    entries = [entry for entry in entries if line_of(entry) <= line]
                if language.block_scoped:
                    # In `cart := cart.New()`, the right side is the outer one.
                    entries = [entry for entry in entries if (file, entry) not in self._memo.in_progress]
                if entries or (around.takes(name) and is_variable(file, use)):
                    return self._narrowed(self._local(around, name, entries, line, use), around, name, place)
            # A function may run after any of the assignments around it, but sees only the blocks that hold it.
            line, place = line if around.definition.kind == "scope" else 0, place or around.definition.line
        own = self.own_instance(file, scope) if language.implicit_self else None
        if is_inside(found := own and resolver.member(own.entity, name, use)):
            return found
        if (found := self.top_level(file, name, line, use)) or (TOP, name) in file.names:
            return found
        return (
            resolver.imports.anywhere(file, name)
            if language.shares == "everything" and not language.full_names
            else OUTSIDE
        )

    def _local(self, function: Symbol, name: str, entries: list[NameEntry], line: int, use: Use) -> Found:
        file = function.file
        found = self.among(file, entries, line, use)
        bindings = [entry for entry in entries if isinstance(entry, Binding)]
        declared = any(binding.declared for binding in bindings)
        if declared and file.language.types_are_hints and any(_overwrites(binding, line) for binding in bindings):
            found = unsure(found)
        if not function.takes(name) or (found and declared) or any(binding.block for binding in bindings):
            return found or (Resolved(PlainObject(file, name), sure=False) if name in file.owners else None)
        # What the caller passed may still be there.
        if found and (not line or any(line_of(entry) < line for entry in entries)):
            return unsure(found)
        return self._memo.get((function, name), partial(self._passed, function, name))

    def _narrowed(self, found: Found, function: Symbol, name: str, line: int) -> Found:
        """What a variable holds, given the types that it has been tested for."""
        file = function.file
        tests = [
            entry for entry in file.names.get((function.scope, f"{NARROWED}.{name}"), ()) if line_of(entry) <= line
        ]
        passed = [test for test in in_block(tests, line) if isinstance(test, Binding) and test.block]
        if passed and is_inside(narrowed := self.of_entry(file, passed[-1])):
            return unsure(narrowed)
        others = [test for test in tests if isinstance(test, Binding) and not test.block]
        return (
            unsure(either([found, *(self.of_entry(file, test) for test in others)]))
            if others and is_inside(found)
            else found
        )

    def _passed(self, function: Symbol, name: str) -> Found:
        """What a parameter with no annotation holds: a fixture's value, or what a callback is expected to take."""
        resolver = self._resolver
        if fixture := fixture_for(self._index, function, name):
            value = resolver.result(fixture)
            yields = value and isinstance(value.entity, Shape) and value.entity.form == "stream"
            return unsure(resolver.follow(value, "[]") if value and yields else value)
        position = [parameter.name for parameter in function.definition.parameters].index(name)
        for entry in function.file.names.get((function.scope, EXPECTED), ()):
            if isinstance(entry, Binding):
                # The function's own parameters must not hide the names in the call that it is passed to.
                expected = self._bound(function.file, entry._replace(scope=function.definition.scope))
                return expected and resolver.follow(expected, f"[parameter {position}]")
        return None

    def _bound(self, file: File, binding: Binding) -> Found:
        if binding.kind != "value":
            found = self._resolver.types.annotated(file, binding.scope, binding.chain)
            return Resolved(TypeVariable(binding.name, concrete(found))) if binding.kind == "generic" else found
        if binding.chain.endswith("TypeVar()"):
            return Resolved(TypeVariable(binding.name, None))
        return self._resolver.trace(file, binding.scope, binding.chain, binding.line)


def _overwrites(binding: Binding, line: int) -> bool:
    return binding.kind == "value" and binding.chain not in NOTHING and (not line or binding.line <= line)
