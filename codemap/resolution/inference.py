"""What a type annotation means: an instance of a class, a container, a union or a type parameter."""

from functools import partial
from typing import TYPE_CHECKING

from codemap.facts import NOTHING
from codemap.parsing import annotations
from codemap.parsing.annotations import (
    FUNCTION,
    GUARD,
    INTERSECTION,
    LIST,
    MAP,
    MEMBER,
    RECORD,
    REST,
    TUPLE,
    TYPE_OF,
    UNION,
    Type,
)
from codemap.resolution.modules import Module
from codemap.resolution.resolved import (
    OUTSIDE,
    OUTSIDE_TYPE,
    Found,
    Instance,
    Resolved,
    Shape,
    TypeArguments,
    TypeVariable,
    either,
    is_inside,
    options,
)
from codemap.symbols import File, Symbol

if TYPE_CHECKING:
    from codemap.resolution.resolver import Resolver

SELF = "Self"
"""The type parameter for the object that a member is taken from."""
FORMS = {LIST: "list", MAP: "map", TUPLE: "tuple", FUNCTION: "function", RECORD: "record", GUARD: "guard"}
DESCRIBED = -2
"""The scope of a type in a language's `members`, where every name is a type parameter."""


class Types:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver

    def annotated(self, file: File, scope: int, annotation: str) -> Found:
        """A value of this type."""
        return self.value(file, scope, annotations.parse(annotation, file.language.lookup_types))

    def own(self, file: File, scope: int) -> Found:
        """A value of whatever type the method in this scope is called on."""
        return Resolved(TypeVariable(SELF, self._resolver.names.own_instance(file, scope)))

    def declared_result(self, function: Symbol, position: int = 0) -> Found:
        return either(
            self.annotated(function.file, signature.scope, result)
            for signature in function.signatures
            for result in signature.definition.results[position:][:1]
        )

    def given_by(self, class_: Symbol, written: Type, file: File, scope: int) -> TypeArguments:
        """What the arguments in a mention of a generic class give to its type parameters."""
        values = (self.value(file, scope, argument) for argument in written.arguments)
        pairs = zip(self._parameters_of(class_) if written.arguments else (), values, strict=False)
        return tuple((name, value) for name, value in pairs if is_inside(value))

    def value(self, file: File, scope: int, type_: Type) -> Found:
        """A value of a type whose names are looked up in this scope."""
        name, arguments = type_
        if name in (UNION, INTERSECTION):
            return either(self.value(file, scope, part) for part in arguments if part.name not in NOTHING)
        if name in FORMS:
            return Resolved(Shape(FORMS[name], arguments, file, scope))
        if name == TYPE_OF:
            return self._resolver.evaluate(file, scope, arguments[0].name)
        if name == MEMBER:
            owner, key = self.value(file, scope, arguments[0]), arguments[1].name
            return self._resolver.follow(owner, key) if owner and (key == LIST or key.isidentifier()) else None
        if name in ("?", REST) or name.rpartition(".")[2].lower() in ("any", "object", "unknown"):
            return None
        if scope == DESCRIBED:
            return Resolved(TypeVariable(name, None))
        return self._resolver.memo.get((file, scope, type_), partial(self._named, file, scope, type_))

    def _named(self, file: File, scope: int, type_: Type) -> Found:
        (name, arguments), language = type_, file.language
        last = name.rpartition(".")[2]
        if last == SELF or name in language.self_names:
            return self.own(file, scope)
        if arguments and last in language.wrapper_types:
            return self.value(file, scope, arguments[0])
        found = self._resolver.trace(file, scope, name, use="type")
        if is_inside(found):
            return either(self._instance(option, type_, file, scope) for option in options(found))
        form = next((form for form, names in language.containers.items() if language.fold(last) in names), "")
        if form and arguments:
            return self._built_in(file, scope, form, arguments)
        return OUTSIDE_TYPE if found == OUTSIDE else found

    def _instance(self, named: Resolved, written: Type, file: File, scope: int) -> Found:
        """A value of a class. An alias or a type parameter already stands for one."""
        made = self._resolver.follow(named, "()") if isinstance(named.entity, Symbol | Module) else named
        if made and made is not named and isinstance(made.entity, Instance):
            return Resolved(made.entity, made.sure, self.given_by(made.entity.of, written, file, scope))
        return made

    def _built_in(self, file: File, scope: int, form: str, arguments: tuple[Type, ...]) -> Found:
        if form == "union":
            return self.value(file, scope, Type(UNION, arguments))
        if form == "class":
            found = self.value(file, scope, arguments[0])
            made = found.entity.bound if found and isinstance(found.entity, TypeVariable) else found
            if made and isinstance(made.entity, Instance):
                return Resolved(made.entity.of, made.sure, or_subclass=True)
            return None
        if form == "result":
            called = self.value(file, scope, arguments[0])
            return called and self._resolver.follow(called, "()")
        return Resolved(Shape(form, arguments, file, scope))

    def _parameters_of(self, class_: Symbol) -> list[str]:
        """The names of a class's type parameters. Without a list of its own, they are those that its bases mention."""
        file, definition = class_.file, class_.definition
        if own := file.generics.get(class_.scope):
            return own
        bases = [annotations.parse(base, file.language.lookup_types) for base in definition.generic_bases]
        listed = [base for base in bases if base.name.rpartition(".")[2] in ("Generic", "Protocol")] or bases
        values = (self.value(file, definition.scope, argument) for base in listed for argument in base.arguments)
        return [
            *dict.fromkeys(found.entity.name for found in values if found and isinstance(found.entity, TypeVariable))
        ]
