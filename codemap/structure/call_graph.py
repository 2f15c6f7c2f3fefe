"""Every call in a tree that leads to one of its own definitions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from codemap.code_map import CodeMap
from codemap.facts import TOP
from codemap.symbols import File, Symbol

Caller = Symbol | File
"""A file stands for its own top level."""


class CallGraph:
    """The callers and callees of each definition."""

    def __init__(self, code_map: CodeMap, *, with_tests: bool = True) -> None:
        """Resolves every call. Tests often make most of the calls, so leaving them out is much quicker."""
        self.code_map = code_map
        self.files = [file for file in code_map.index.everything() if with_tests or not file.holds_tests]
        self.callees: defaultdict[Caller, set[Symbol]] = defaultdict(set)
        self.callers: defaultdict[Symbol, set[Caller]] = defaultdict(set)
        self.unresolved: defaultdict[Caller, set[str]] = defaultdict(set)
        """The names that are called on something unknown."""
        self.certain_lines: dict[tuple[Caller, Symbol], int] = {}
        """For a caller and a callee, the line of a call between them that rests on no guess."""
        for file in self.files:
            self._add_calls(file)

    def _add_calls(self, file: File) -> None:
        around = {scope: file.named_around(scope) or file for scope in {call.scope for call in file.facts.calls}}
        for call in file.facts.calls:
            caller = around[call.scope]
            if (found := self.code_map.target(file, call)) is None:
                self.unresolved[caller].add(call.name)
            elif isinstance(found.entity, Symbol):
                self.callees[caller].add(found.entity)
                self.callers[found.entity].add(caller)
                if found.sure:
                    self.certain_lines.setdefault((caller, found.entity), call.line)

    @cached_property
    def functions(self) -> list[Symbol]:
        """The functions outside tests."""
        return [
            symbol
            for file in self.files
            if not file.holds_tests
            for symbol in file.symbols
            if symbol.definition.kind == "function"
        ]

    def users(self, symbol: Symbol) -> int:
        """How many functions outside tests call it."""
        return sum(not file_of(caller).holds_tests for caller in self.callers.get(symbol, ()))

    def reached_from(self, starts: Iterable[Caller]) -> set[Caller]:
        """All that may run from `starts`.

        It errs on the side of reaching: an unknown receiver may be any function of that name, or an override.
        """
        named: defaultdict[str, list[Symbol]] = defaultdict(list)
        for symbol in self.functions:
            named[symbol.name].append(symbol)
        reached = set(queue := list(starts))
        for caller in queue:
            callees = self.callees.get(caller, set())
            names = self.unresolved.get(caller, set()) | {callee.name for callee in callees if callee.is_member}
            namesakes = [symbol for name in names for symbol in named.pop(name, ())]
            for symbol in (*callees, *namesakes, *implied(caller)):
                if symbol not in reached:
                    reached.add(symbol)
                    queue.append(symbol)
        return reached


def file_of(caller: Caller) -> File:
    return caller if isinstance(caller, File) else caller.file


def implied(caller: Caller) -> list[Symbol]:
    """What runs with no call that names it: a function's closures, and a class's special methods."""
    if isinstance(caller, File):
        return []
    held, end = [], caller.definition.end_line
    for symbol in caller.file.symbols[caller.scope + 1 :]:
        if symbol.definition.line > end:
            break
        special = (
            symbol.name.startswith("__")
            or symbol.name in symbol.file.language.constructors
            or symbol.definition.decorators
        )
        if caller.definition.kind != "class" or special:
            held.append(symbol)
    return held


def sort_key(caller: Caller) -> tuple[str, int]:
    """A sort key that is the same in every run."""
    return (caller.path, TOP) if isinstance(caller, File) else (caller.file.path, caller.scope)
