"""What a type annotation means, and what the steps in square brackets take from a value.

| Step | Gives |
|---|---|
| `[]`, `[0]` | An element, or that part of a tuple |
| `[:]` | A slice |
| `[each]`, `[key]` | What a loop over it yields; its keys |
| `[with]` | What a `with` statement or a fixture hands on |
| `[parameter 0]` | What is expected as that argument of a call to it |

A language's `members` may add others, such as `[list]` for a list of it.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from codemap import annotations
from codemap.annotations import FUNCTION, INTERSECTION, LIST, MAP, MEMBER, RECORD, REST, TUPLE, TYPE_OF, UNION, Type
from codemap.facts import NOTHING, Binding
from codemap.language import Language
from codemap.meaning import (
    ELEMENT,
    FOREIGN,
    KEY,
    OUTSIDE,
    Found,
    Given,
    Instance,
    Meaning,
    Shape,
    Variable,
    concrete,
    either,
    filled,
    is_inside,
    options,
    unsure,
)
from codemap.modules import Module
from codemap.symbols import File, Symbol

if TYPE_CHECKING:
    from codemap.resolve import Resolver

SELF = "Self"
"""The type parameter for the object that a member is taken from."""
_FORMS = {LIST: "list", MAP: "map", TUPLE: "tuple", FUNCTION: "function", RECORD: "record"}
_KEYED = ("map", "table")
_DESCRIBED = -2
"""The scope of a type in a language's `members`, where every name is a type parameter."""


