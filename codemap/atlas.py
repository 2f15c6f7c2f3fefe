"""The questions that the map answers."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from codemap.facts import NO_CALL, TOP, Call
from codemap.index import File, Index, Symbol
from codemap.modules import Module
from codemap.resolve import Meaning, Outside, Resolver

Confidence = Literal["certain", "likely", "possible"]
DOUBT: dict[Confidence, int] = {"certain": 0, "likely": 1, "possible": 2}
FEW = 3
"""A call through a base class likely reaches an override when no more than this many methods have the name."""
TEST_DEPTH = 3
MOST_FOLLOWED = 40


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
    return max(confidences, key=DOUBT.__getitem__)


class Atlas:
    def __init__(self, index: Index) -> None:
        self.index, self.resolver = index, Resolver(index)
        self._callers: dict[Symbol, list[Site]] = {}

    def find(self, name: str) -> list[Symbol]:
        """`name`, `Class.name` or `path::Class.name`."""
        path, _, qualified = name.rpartition("::")
        if path and path not in self.index.paths:
            path, qualified = "", name.replace("::", ".")
        found = self.index.file(path).symbols if path else self.index.defining(qualified.rpartition(".")[2])
        exact = [each for each in found if each.qualified == qualified]
        return exact if path and exact else [each for each in found if f".{each.qualified}".endswith(f".{qualified}")]

    def callers(self, symbol: Symbol) -> list[Site]:
        if symbol not in self._callers:
            self._callers[symbol] = _ordered(self._find_callers(symbol))
        return self._callers[symbol]

    def callees(self, symbol: Symbol) -> list[Site]:
        """Each site is where something that it calls is defined."""
        file, sites = symbol.file, []
        for call in file.facts.calls:
            if symbol in file.around(call.scope) and (found := self.target(file, call)):
                if isinstance(found.thing, Symbol):
                    sites.append(_at(found.thing, "certain" if found.sure else "likely"))
        return _ordered(dict.fromkeys(sites))

    def target(self, file: File, call: Call) -> Meaning | None:
        found = self.resolver.evaluate(file, call.scope, call.chain, call.line)
        return self.resolver.member(found.thing, "default") if found and isinstance(found.thing, Module) else found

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
            if len(reached) > MOST_FOLLOWED and level < depth:
                self.index.cut_short.add(f"callers beyond the first {MOST_FOLLOWED} at depth {level}")
            frontier = dict(list(reached.items())[:MOST_FOLLOWED])
            seen |= reached.keys()
        return _ordered(sites)

    def tests(self, symbol: Symbol, depth: int = TEST_DEPTH) -> list[Site]:
        """One site for each test. A call need not run, so each step beyond the test's own body adds doubt."""
        best: dict[Symbol, Site] = {}
        for site in self.impact([symbol], depth):
            doubt: Confidence = "certain" if site.depth == 1 else "likely" if site.depth == 2 else "possible"
            if site.call and site.call.arguments == NO_CALL and site.depth == 1:
                site = site._replace(confidence="likely")
            for test in [found] if (found := _test_of(site)) else self._users_of_fixture(site):
                confidence = weakest(site.confidence, doubt, "certain" if found else "likely")
                if test not in best or DOUBT[confidence] < DOUBT[best[test].confidence]:
                    best[test] = _at(test, confidence)._replace(depth=site.depth + (not found))
        return _ordered(best.values())

    def subclasses(self, symbol: Symbol) -> list[Site]:
        sites, frontier, seen = [], [(symbol, 1)], {symbol}
        for base, depth in frontier:
            for each in (each for file in self.index.mentioning(base.name, base.file.path) for each in file.symbols):
                if each.definition.bases and each not in seen and base in self.resolver.ancestry(each):
                    seen.add(each)
                    frontier.append((each, depth + 1))
                    sites.append(_at(each, "certain")._replace(depth=depth))
        return _ordered(sites)

    def importers(self, thing: Symbol | File) -> list[Site]:
        sites = []
        for file in self.index.mentioning(thing.name) if isinstance(thing, Symbol) else self.index.everything():
            for entry in file.facts.imports:
                found = self.resolver.imported(file, entry)
                modules = (self.resolver.modules(file).find(entry.module, file), found and found.thing)
                paths = {path for module in modules if isinstance(module, Module) for path in module.paths}
                if thing.path in paths if isinstance(thing, File) else found and found.thing == thing:
                    sites.append(Site(file, entry.line, None, "certain"))
        return _ordered(dict.fromkeys(sites))

    def _find_callers(self, symbol: Symbol) -> Iterator[Site]:
        holder = self.resolver.holder(symbol)
        if symbol.name in symbol.file.language.constructors and isinstance(holder, Symbol):
            yield from self.callers(holder)
        names = [symbol.name]
        for name in names:
            for file in self.index.mentioning(name, symbol.file.path):
                if file.language.family != symbol.file.language.family:
                    continue
                names += [alias for alias in self._aliases(file, symbol, name) if alias not in names]
                for call in file.calls.get(name, ()):
                    if confidence := self._reaches(file, call, symbol):
                        around = next(file.around(call.scope), None)
                        yield Site(
                            file, call.line, around, "possible" if call.arguments == NO_CALL else confidence, call
                        )

    def _aliases(self, file: File, symbol: Symbol, name: str) -> Iterator[str]:
        imported = (each for each in file.facts.imports if each.member == name != each.name)
        assigned = (each for each in file.facts.bindings if each.scope == TOP and each.chain.rpartition(".")[2] == name)
        for each in (*imported, *assigned):
            if (found := self.resolver.evaluate(file, each.scope, each.name)) and found.thing == symbol:
                yield each.name.rpartition(".")[2]

    def _reaches(self, file: File, call: Call, symbol: Symbol) -> Confidence | None:
        found = self.target(file, call)
        if found is None:
            return self._by_name(call, symbol) if call.name == symbol.name else None
        if found.thing is Outside.OUTSIDE or not isinstance(other := found.thing, Symbol):
            return None
        if (other.file, other.qualified) == (symbol.file, symbol.qualified):
            return "certain" if found.sure else "likely"
        first = call.chain.partition(".")[0].removesuffix("()")
        if first in file.language.super_names or not self._overrides(symbol, other):
            return None
        return "likely" if len(self._namesakes(symbol)) <= FEW else "possible"

    def _overrides(self, symbol: Symbol, other: Symbol) -> bool:
        holder = self.resolver.holder(symbol)
        return (
            isinstance(holder, Symbol)
            and other.is_member
            and self.resolver.holder(other) in self.resolver.ancestry(holder)
        )

    def _by_name(self, call: Call, symbol: Symbol) -> Confidence | None:
        if not symbol.is_member or "." not in call.chain:
            return "possible"
        alone = all(
            each == symbol or self._overrides(each, symbol) or self._overrides(symbol, each)
            for each in self._namesakes(symbol)
        )
        return "likely" if alone and symbol.name not in symbol.file.language.common_methods else "possible"

    def _namesakes(self, symbol: Symbol) -> list[Symbol]:
        found = self.index.defining(symbol.name, symbol.file.path)
        others = {(each.file, each.qualified): each for each in found if each.is_member and not each.file.holds_tests}
        return list((others | {(symbol.file, symbol.qualified): symbol}).values())

    def _users_of_fixture(self, site: Site) -> list[Symbol]:
        fixture = site.symbol
        names = [name for name, found in site.file.fixtures.items() if fixture in found]
        return [
            each
            for name in names
            for file in self.index.mentioning(name, site.file.path)
            for each in file.symbols
            if any(parameter.name == name for parameter in each.definition.parameters)
            if each.is_test and self.resolver.fixture(each, name) == fixture
        ]


def _test_of(site: Site) -> Symbol | None:
    return next((each for each in site.file.around(site.symbol.scope) if each.is_test), None) if site.symbol else None


def _at(symbol: Symbol, confidence: Confidence) -> Site:
    return Site(symbol.file, symbol.definition.line, symbol, confidence)


def _ordered(sites: Iterable[Site]) -> list[Site]:
    return sorted(sites, key=lambda site: (site.depth, DOUBT[site.confidence], site.file.path, site.line))
