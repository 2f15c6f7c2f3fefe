"""The questions that the map answers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codemap.facts import NO_CALL, Call
from codemap.index import Index
from codemap.resolution.callers import Callers
from codemap.resolution.fixtures import tests_using
from codemap.resolution.modules import Module
from codemap.resolution.overrides import Overrides
from codemap.resolution.resolved import CONFIDENCE_RANK, Confidence, Resolved, options
from codemap.resolution.resolver import Resolver
from codemap.symbols import File, Symbol

TEST_DEPTH = 3
MAX_FOLLOWED = 40


class Site(NamedTuple):
    """A line that has to do with the symbol that was asked about."""

    file: File
    line: int
    symbol: Symbol | None
    """The definition there, or around it. None at a file's top level."""
    confidence: Confidence
    call: Call | None = None
    depth: int = 1


def weakest(*confidences: Confidence) -> Confidence:
    return max(confidences, key=CONFIDENCE_RANK.__getitem__)


class CodeMap:
    """Answers questions about the symbols of one tree: their callers, tests, subclasses and importers."""

    def __init__(self, index: Index) -> None:
        self.index, self.resolver = index, Resolver(index)
        self._finder = Callers(index, self.resolver)
        self._overrides = Overrides(self.resolver)
        self._callers: dict[Symbol, list[Site]] = {}

    def find(self, name: str) -> list[Symbol]:
        """The symbols that match `name`, `Class.name` or `path::Class.name`."""
        path, _, qualified = name.rpartition("::")
        if path and path not in self.index.paths:
            path, qualified = "", name.replace("::", ".")
        # In some languages a dot is part of a name.
        names = dict.fromkeys([qualified.rpartition(".")[2], qualified])
        found = self.index.file(path).symbols if path else [s for name in names for s in self.index.defining(name)]
        found = [symbol for symbol in found if symbol.definition.kind != "scope"]
        exact = [symbol for symbol in found if symbol.qualified == qualified]
        if path and exact:
            return exact
        return [
            symbol
            for symbol in found
            if (fold := symbol.file.language.fold)(f".{symbol.qualified}").endswith(fold(f".{qualified}"))
        ]

    def callers(self, symbol: Symbol) -> list[Site]:
        if symbol not in self._callers:
            self._callers[symbol] = in_order(self._find_callers(symbol))
        return self._callers[symbol]

    def callees(self, symbol: Symbol) -> list[Site]:
        """The definitions that a symbol calls, each as the site where it is defined."""
        file, sites = symbol.file, []
        for call in file.facts.calls:
            found = self.target(file, call) if symbol in file.around(call.scope) else None
            if found and isinstance(found.entity, Symbol):
                sites.append(site_of(found.entity, "certain" if found.sure else "likely"))
        return in_order(dict.fromkeys(sites))

    def target(self, file: File, call: Call) -> Resolved | None:
        """What a call runs, or None if that cannot be told."""
        return self._finder.target(file, call)

    def impact(self, symbols: Iterable[Symbol], depth: int) -> list[Site]:
        """Callers, their callers and so on. A call that is only possible is listed, but not followed."""
        frontier: dict[Symbol, Confidence] = dict.fromkeys(symbols, "certain")
        seen, sites = set(frontier), []
        for level in range(1, depth + 1):
            reached: dict[Symbol, Confidence] = {}
            for symbol, so_far in frontier.items():
                for site in self.callers(symbol):
                    sites.append(site := site._replace(confidence=weakest(so_far, site.confidence), depth=level))
                    if site.symbol and site.symbol not in seen and site.confidence != "possible" and not _test_of(site):
                        reached.setdefault(site.symbol, site.confidence)
            if len(reached) > MAX_FOLLOWED and level < depth:
                self.index.cut_short.add(f"callers beyond the first {MAX_FOLLOWED} at depth {level}")
            frontier = dict(list(reached.items())[:MAX_FOLLOWED])
            seen |= reached.keys()
        return in_order(sites)

    def tests(self, symbol: Symbol, depth: int = TEST_DEPTH) -> list[Site]:
        """The tests that reach a symbol, one site each.

        A call need not run, so each step beyond the test's own body adds doubt.
        """
        best: dict[Symbol, Site] = {}
        for site in self.impact([symbol], depth):
            doubt: Confidence = "certain" if site.depth == 1 else "likely" if site.depth == 2 else "possible"
            if site.call and site.call.arguments == NO_CALL and site.depth == 1:
                site = site._replace(confidence="likely")
            found = _test_of(site)
            through_fixture = tests_using(self.index, site.symbol) if site.symbol and not found else []
            for test in [found] if found else through_fixture:
                confidence = weakest(site.confidence, doubt, "certain" if found else "likely")
                if test not in best or CONFIDENCE_RANK[confidence] < CONFIDENCE_RANK[best[test].confidence]:
                    best[test] = site_of(test, confidence)._replace(depth=site.depth + (not found))
        return in_order(best.values())

    def subclasses(self, symbol: Symbol) -> list[Site]:
        return in_order(
            site_of(found)._replace(depth=depth) for found, depth in self.resolver.classes.descendants(symbol)
        )

    def overrides(self, method: Symbol) -> list[Site]:
        """The methods that override or implement this one."""
        namesakes = self.index.defining(method.name, method.file.path)
        return in_order(site_of(other) for other in namesakes if self._overrides.overrides(other, method))

    def overridden(self, method: Symbol) -> list[Site]:
        """The methods that this one overrides or implements."""
        namesakes = self.index.defining(method.name, method.file.path)
        return in_order(site_of(other) for other in namesakes if self._overrides.overrides(method, other))

    def importers(self, entity: Symbol | File) -> list[Site]:
        sites = []
        for file in self.index.mentioning(entity.name) if isinstance(entity, Symbol) else self.index.everything():
            for entry in file.facts.imports:
                found = self.resolver.imported(file, entry)
                modules = (self.resolver.modules(file).find(entry.module, file), found and found.entity)
                paths = {path for module in modules if isinstance(module, Module) for path in module.paths}
                if file.language.full_names and found and isinstance(found.entity, Symbol):
                    paths.add(found.entity.file.path)
                if (
                    entity.path in paths
                    if isinstance(entity, File)
                    else any(o.entity == entity for o in options(found))
                ):
                    guessed = (file.path, entry.module) in self.index.lost_imports
                    sites.append(Site(file, entry.line, None, "likely" if guessed else "certain"))
        return in_order(dict.fromkeys(sites))

    def _find_callers(self, symbol: Symbol) -> Iterator[Site]:
        found, holder = list(self._finder.of(symbol)), self.resolver.holder(symbol)
        if symbol.name in symbol.file.language.constructors and isinstance(holder, Symbol):
            below = [site.symbol for site in self.subclasses(holder) if site.symbol]
            found += self._finder.of_constructor(symbol, [holder, *below])
        for file, call, confidence in found:
            yield Site(file, call.line, file.named_around(call.scope), confidence, call)


def _test_of(site: Site) -> Symbol | None:
    enclosing = site.file.around(site.symbol.scope) if site.symbol else ()
    return next((outer for outer in enclosing if outer.is_test), None)


def site_of(symbol: Symbol, confidence: Confidence = "certain") -> Site:
    """The site where a symbol is defined."""
    return Site(symbol.file, symbol.definition.line, symbol, confidence)


def in_order(sites: Iterable[Site]) -> list[Site]:
    """Sorts sites: the nearest first, then the surest, then by path and line."""
    return sorted(sites, key=lambda site: (site.depth, CONFIDENCE_RANK[site.confidence], site.file.path, site.line))