class Types:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def annotated(self, file: File, scope: int, annotation: str) -> Found:
        """A value of this type."""
        return self._value(file, scope, annotations.parse(annotation, file.language.lookup_types))

    def own(self, file: File, scope: int) -> Found:
        """A value of whatever type the method in this scope is called on."""
        return Meaning(Variable(SELF, self._resolver.names.own_instance(file, scope)))

    def declared_result(self, function: Symbol, position: int = 0) -> Found:
        return either(
            self.annotated(function.file, signature.scope, result)
            for signature in function.signatures
            for result in signature.definition.results[position:][:1]
        )

    def given_by(self, class_: Symbol, written: Type, file: File, scope: int) -> Given:
        """What the arguments in a mention of a generic class give to its type parameters."""
        values = (self._value(file, scope, argument) for argument in written.arguments)
        pairs = zip(self._parameters_of(class_) if written.arguments else (), values, strict=False)
        return tuple((name, value) for name, value in pairs if is_inside(value))

    def part(self, found: Meaning, step: str) -> Found:
        """Takes a step in square brackets."""
        thing = found.thing
        if step.startswith("[parameter "):
            return either(self._expected(found, int(step[11:-1]))) if step[11:-1] else None
        if step == "[:]" and isinstance(thing, Shape) and thing.form == "tuple":
            return self.described("V[]", thing.file, None, self.member(thing, "[]"))
        if step == "[:]":
            return found
        if isinstance(thing, Shape):
            return self.member(thing, step)
        if isinstance(thing, Instance):
            return self._of_instance(found, thing.of, step)
        if isinstance(thing, Symbol):
            return found if step == "[]" else None  # `Cart[int]` is still the class.
        return found if found == FOREIGN and step == "[with]" else None

    def member(self, shape: Shape, name: str) -> Found:
        """A member of a container or a record, or one of the steps."""
        form, parts = shape.form, shape.parts
        if form == "record":
            fields = [field.arguments[1] for field in parts if field.arguments[0].name == name]
            fields = fields or [field.arguments[1] for field in parts if field.arguments[0].name == LIST]
            return either(self._within(shape, field) for field in fields)
        if form == "tuple" and name[1:-1].isdigit() and int(name[1:-1]) < len(parts) and Type(REST) not in parts:
            return self._within(shape, parts[int(name[1:-1])])
        if form == "function" or not parts:
            return FOREIGN
        key = self._within(shape, parts[0]) if form in _KEYED else None
        elements = [part for part in parts if part.name != REST] if form == "tuple" else parts[form in _KEYED :][:1]
        value = either(self._within(shape, element) for element in elements)
        members = _members(shape.file.language, form if form in (*_KEYED, "stream") else "list")
        if name in members:
            return self.described(members[name], shape.file, key, value)
        if name.startswith("["):
            return key if name == "[key]" else None if name == "[with]" else value
        return value if form == "table" and shape.file.language.lookup_types else FOREIGN

    def of_any(self, file: File, found: Found, name: str) -> Found:
        """A member that the language gives to any value, as `then` is to what a promise holds."""
        written = _members(file.language, "any").get(name)
        return self.described(written, file, None, found) if written else None

    def described(self, written: str, file: File, key: Found, value: Found) -> Found:
        """A value of a type from the language's `members`."""
        given = {KEY: key, ELEMENT: value}
        if (type_ := annotations.parse(written, True)).name in given:
            return given[type_.name]
        form = _FORMS.get(type_.name, type_.name)
        return Meaning(Shape(form, type_.arguments, file, _DESCRIBED), given=tuple(given.items()))

    def result(self, thing: Shape | Instance, position: int) -> Found:
        """What calling a function's value, or an instance, gives."""
        if isinstance(thing, Instance):
            return either(self._resolver.follow(called, "()") for called in self._callables(thing.of))
        if thing.form == "record":
            called = self.member(thing, "()")
            return called and self._resolver.follow(called, "()")
        if thing.form != "function" or len(thing.parts) != 2:
            return None
        result = thing.parts[1]
        several = result.name == TUPLE and thing.file.language.structural
        return self._within(thing, (*result.arguments[position:], annotations.UNKNOWN)[0] if several else result)

    def _value(self, file: File, scope: int, type_: Type) -> Found:
        name, arguments = type_
        if name in (UNION, INTERSECTION):
            return either(self._value(file, scope, part) for part in arguments if part.name not in NOTHING)
        if name in _FORMS:
            return Meaning(Shape(_FORMS[name], arguments, file, scope))
        if name == TYPE_OF:
            return self._resolver.evaluate(file, scope, arguments[0].name)
        if name == MEMBER:
            owner = self._value(file, scope, arguments[0])
            return owner and self._resolver.follow(owner, arguments[1].name or "?")
        if name in ("?", REST) or name.rpartition(".")[2].lower() in ("any", "object", "unknown"):
            return None
        if scope == _DESCRIBED:
            return Meaning(Variable(name, None))
        return self._resolver.memo.get((file, scope, type_), partial(self._named, file, scope, type_))

    def _named(self, file: File, scope: int, type_: Type) -> Found:
        (name, arguments), language = type_, file.language
        last = name.rpartition(".")[2]
        if last == SELF or name in language.self_names:
            return self.own(file, scope)
        if arguments and last in language.wrapper_types:
            return self._value(file, scope, arguments[0])
        found = self._resolver.trace(file, scope, name, use="type")
        if is_inside(found):
            return either(self._instance(option, type_, file, scope) for option in options(found))
        form = next((form for form, names in language.containers.items() if language.fold(last) in names), "")
        if form and arguments:
            return self._built_in(file, scope, form, arguments)
        return FOREIGN if found == OUTSIDE else found

    def _instance(self, named: Meaning, written: Type, file: File, scope: int) -> Found:
        """A value of a class. An alias or a type parameter already stands for one."""
        made = self._resolver.follow(named, "()") if isinstance(named.thing, Symbol | Module) else named
        if made and made is not named and isinstance(made.thing, Instance):
            return Meaning(made.thing, made.sure, self.given_by(made.thing.of, written, file, scope))
        return made

    def _built_in(self, file: File, scope: int, form: str, arguments: tuple[Type, ...]) -> Found:
        if form == "union":
            return self._value(file, scope, Type(UNION, arguments))
        if form == "class":
            found = self._value(file, scope, arguments[0])
            made = found.thing.bound if found and isinstance(found.thing, Variable) else found
            return (
                Meaning(made.thing.of, made.sure, or_subclass=True)
                if made and isinstance(made.thing, Instance)
                else None
            )
        if form == "result":
            called = self._value(file, scope, arguments[0])
            return called and self._resolver.follow(called, "()")
        return Meaning(Shape(form, arguments, file, scope))

    def _within(self, shape: Shape, type_: Type) -> Found:
        return self._value(shape.file, shape.scope, type_)

    def _parameters_of(self, class_: Symbol) -> list[str]:
        """The names of a class's type parameters. Without a list of its own, they are those that its bases mention."""
        file, definition = class_.file, class_.definition
        if own := file.generics.get(class_.scope):
            return own
        bases = [annotations.parse(base, file.language.lookup_types) for base in definition.generic_bases]
        listed = [base for base in bases if base.name.rpartition(".")[2] in ("Generic", "Protocol")] or bases
        values = (self._value(file, definition.scope, argument) for base in listed for argument in base.arguments)
        return [*dict.fromkeys(found.thing.name for found in values if found and isinstance(found.thing, Variable))]

    def _of_instance(self, found: Meaning, class_: Symbol, step: str) -> Found:
        language = class_.file.language
        name = language.special_methods.get("[]" if step[1:-1].isdigit() else step)
        if name and is_inside(method := self._resolver.follow(found, name)):
            result = method and self._resolver.follow(method, "()")
            if step == "[each]" and result and isinstance(result.thing, Shape):
                return self._resolver.follow(result, step)
            if is_inside(concrete(result)) and step != "[each]":
                return result
        if step == "[with]":
            return found
        return either(self._resolver.follow(shape, step) for shape in self._underlying(class_))

    def _underlying(self, class_: Symbol) -> Iterator[Meaning]:
        """The containers and function types among a class's bases."""
        for ancestor in filter(None, self._resolver.ancestry(class_)):
            for base in ancestor.definition.generic_bases:
                found = self.annotated(ancestor.file, ancestor.scope, base)
                if found and isinstance(found.thing, Shape):
                    yield found

    def _callables(self, class_: Symbol) -> Iterator[Meaning]:
        """What runs when an instance is called."""
        yield from self._underlying(class_)
        for ancestor in filter(None, self._resolver.ancestry(class_)):
            name = ancestor.file.language.special_methods.get("()")
            for symbol in ancestor.file.children.get(ancestor.scope, ()):
                if symbol.name == name:
                    yield Meaning(symbol, given=self._resolver.classes.inherited(class_, ancestor))

    def _expected(self, called: Meaning, position: int) -> Iterator[Found]:
        """The type of a parameter, in each of the signatures of what is called."""
        match called.thing:
            case Symbol() as class_ if class_.definition.kind == "class":
                made = (self._resolver.member(class_, name) for name in class_.file.language.constructors)
                yield from (self.part(found, f"[parameter {position}]") for found in made if found)
            case Symbol() as function:
                yield from (self._parameter(signature, position) for signature in function.signatures)
            case Instance(class_):
                for signature in self._callables(class_):
                    yield from (filled(found, signature.given) for found in self._expected(signature, position))
            case Shape("function", (Type(_, parameters), _)) as shape:
                if (
                    parameters
                    and parameters[-1].name == REST
                    and parameters[-1].arguments
                    and position >= len(parameters) - 1
                ):
                    rest = self._within(shape, parameters[-1].arguments[0])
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
                found = self.annotated(file, function.scope, next(types, "?"))
                return unsure(self._resolver.follow(found, "[]")) if found and parameter.kind == "rest" else found
        return None


@cache
def _members(language: Language, form: str) -> dict[str, str]:
    """A stream has the members of a list too. In the data, several names may share one key."""
    table = language.members.get("list" if form == "stream" else "", {}) | language.members.get(form, {})
    return {name: written for names, written in table.items() for name in names.split()}
