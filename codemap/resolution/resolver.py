"""Resolves a chain where it stands. `names` finds its start, and each step leads on from there."""

import re
from functools import partial

from codemap.facts import TOP
from codemap.index import Index
from codemap.language import Language
from codemap.resolution.classes import Classes
from codemap.resolution.full_names import FullNames
from codemap.resolution.imports import Imports
from codemap.resolution.inference import SELF, Types
from codemap.resolution.memo import MAX_DEPTH, Memo
from codemap.resolution.modules import Module
from codemap.resolution.names import Names
from codemap.resolution.resolved import (
    OUTSIDE,
    OUTSIDE_TYPE,
    Either,
    Found,
    Instance,
    Outside,
    PlainObject,
    Resolved,
    Shape,
    concrete,
    either,
    filled,
    inexact,
    is_inside,
    preferred,
    unsure,
)
from codemap.resolution.scopes import Use
from codemap.resolution.steps import Steps
from codemap.symbols import File, Symbol

_STEP = re.compile(r"\(\d?\)|[^.()]+")


class Resolver:
    def __init__(self, index: Index) -> None:
        self._index, self._depth = index, 0
        self.memo, self.full_names = Memo(), FullNames(index)
        self.names, self.imports = Names(index, self), Imports(index, self)
        self.classes, self.types = Classes(index, self), Types(self)
        self._steps = Steps(self)
        self.ancestry, self.holder = self.classes.ancestry, self.classes.holder
        self.imported, self.modules = self.imports.imported, self.imports.modules

    def evaluate(self, file: File, scope: int, chain: str, line: int = 0, use: Use = "value") -> Found:
        """What a chain means in a scope. With a `line`, a variable means what was last put into it above that line."""
        return concrete(self.trace(file, scope, chain, line, use))

    def trace(self, file: File, scope: int, chain: str, line: int = 0, use: Use = "value") -> Found:
        """As `evaluate`, but a value whose type is a type parameter stays one, so that a caller can fill it in."""
        language = file.language
        found, name, steps = self._start(file, scope, chain, line, use)
        for position, step in enumerate(steps):
            if found is None or step == "?":
                return None
            if language.full_names and isinstance(found.entity, Module) and found.entity.paths:
                return self.trace(self._index.file(found.entity.paths[0]), TOP, ".".join(steps[position:]))
            following = self.follow(found, step, _use(steps[position + 1 :], use))
            if step == "()" and found == OUTSIDE and (_is_class_name(name, language) or "[with]" in steps[position:]):
                following = OUTSIDE_TYPE
            if not is_inside(following):
                following = self._steps.of_any(file, found, step) or following
            wrapped = step in language.wrapper_methods and isinstance(found.entity, Instance)
            found, name = unsure(following) if wrapped else following, step
        return found

    def follow(self, start: Resolved, step: str, use: Use = "value") -> Found:
        """Takes one step of a chain: a member, a call, or a step in square brackets."""
        if (found := concrete(start)) is None or self._depth > MAX_DEPTH:
            return None
        self._depth += 1
        try:
            following = self._step(found, step, use)
        finally:
            self._depth -= 1
        given = found.given
        if isinstance(found.entity, Instance) and following and not isinstance(following.entity, Instance):
            given += ((SELF, Resolved(Instance(found.entity.of), True, given, found.exact)),)
        following = filled(following, given)
        if step == "()" and (found.or_subclass or not found.sure):
            following = inexact(following)
        return following if found.sure else unsure(following)

    def member(self, entity: object, name: str, use: Use = "value") -> Found:
        """What a member of a module, class, instance, container or plain object resolves to."""
        match entity:
            case Module():
                use = use if use == "type" else "value"
                return self.memo.get((entity, name, use), partial(self.imports.member, entity, name, use))
            case Instance():
                return self.memo.get((entity, name, use), partial(self.classes.member, entity, name, use))
            case Symbol():
                return self._of_definition(entity, name, use)
            case Shape():
                return self._steps.member(entity, name)
            case PlainObject():
                return self.memo.get((entity, name), partial(self._of_plain_object, entity, name))
        return OUTSIDE if entity is Outside.OUTSIDE else None

    def result(self, entity: object, position: int = 0) -> Found:
        """What calling it gives."""
        match entity:
            case Module():
                default = self.member(entity, "default")
                return self.result(default.entity) if default and isinstance(default.entity, Symbol) else None
            case Symbol() if entity.definition.kind == "class":
                return Resolved(Instance(entity), exact=True)
            case Symbol():
                return self.memo.get((entity, position), partial(self._returned, entity, position))
            case Shape() | Instance():
                return self.memo.get((entity, "()", position), partial(self._steps.result, entity, position))
        return None

    def _start(self, file: File, scope: int, chain: str, line: int, use: Use) -> tuple[Found, str, list[str]]:
        """What a chain starts with, its name, and the steps that follow it."""
        language = file.language
        exports = next((owner for owner in language.export_owners if chain.startswith(f"{owner}.")), "")
        for method in language.unwrapping_methods:
            chain = chain.replace(f".{method}()", "")
        first, *steps = _STEP.findall(chain.removeprefix(exports)) or ["?"]
        if language.dotted_names:
            first, *steps = self.names.with_dotted_name(file, scope, [first, *steps], line)
        if steps[:1] == ["()"] and first in (*language.super_names, *language.self_names):
            steps.pop(0)
        found = self.names.named(file, TOP if exports else scope, first, line, _use(steps, use))
        if language.full_names:
            found, steps = self.full_names.start_of(file, scope, [first, *steps], found)
        elif language.shares == "everything" and not (found and isinstance(found.entity, Instance)):
            found, steps = self.imports.qualified(file, first, steps) or (found, steps)
        return found, first, steps

    def _step(self, found: Resolved, step: str, use: Use) -> Found:
        if isinstance(found.entity, Either):
            return either(self.follow(option, step, use) for option in found.entity.options)
        if step[0] == "(":
            return self.result(found.entity, int(step[1:-1] or 0))
        return self._steps.part(found, step) if step[0] == "[" else self.member(found.entity, step, use)

    def _of_definition(self, symbol: Symbol, name: str, use: Use) -> Found:
        file = symbol.file
        # A namespace may be opened again, and may share its name with a class or a function.
        for other in (symbol, *file.names.get((symbol.definition.scope, symbol.name), ())):
            if isinstance(other, Symbol) and other.definition.kind == "namespace" and (other.scope, name) in file.names:
                return self.names.in_scope(file, other.scope, name, use=use)
        if symbol.definition.kind != "class":
            return next(map(Resolved, self.classes.members_outside(symbol, name)), None)
        return Resolved(symbol) if name in file.language.factories else self.member(Instance(symbol), name, use)

    def _of_plain_object(self, plain_object: PlainObject, name: str) -> Found:
        file, owner = plain_object
        if found := file.owned.get((owner, name)):
            return Resolved(found[0], sure=len(found) == 1 and owner != "?")
        spread = (self.names.of_entry(file, entry) for entry in reversed(file.names.get((TOP, f"{owner}.*"), ())))
        copied = (self.follow(source, name) for source in spread if source)
        return self.names.in_scope(file, TOP, f"{owner}.{name}") or next(filter(is_inside, copied), None)

    def _returned(self, function: Symbol, position: int) -> Found:
        file, definition = function.file, function.definition
        if not position and definition.returns and definition.returns == tuple(file.language.self_names[:1]):
            return self.types.own(file, function.scope)
        if is_inside(declared := self.types.declared_result(function, position)) or position:
            return declared
        seen = either(self.trace(file, function.scope, chain) for chain in definition.returns)
        return preferred([declared, unsure(seen) if definition.results else seen])


def _use(following: list[str], use: Use) -> Use:
    """How a name is used: as its chain is, unless a call or a member follows it."""
    if use == "type" or not following:
        return use
    return "call" if following[0][0] == "(" else "value"


def _is_class_name(name: str, language: Language) -> bool:
    """Whether a name from outside looks like that of a class."""
    return name[0].isupper() or any(name in names for names in language.containers.values())
