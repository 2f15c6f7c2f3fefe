"""Which calls reach a symbol, and how surely."""

from collections.abc import Iterator
from posixpath import basename, dirname, splitext

from codemap.facts import NO_CALL, TOP, Binding, Call
from codemap.index import Index
from codemap.resolution.guesses import Guesses
from codemap.resolution.modules import Module
from codemap.resolution.overloads import closest, fitting, overloads
from codemap.resolution.overrides import Overrides
from codemap.resolution.resolved import (
    CONFIDENCE_RANK,
    OUTSIDE_TYPE,
    Confidence,
    Either,
    Instance,
    PlainObject,
    Resolved,
    Shape,
    is_inside,
    options,
    unsure,
)
from codemap.resolution.resolver import Resolver
from codemap.symbols import File, Symbol

IncomingCall = tuple[File, Call, Confidence]


class Callers:
    def __init__(self, index: Index, resolver: Resolver) -> None:
        self._index, self._resolver = index, resolver
        self._guesses, self._overrides = Guesses(index, resolver), Overrides(resolver)

    def target(self, file: File, call: Call) -> Resolved | None:
        """What a call runs. Of several things that it may run, the first."""
        named = self._named(file, call)
        if named and isinstance(named.entity, Either):
            named = unsure(named.entity.options[0])
        return (
            OUTSIDE_TYPE if named and isinstance(named.entity, Shape) else self._choose_overload(file, call, named)[0]
        )

    def of(self, symbol: Symbol) -> Iterator[IncomingCall]:
        for file, call in self._candidates(symbol):
            if confidence := self._reaches(file, call, symbol):
                yield file, call, "possible" if call.arguments == NO_CALL else confidence

    def of_constructor(self, constructor: Symbol, classes: list[Symbol]) -> Iterator[IncomingCall]:
        """Yields the calls that run a constructor. `classes` are its own class and the subclasses."""
        for file, call, made, confidence in self._constructions(constructor, classes):
            found, tied = self._choose_overload(file, call, self._resolver.member(made, constructor.name, "call"))
            if found and (constructor in tied or found.entity == constructor):
                doubted: Confidence = "likely" if confidence == "certain" and not found.sure else confidence
                yield file, call, "possible" if tied else doubted

    def _constructions(
        self, constructor: Symbol, classes: list[Symbol]
    ) -> Iterator[tuple[File, Call, Instance, Confidence]]:
        for class_ in classes:
            is_own = self._resolver.holder(constructor) == class_
            if is_own or (class_.scope, constructor.name) not in class_.file.names:
                yield from ((file, call, Instance(class_), confidence) for file, call, confidence in self.of(class_))
            for name in class_.file.language.constructor_calls:
                for call in class_.file.calls.get(name, ()):
                    found = self._named(class_.file, call)
                    if found and isinstance(found.entity, Instance) and found.entity.of == class_:
                        yield class_.file, call, found.entity, "certain"

    def _candidates(self, symbol: Symbol) -> Iterator[tuple[File, Call]]:
        """The calls of its name, and of each other name that it is given."""
        names, seen = [symbol.name], set()
        for name in names:
            for file in self._mentioning(name, symbol):
                if file.language.family != symbol.file.language.family:
                    continue
                aliases = list(self._aliases(file, symbol, name))
                names += [alias for alias in dict.fromkeys(aliases) if alias not in names]
                for called in (name, *aliases):
                    if (file, called) not in seen:
                        seen.add((file, called))
                        yield from ((file, call) for call in file.calls.get(called, ()))

    def _mentioning(self, name: str, symbol: Symbol) -> list[File]:
        """The files that may use the symbol under this name.

        Code that imports a default export need only name its file, or for an index file not even that.
        """
        path, language = symbol.file.path, symbol.file.language
        if name != "default" or not (language.export_owners or (TOP, name) in symbol.file.names):
            return self._index.mentioning(name, path)
        stem = splitext(basename(path))[0]
        words = ["require", "import"] if stem in language.index_files else [stem, name, "exports"]
        files = [file for word in words for file in self._index.mentioning(word, path)]
        if stem not in language.index_files and any(self._is_entry_for(file, symbol) for file in files):
            files += [file for word in ("require", "import") for file in self._index.mentioning(word, path)]
        return list(dict.fromkeys(files))

    def _is_entry_for(self, file: File, symbol: Symbol) -> bool:
        """Whether another file hands the symbol on as its own default."""
        return file is not symbol.file and self._resolves_to(file, TOP, "default", symbol)

    def _aliases(self, file: File, symbol: Symbol, name: str) -> Iterator[str]:
        imported = (entry for entry in file.facts.imports if (entry.member or "default") == name != entry.name)
        assigned = (binding for binding in file.facts.bindings if _may_stand_for(binding, name))
        names = [(entry.scope, entry.name) for entry in imported]
        names += [(binding.scope, binding.name) for binding in assigned]
        for scope, alias in names:
            if self._resolves_to(file, scope, alias, symbol):
                yield alias.rpartition(".")[2]

    def _resolves_to(self, file: File, scope: int, chain: str, symbol: Symbol) -> bool:
        found = self._default(self._resolver.evaluate(file, scope, chain))
        return found is not None and found.entity == symbol

    def _named(self, file: File, call: Call) -> Resolved | None:
        found = self._resolver.evaluate(file, call.scope, call.chain, call.line, "call")
        if file.language.dispatches and not is_inside(found):
            # Its other methods may lie in any file, so the one that takes any type is only likely.
            general = self._resolver.evaluate(file, call.scope, call.name, call.line, "call")
            return unsure(general) if is_inside(general) else None
        return self._default(found)

    def _default(self, found: Resolved | None) -> Resolved | None:
        """Resolves a module to its default export, since to call a module is to call that."""
        passed = set()
        while found and isinstance(found.entity, Module) and found.entity not in passed:
            passed.add(found.entity)
            default = self._resolver.member(found.entity, "default")
            found = default and Resolved(default.entity, default.sure and found.sure)
        return found

    def _choose_overload(self, file: File, call: Call, found: Resolved | None) -> tuple[Resolved | None, list[Symbol]]:
        """The overload that the call means, and all that tie for that, if several do."""
        if (
            not (file.language.overloads and found and isinstance(found.entity, Symbol))
            or found.entity.definition.kind != "function"
        ):
            return found, []
        fit = fitting(overloads(self._resolver, found.entity), call)
        best = closest(self._resolver, fit, file, call) if len(fit) > 1 else fit
        return Resolved(best[0], found.sure and len(fit) == 1), best if len(best) > 1 else []

    def _reaches(self, file: File, call: Call, symbol: Symbol) -> Confidence | None:
        named = self._named(file, call)
        if named is None or (not is_inside(named) and self._extends_outside_type(symbol)):
            return self._guesses.rate(file, call, symbol) if call.name == symbol.name else None
        found = (self._reaches_by(file, call, option, symbol) for option in options(named))
        best = min(filter(None, found), key=CONFIDENCE_RANK.__getitem__, default=None)
        return "likely" if best == "certain" and not named.sure else best

    def _extends_outside_type(self, symbol: Symbol) -> bool:
        """Whether it is a method that the repository adds to a type from the language or a dependency."""
        shared = symbol.file.language.shares == "everything"
        owner = symbol.owner_elsewhere.partition(".")[0]
        scopes = (TOP, *(outer.scope for outer in symbol.file.around(symbol.definition.scope)))
        own_table = owner == "?" or any(
            isinstance(entry, Binding) for scope in scopes for entry in symbol.file.names.get((scope, owner), ())
        )
        return shared and bool(owner) and not own_table and isinstance(self._resolver.holder(symbol), PlainObject)

    def _reaches_by(self, file: File, call: Call, named: Resolved, symbol: Symbol) -> Confidence | None:
        found, tied = self._choose_overload(file, call, named)
        if found is None or found == OUTSIDE_TYPE or isinstance(found.entity, Shape):
            return "possible" if symbol.is_member and call.name == symbol.name else None
        if tied:
            among_tied = any(overload == symbol or self._overrides.overrides(symbol, overload) for overload in tied)
            return "possible" if among_tied else None
        if not isinstance(other := found.entity, Symbol):
            return None
        if symbol.is_same_function(other):
            return "certain" if found.sure else "likely"
        if other.file is not symbol.file and _same_in_package(symbol, other):
            return None if found.sure else "likely"
        if file.language.dispatches and not other.is_member:
            return "possible" if call.name == symbol.name else None
        return self._overrides.reached(file, call, other, symbol)


def _may_stand_for(binding: Binding, name: str) -> bool:
    """Whether a variable may be another name for a definition, by its value or by a type such as `type[Cart]`."""
    return name in binding.chain if binding.declared else binding.chain.rpartition(".")[2] == name


def _same_in_package(one: Symbol, other: Symbol) -> bool:
    """Whether two symbols have one name in one package, as for two operating systems."""
    language, beside = one.file.language, dirname(one.file.path) == dirname(other.file.path)
    together = beside if language.shares == "folder" else language.full_names
    return together and language.fold(one.qualified) == language.fold(other.qualified)
