"""How likely a call on an object of unknown type is to reach a method of that name."""

import re

from codemap.facts import TOP, Call
from codemap.index import Index
from codemap.resolution.overloads import fits
from codemap.resolution.resolved import OUTSIDE, Confidence, Instance, options
from codemap.resolution.resolver import Resolver
from codemap.symbols import File, Symbol


class Guesses:
    """Weighs the classes that have the method by the arguments and by the object's other uses."""

    def __init__(self, index: Index, resolver: Resolver) -> None:
        self._index, self._resolver = index, resolver
        self._namesakes: dict[tuple[str, str], list[Symbol]] = {}

    def rate(self, file: File, call: Call, symbol: Symbol) -> Confidence | None:
        """How surely a call that cannot be resolved reaches the symbol. None if it does not."""
        receiver, common = call.chain.rpartition(".")[0], symbol.name in symbol.file.language.common_methods
        if not (receiver and symbol.is_member):
            return None if receiver and common else "possible"
        return "likely" if self._is_likely(file, call, receiver, symbol) else "possible"

    def _is_likely(self, file: File, call: Call, receiver: str, method: Symbol) -> bool:
        resolver = self._resolver
        found = resolver.evaluate(file, call.scope, receiver, call.line)
        classes = [option.entity.of for option in options(found) if isinstance(option.entity, Instance)]
        if found and classes:
            # Its class lacks the method, so the object is of a subclass, or the method is from outside.
            if not found.exact and any(self._subclass_has(class_, method) for class_ in classes):
                return True
            if found.sure or any(None in resolver.ancestry(class_) for class_ in classes):
                return False
        # What a dependency returns is seldom one of our own classes.
        if resolver.evaluate(file, call.scope, call.chain.partition("(")[0], call.line) == OUTSIDE:
            return False
        others, common = _other_members(file, call, receiver), method.file.language.common_methods
        rivals = [rival for rival in self._rivals(method, file) if self._may_have(rival, others)]
        # If the arguments fit none, the call may be one that a change has just broken.
        rivals = [rival for rival in rivals if _takes(rival, call)] or ([] if method.name in common else rivals)
        if method not in rivals or not all(self._are_related(method, rival) for rival in rivals):
            return False
        # A built-in type is a rival too, unless something speaks against it.
        return bool(method.name not in common or call.keywords or others.difference(common))

    def _subclass_has(self, class_: Symbol, method: Symbol) -> bool:
        """Whether a subclass defines the method, or takes it from another of its bases, as a mixin's does."""
        holder, classes = self._resolver.holder(method), self._resolver.classes
        if not isinstance(holder, Symbol):
            return False
        return any(
            holder in lineage and class_ in lineage for lineage in (classes.ancestry(holder), *classes.mixtures(class_))
        )

    def _rivals(self, method: Symbol, caller: File) -> list[Symbol]:
        """The methods of its name, itself among them. Those in other files' tests do not count."""
        key = method.name, method.file.language.family
        if key not in self._namesakes:
            self._namesakes[key] = [
                other for other in self._index.defining(method.name, method.file.path) if other.is_member
            ]
        others = (other for other in self._namesakes[key] if other.file is caller or not other.file.holds_tests)
        return [method, *(other for other in others if other not in method.signatures)]

    def _may_have(self, method: Symbol, members: set[str]) -> bool:
        """Whether an object with this method may have those members too."""
        holder = self._resolver.holder(method)
        if not (members and isinstance(holder, Symbol)):
            return True
        classes = self._resolver.classes
        family = holder, *classes.subclasses_beside(holder)
        return any(all(classes.may_have(class_, member) for member in members) for class_ in family)

    def _are_related(self, one: Symbol, other: Symbol) -> bool:
        """Whether one method is the other, or overrides it, either way round."""
        first, second = self._resolver.holder(one), self._resolver.holder(other)
        if not (isinstance(first, Symbol) and isinstance(second, Symbol)):
            return one == other
        related = first in self._resolver.ancestry(second) or second in self._resolver.ancestry(first)
        return one == other or (related and not (first == second and one.file.language.overloads))


def _takes(method: Symbol, call: Call) -> bool:
    """Whether the arguments fit it. A decorator may change what it takes."""
    loose = method.definition.decorators and not method.marked(("staticmethod", "classmethod", "overload"))
    return bool(loose) or any(fits(signature, call) for signature in method.signatures)


def _other_members(file: File, call: Call, receiver: str) -> set[str]:
    """The other members that the same function reaches on the same object."""
    if "?" in receiver or call.scope == TOP:
        return set()
    chains = (other.chain for other in file.calls_in.get(call.scope, ()) if other.chain.startswith(f"{receiver}."))
    members = {re.split(r"[.(]", chain[len(receiver) + 1 :])[0] for chain in chains}
    return {member for member in members if member.isidentifier() and member != call.name}
