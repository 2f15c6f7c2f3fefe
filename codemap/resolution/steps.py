"""The steps that take a value apart, the members of containers, and what a callback is expected to take.

| Step | Gives |
|---|---|
| `[]`, `[0]` | An element, or that part of a tuple |
| `[:]` | A slice |
| `[each]`, `[key]` | What a loop over it yields; its keys |
| `[with]` | What a `with` statement or a fixture hands on |
| `[guarded]` | What the result of a type guard says of its argument |
| `[parameter 0]` | What is expected as that argument of a call to it |

A language's `members` may add others, such as `[list]` for a list of it.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from codemap.facts import Binding
from codemap.language import Language
from codemap.parsing import annotations
from codemap.parsing.annotations import LIST, REST, TUPLE, Type
from codemap.resolution.inference import DESCRIBED, FORMS
from codemap.resolution.resolved import (
    ELEMENT,
    KEY,
    OUTSIDE_TYPE,
    Found,
    Instance,
    Resolved,
    Shape,
    concrete,
    either,
    filled,
    is_inside,
    unsure,
)
from codemap.symbols import File, Symbol

if TYPE_CHECKING:
    from codemap.resolution.resolver import Resolver

_KEYED = ("map", "table")
_PARAMETER = re.compile(r"\[parameter (\d+)\]")


class Steps:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver, self._types = resolver, resolver.types

    def part(self, found: Resolved, step: str) -> Found:
        """Takes a step in square brackets."""
        entity = found.entity
        if parameter := _PARAMETER.fullmatch(step):
            return either(self._expected(found, int(parameter[1])))
        if step == "[guarded]":
            return (
                self._within(entity, entity.parts[0]) if isinstance(entity, Shape) and entity.form == "guard" else None
            )
        if step == "[:]" and isinstance(entity, Shape) and entity.form == "tuple":
            return self._described("V[]", entity.file, None, self.member(entity, "[]"))
        if step == "[:]":
            return found
        if isinstance(entity, Shape):
            return self.member(entity, step)
        if isinstance(entity, Instance):
            return self._of_instance(found, entity.of, step)
        if isinstance(entity, Symbol):
            return found if step == "[]" else None  # `Cart[int]` is still the class.
        return found if found == OUTSIDE_TYPE and step == "[with]" else None

    def member(self, shape: Shape, name: str) -> Found:
        """A member of a container or a record, or one of the steps."""
        form, parts = shape.form, shape.parts
        if form == "record":
            fields = [field.arguments[1] for field in parts if field.arguments[0].name == name]
            fields = fields or [field.arguments[1] for field in parts if field.arguments[0].name == LIST]
            return either(self._within(shape, field) for field in fields)
        if form == "tuple" and name[1:-1].isdigit() and int(name[1:-1]) < len(parts) and Type(REST) not in parts:
            return self._within(shape, parts[int(name[1:-1])])
        if form in ("function", "guard") or not parts:
            return OUTSIDE_TYPE
        key = self._within(shape, parts[0]) if form in _KEYED else None
        elements = [part for part in parts if part.name != REST] if form == "tuple" else parts[form in _KEYED :][:1]
        value = either(self._within(shape, element) for element in elements)
        members = _members(shape.file.language, form if form in (*_KEYED, "stream") else "list")
        if name in members:
            return self._described(members[name], shape.file, key, value)
        if name.startswith("["):
            return key if name == "[key]" else None if name == "[with]" else value
        return value if form == "table" and shape.file.language.lookup_types else OUTSIDE_TYPE

    def of_any(self, file: File, found: Found, name: str) -> Found:
        """A member that the language gives to any value, as `then` is to what a promise holds."""
        written = _members(file.language, "any").get(name)
        return self._described(written, file, None, found) if written else None

    def _described(self, written: str, file: File, key: Found, value: Found) -> Found:
        """A value of a type from the language's `members`."""
        given = {KEY: key, ELEMENT: value}
        if (type_ := annotations.parse(written, True)).name in given:
            return given[type_.name]
        form = FORMS.get(type_.name, type_.name)
        return Resolved(Shape(form, type_.arguments, file, DESCRIBED), given=tuple(given.items()))

    def result(self, entity: Shape | Instance, position: int) -> Found:
        """What calling a function's value, or an instance, gives."""
        if isinstance(entity, Instance):
            return either(self._resolver.follow(called, "()") for called in self._callables(entity.of))
        if entity.form == "record":
            called = self.member(entity, "()")
            return called and self._resolver.follow(called, "()")
        if entity.form != "function" or len(entity.parts) != 2:
            return None
        result = entity.parts[1]
        several = result.name == TUPLE and entity.file.language.structural
        return self._within(entity, (*result.arguments[position:], annotations.UNKNOWN)[0] if several else result)

    def _within(self, shape: Shape, type_: Type) -> Found:
        return self._types.value(shape.file, shape.scope, type_)

    def _of_instance(self, found: Resolved, class_: Symbol, step: str) -> Found:
        language = class_.file.language
        name = language.special_methods.get("[]" if step[1:-1].isdigit() else step)
        if name and is_inside(method := self._resolver.follow(found, name)):
            result = method and self._resolver.follow(method, "()")
            if step == "[each]" and result and isinstance(result.entity, Shape):
                return self._resolver.follow(result, step)
            if is_inside(concrete(result)) and step != "[each]":
                return result
        if step == "[with]":
            return found
        return either(self._resolver.follow(shape, step) for shape in self._underlying(class_))

    def _underlying(self, class_: Symbol) -> Iterator[Resolved]:
        """The containers and function types among a class's bases."""
        for ancestor in filter(None, self._resolver.ancestry(class_)):
            for base in ancestor.definition.generic_bases:
                found = self._types.annotated(ancestor.file, ancestor.scope, base)
                if found and isinstance(found.entity, Shape):
                    yield found

    def _callables(self, class_: Symbol) -> Iterator[Resolved]:
        """What runs when an instance is called."""
        yield from self._underlying(class_)
        for ancestor in filter(None, self._resolver.ancestry(class_)):
            name = ancestor.file.language.special_methods.get("()")
            for symbol in ancestor.file.children.get(ancestor.scope, ()):
                if symbol.name == name:
                    yield Resolved(symbol, given=self._resolver.classes.inherited(class_, ancestor))

    def _expected(self, called: Resolved, position: int) -> Iterator[Found]:
        """The type of a parameter, in each of the signatures of what is called."""
        match called.entity:
            case Symbol() as class_ if class_.definition.kind == "class":
                made = (self._resolver.member(class_, name) for name in class_.file.language.constructors)
                yield from (self.part(found, f"[parameter {position}]") for found in made if found)
            case Symbol() as function:
                yield from (self._parameter(signature, position) for signature in function.signatures)
            case Instance(class_):
                for signature in self._callables(class_):
                    yield from (filled(found, signature.given) for found in self._expected(signature, position))
            case Shape("function", (Type(_, parameters), _)) as shape:
                last = parameters[-1] if parameters else annotations.UNKNOWN
                if last.name == REST and last.arguments and position >= len(parameters) - 1:
                    rest = self._within(shape, last.arguments[0])
                    yield rest and self._resolver.follow(rest, "[]")
                elif position < len(parameters):
                    yield self._within(shape, parameters[position])
            case Shape("record") as shape if own := self.member(shape, "()"):
                yield self._resolver.follow(own, f"[parameter {position}]")

    def _parameter(self, function: Symbol, position: int) -> Found:
        file, parameters = function.file, function.definition.parameters
        parameters = parameters[bool(parameters and parameters[0].name in file.language.self_names) :]
        for index, parameter in enumerate(parameters):
            if index == position or parameter.kind == "rest":
                entries = file.names.get((function.scope, parameter.name), ())
                types = (entry.chain for entry in entries if isinstance(entry, Binding) and entry.declared)
                found = self._types.annotated(file, function.scope, next(types, "?"))
                return unsure(self._resolver.follow(found, "[]")) if found and parameter.kind == "rest" else found
        return None


@cache
def _members(language: Language, form: str) -> dict[str, str]:
    """The types of a container's members, by name. A stream has a list's too, and a key may hold several names."""
    table = language.members.get("list" if form == "stream" else "", {}) | language.members.get(form, {})
    return {name: written for names, written in table.items() for name in names.split()}
