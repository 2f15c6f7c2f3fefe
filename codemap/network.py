"""Every call in a tree that leads to one of its own definitions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from codemap.atlas import Atlas
from codemap.index import File, Symbol

Caller = Symbol | File
"""A file stands for its own top level."""


class Network:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self.files = atlas.index.everything()
        self.callees: defaultdict[Caller, set[Symbol]] = defaultdict(set)
        self.callers: defaultdict[Symbol, set[Caller]] = defaultdict(set)
        self.unresolved: defaultdict[Caller, set[str]] = defaultdict(set)
        """The names that are called on something unknown."""
        for file in self.files:
            for call in file.facts.calls:
                caller = file.named_around(call.scope) or file
                if (found := atlas.target(file, call)) is None:
                    self.unresolved[caller].add(call.name)
                elif isinstance(found.thing, Symbol):
                    self.callees[caller].add(found.thing)
                    self.callers[found.thing].add(caller)

    @cached_property
    def functions(self) -> list[Symbol]:
        """Those outside tests."""
        return [
            s for file in self.files if not file.holds_tests for s in file.symbols if s.definition.kind == "function"
        ]

    def users(self, symbol: Symbol) -> int:
        """How many functions outside tests call it."""
        return sum(not file_of(each).holds_tests for each in self.callers.get(symbol, ()))

    def reached_from(self, starts: Iterable[Caller]) -> set[Caller]:
        """Errs on the side of reaching: an unknown receiver may be any function of that name, or an override."""
        named: defaultdict[str, list[Symbol]] = defaultdict(list)
        for each in self.functions:
            named[each.name].append(each)
        reached = set(queue := list(starts))
        for caller in queue:
            callees = self.callees.get(caller, set())
            names = self.unresolved.get(caller, set()) | {each.name for each in callees if each.is_member}
            for each in (*callees, *(each for name in names for each in named.pop(name, ())), *_inside(caller)):
                if each not in reached:
                    reached.add(each)
                    queue.append(each)
        return reached


def file_of(caller: Caller) -> File:
    return caller if isinstance(caller, File) else caller.file


def _inside(caller: Caller) -> list[Symbol]:
    """What runs with no call that names it: a function's closures, and a class's special methods."""
    if isinstance(caller, File):
        return []
    held, end = [], caller.definition.end_line
    for each in caller.file.symbols[caller.scope + 1 :]:
        if each.definition.line > end:
            break
        special = (
            each.name.startswith("__") or each.name in each.file.language.constructors or each.definition.decorators
        )
        if caller.definition.kind != "class" or special:
            held.append(each)
    return held
