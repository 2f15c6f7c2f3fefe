"""Which methods override which, and whether a call that names one may run another."""

from codemap.facts import Call
from codemap.resolution.overloads import alike
from codemap.resolution.resolved import Confidence, Instance, options
from codemap.resolution.resolver import Resolver
from codemap.symbols import File, Symbol


class Overrides:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def overrides(self, symbol: Symbol, other: Symbol) -> bool:
        """Whether the first method overrides or implements the second."""
        holder, base = self._resolver.holder(symbol), self._resolver.holder(other)
        language = symbol.file.language
        if not (isinstance(holder, Symbol) and isinstance(base, Symbol)) or holder == base or symbol.name != other.name:
            return False
        if language.structural:
            # Only an interface has its methods inside it.
            wanted = [
                member.name
                for member in base.file.symbols
                if member.definition.kind == "function" and member.parent == base
            ]
            return bool(wanted) and all(self._resolver.member(holder, name) for name in wanted)
        return base in self._resolver.ancestry(holder) and (not language.overloads or alike(symbol, other))

    def reached(self, file: File, call: Call, named: Symbol, method: Symbol) -> Confidence | None:
        """How surely a call that names one method runs another in its place."""
        if call.chain.partition(".")[0].removesuffix("()") in file.language.super_names:
            return None
        if self.overrides(method, named):
            return self._through_base(file, call, method)
        return "likely" if self._is_mixed_in_before(method, named, file, call) else None

    def _through_base(self, file: File, call: Call, override: Symbol) -> Confidence | None:
        """How surely a call to a base class's method, or an interface's, reaches one that overrides it."""
        receiver, holder = call.chain.rpartition(".")[0], self._resolver.holder(override)
        found = self._resolver.evaluate(file, call.scope, receiver, call.line) if receiver else None
        if found and isinstance(holder, Symbol) and not file.language.structural:
            # A call on a class by its name, or on what was just made from one, cannot end up here.
            if found.sure and (found.exact or (isinstance(found.entity, Symbol) and not found.or_subclass)):
                return None
            classes = [option.entity.of for option in options(found) if isinstance(option.entity, Instance)]
            if found.exact or (classes and not set(classes) & set(self._resolver.ancestry(holder))):
                return "possible"
        return "possible" if override.file.holds_tests and override.file is not file else "likely"

    def _is_mixed_in_before(self, method: Symbol, other: Symbol, file: File, call: Call) -> bool:
        """Whether a call that names the other method may reach a mixin's, in a class that joins the two."""
        mixin, base = self._resolver.holder(method), self._resolver.holder(other)
        if not (isinstance(mixin, Symbol) and isinstance(base, Symbol)) or method.name != other.name or mixin == base:
            return False
        found = self._resolver.evaluate(file, call.scope, call.chain.rpartition(".")[0], call.line)
        if not found or found.exact or not isinstance(found.entity, Instance) or file.language.structural:
            return False
        lineages = (lineage for lineage in self._resolver.classes.mixtures(mixin) if found.entity.of in lineage)
        return any(base in lineage[lineage.index(mixin) :] for lineage in lineages)
