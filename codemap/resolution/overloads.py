"""Which of several methods of one name a call's arguments choose."""

import re

from codemap.facts import Binding, Call
from codemap.parsing.annotations import parse
from codemap.resolution.resolved import Instance
from codemap.resolution.resolver import Resolver
from codemap.resolution.scopes import in_force, visible
from codemap.symbols import File, Symbol


def overloads(resolver: Resolver, method: Symbol) -> list[Symbol]:
    """The method, its overloads in its class, and those inherited that none of these overrides."""
    holder = resolver.holder(method)
    if not isinstance(holder, Symbol):
        beside = method.file.names.get((method.definition.scope, method.name), ())
        return [entry for entry in beside if isinstance(entry, Symbol) and not holder] or [method]
    classes = [holder] if method.name in method.file.language.constructors else resolver.ancestry(holder)
    found: list[Symbol] = []
    for class_ in filter(None, classes):
        named = [entry for entry in class_.file.names.get((class_.scope, method.name), ()) if isinstance(entry, Symbol)]
        named += (member for member in resolver.classes.members_outside(class_, method.name) if member.owner_elsewhere)
        found += [entry for entry in dict.fromkeys(named) if not any(alike(entry, other) for other in found)]
    return found or [method]


def alike(one: Symbol, other: Symbol) -> bool:
    """Whether one could override the other. A type parameter stands for any type."""
    first, second = _parameter_types(one), _parameter_types(other)
    return len(first) == len(second) and all(a == b or not a or not b for a, b in zip(first, second, strict=True))


def fitting(candidates: list[Symbol], call: Call) -> list[Symbol]:
    """The candidates that fit the arguments. If none fits, the call is broken, and could be meant for any."""
    return [method for method in candidates if fits(method, call)] or candidates


def fits(method: Symbol, call: Call) -> bool:
    """Whether a method may take a call's arguments."""
    language, parameters = method.file.language, method.definition.parameters
    kinds = [parameter.kind for parameter in parameters if parameter.name not in language.self_names]
    if "rest_keywords" not in kinds and not all(map(method.takes, call.keywords)):
        return False
    given = call.arguments + len(call.keywords)
    return call.arguments < 0 or (kinds.count("required") <= given and ("rest" in kinds or given <= len(kinds)))


def closest(resolver: Resolver, candidates: list[Symbol], file: File, call: Call) -> list[Symbol]:
    """The candidates that best fit the types of the arguments, as far as those can be told."""
    given = [_types_of(resolver, file, call, value) for value in call.values]
    scores = {method: sum(map(_score, given, _parameter_types(method))) for method in candidates}
    return [method for method in candidates if scores[method] == max(scores.values())]


def _score(given: list[str], wanted: str) -> float:
    if not (given and wanted):
        return 0
    return 1 + 1 / (1 + given.index(wanted)) if wanted in given else -1


def _types_of(resolver: Resolver, file: File, call: Call, value: str) -> list[str]:
    """The names of an argument's type and of that type's bases."""
    found = resolver.evaluate(file, call.scope, value, call.line)
    if found and isinstance(found.entity, Instance):
        classes = list(filter(None, resolver.ancestry(found.entity.of)))
        bases = [_last(base) for class_ in classes for base in class_.definition.bases]
        return [class_.name for class_ in classes] + bases
    if value.endswith("()"):
        maker = resolver.evaluate(file, call.scope, value[:-2], call.line, "call")
        if maker and isinstance(maker.entity, Symbol):
            return [name for result in maker.entity.definition.results if (name := _last(result))]
        return [] if "." in value else [_last(value)]
    for around in file.around(call.scope):
        for entry in in_force(file, visible(file, around.scope, value, call.line, "value"), call.line):
            return [_last(entry.chain)] if isinstance(entry, Binding) and entry.declared else []
    return []


def _parameter_types(method: Symbol) -> list[str]:
    """The type name of each parameter, empty for one that takes anything."""
    declared = {
        entry.name: _last(entry.chain)
        for parameter in method.definition.parameters
        for entry in method.file.names.get((method.scope, parameter.name), ())
        if isinstance(entry, Binding) and entry.declared
    }
    return [declared.get(parameter.name, "") for parameter in method.definition.parameters]


def _last(chain: str) -> str:
    """The last name in a type. Empty for a type parameter, or a type that is more than a name."""
    name = parse(chain.removesuffix("()")).name.rpartition(".")[2]
    return name if re.fullmatch(r"(?![A-Z]\d?$)\w+", name) else ""
