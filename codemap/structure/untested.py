"""What tests may reach, so that it is safe to say of the rest that none does.

Calls alone would miss callbacks, tables and reflection, and so accuse code that is tested. Here code reaches every
definition whose name it mentions, be it in a string.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codemap.built_names import as_prefix, as_suffix
from codemap.structure.call_graph import Caller, CallGraph
from codemap.structure.flows import MAIN_GUARD, entry_kind
from codemap.structure.unused import CALLED_BY_CONVENTION, PLAIN_DECORATORS
from codemap.structure.word_counts import TEXT_DOCUMENTS, words
from codemap.symbols import File, Symbol
from review.languages import is_asset
from review.paths import is_doc, is_test

RUNS_THE_PROGRAM = re.compile(
    r"(?i)client|request|http|fetch|serve|browser|curl|process|popen|spawn|exec|system|runpy|runner|invoke|command"
    r"|signal|event|mvc|\b(app|cli|main|run|sh|visit)\b|[\"'`]/"
)
"""Signs that a test may start a route, a command or a task without naming its function."""
_WRAPPERS = re.compile(r"\W*(\w+\.)*(overload|(async)?contextmanager|(lru_)?cache|wraps|final|abstractmethod|setter)\b")
"""Decorators that do not hand a function to anyone who could call it."""
_DOCTEST = re.compile(r">>> .*|```(?:rust|no_run|should_panic)?\n(?:[ \t]*//[/!](?! ```).*\n)+")
_COMMENT = re.compile(r'''(?m)^[ \t]*(?:(?:#[ :](?! *define)|//).*|/\*[\s\S]*?\*/)|(?:\A|:\n)[ \t]*r?"""[\s\S]*?"""''')
_IMPORT_OR_EXPORT = re.compile(
    r"(?m)^[ \t]*(?:from \S+ import (?:\([^)]*\)|[\w ,]+)|(?:(?:import|export)[\w ,]*|const )\{[\w\s,]*\}"
    r"|import (?:static )?[\w.]+;?$|__all__\s*=\s*[\[(][^\])]*|module\.exports\s*=\s*\{[\w\s,]*\})"
)
_PREFIX_OR_SUFFIX = re.compile(as_prefix(r"(\w{2,40})") + "|" + as_suffix(r"(\w{3,40})"))


class ReachOfTests(NamedTuple):
    from_tests: frozenset[Caller]
    """What tests name or start, and all that this leads to."""
    in_any_way: frozenset[Caller]
    """That, and all that settings, templates and code that runs on import lead to."""


def reach_of_tests(call_graph: CallGraph) -> ReachOfTests:
    """What tests may reach. The network need not include the tests."""
    index = call_graph.code_map.index
    texts = dict(_texts(call_graph))
    doctests = [example for text in texts.values() for example in _DOCTEST.findall(text)]
    code = [file for file in index.everything() if not file.holds_tests]
    graph = _MentionGraph(call_graph, {file: texts.pop(file.path, "") for file in code})
    inline = [symbol for file in code for symbol in file.symbols if symbol.is_test or _may_test(file.path)]
    tests = [text for path, text in texts.items() if path in index.paths or _may_test(path)]
    tests += [*doctests, *(graph.texts.get(symbol, "") for symbol in inline)]
    if not any(tests):
        return ReachOfTests(frozenset(), frozenset())
    starts: list[Caller] = [*inline]
    if any(map(RUNS_THE_PROGRAM.search, tests)):
        starts += [symbol for file in code for symbol in file.symbols if entry_kind(symbol)]
    else:
        graph.texts |= {file: MAIN_GUARD.split(graph.texts[file])[0] for file in code}
    from_tests = graph.spread(starts, _COMMENT.sub("\n", "\n".join(tests)) + "\n".join(doctests))
    # A default export is imported under any name.
    return ReachOfTests(from_tests, graph.spread([*code], "\n".join([*texts.values(), "default"])))


def _may_test(path: str) -> bool:
    """Whether a file may hold tests of a kind that the map does not know."""
    return is_test(path) or bool(re.search(r"(?i)e2e|cypress|(^|/)steps/|\.(bats|feature|robot|t)$", path))


def _texts(call_graph: CallGraph) -> Iterator[tuple[str, str]]:
    """Yields the text of each file. Of a document, only the examples can run."""
    index = call_graph.code_map.index
    for path in index.tree.files():
        text = "" if is_asset(path) else index.text(path).replace("\r\n", "\n")
        if path not in index.paths and (is_doc(path) or TEXT_DOCUMENTS.search(path)):
            yield path, "\n".join(_DOCTEST.findall(text))
        else:
            yield path, text


class _MentionGraph:
    """Definitions, joined by the names that their text mentions."""

    def __init__(self, call_graph: CallGraph, code: dict[File, str]) -> None:
        self._call_graph, self._resolver = call_graph, call_graph.code_map.resolver
        self._called = {call.name for file in code for call in file.facts.calls}
        self._named: defaultdict[bytes, list[Symbol]] = defaultdict(list)
        self._caseless: defaultdict[bytes, list[Symbol]] = defaultdict(list)
        self._aliases: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self._implied: defaultdict[Caller, list[Symbol]] = defaultdict(list)
        self._reached: set[Caller] = set()
        self.texts: dict[Caller, str] = {}
        """Without comments, imports and inner definitions."""
        for file in call_graph.code_map.index.everything():
            self._add_aliases(file)
        for file, text in code.items():
            self._add(file, text)

    def spread(self, starts: list[Caller], text: str) -> frozenset[Caller]:
        """Adds what these definitions and this text lead to, and returns all that is reached so far."""
        queue = [*starts, *self._ready(self._mentioned(text))]
        for caller in queue:
            if caller not in self._reached:
                self._reached.add(caller)
                # A file's callees include those under its `__main__` guard, so only its text counts.
                queue += self._call_graph.callees.get(caller, ()) if isinstance(caller, Symbol) else ()
                queue += self._implied.get(caller, ())
                queue += self._ready(self._mentioned(self.texts.get(caller, "")))
        return frozenset(self._reached)

    def _ready(self, symbols: Iterable[Symbol]) -> Iterator[Symbol]:
        """Yields those that can run now. A method waits until something has used its class."""
        for symbol in symbols:
            if (parent := symbol.parent) and parent.definition.kind == "class" and parent not in self._reached:
                self._implied[parent].append(symbol)
            else:
                yield symbol

    def _add(self, file: File, text: str) -> None:
        """Gives each line to the definitions that begin on it, and to the innermost one around it."""
        lines = text.split("\n")
        owners: dict[int, Caller] = {}
        held: defaultdict[Caller, list[str]] = defaultdict(list, {file: []})
        for symbol in file.symbols:
            first, last = symbol.definition.line, symbol.definition.end_line
            self._implied[self._runner(symbol)].append(symbol)
            if symbol.definition.kind != "scope":
                named = self._caseless if file.language.ignores_case else self._named
                for word in words(file.language.fold(symbol.name)):
                    named[word].append(symbol)
                held[symbol] += lines[first - 1 : first]
                owners |= dict.fromkeys(range(first, last + 1), symbol)
        for number, line in enumerate(lines, 1):
            held[owners.get(number, file)].append(line)
        for owner, own in held.items():
            self.texts[owner] = _IMPORT_OR_EXPORT.sub("", _COMMENT.sub("\n", "\n".join(own)))

    def _add_aliases(self, file: File) -> None:
        renamed = [(entry.name, entry.member) for entry in file.facts.imports if entry.name != entry.member]
        renamed += [(binding.name, binding.chain) for binding in file.facts.bindings if binding.name == "default"]
        for alias, name in renamed:
            for word in words(alias):
                self._aliases[word].update(words(name))

    def _runner(self, symbol: Symbol) -> Caller:
        """What may run a definition without naming it: its class, the code around it, or nothing but itself."""
        definition, language = symbol.definition, symbol.file.language
        holder, is_called = self._resolver.holder(symbol), symbol.name in self._called
        around = holder if isinstance(holder, Symbol) else symbol.parent or symbol.file
        if entry_kind(symbol) and not symbol.is_member:
            return symbol
        is_special = (
            CALLED_BY_CONVENTION.fullmatch(symbol.name)
            or symbol.name in language.constructors
            or not words(symbol.name)
            or not all(PLAIN_DECORATORS.match(mark) or _WRAPPERS.match(mark) for mark in definition.decorators)
        )
        if is_special or definition.kind == "scope":
            return around
        if isinstance(holder, Symbol):
            is_open = language.structural or None in self._resolver.ancestry(holder) or symbol.parent != holder
            return symbol if is_called and not is_open else holder
        if definition.bases and not is_called:
            # A framework finds it by its base.
            return next(iter(self._resolver.ancestry(symbol)[1:]), None) or around
        return around if holder or symbol.parent else symbol

    def _mentioned(self, text: str) -> Iterator[Symbol]:
        """Yields the definitions that the text is the first to name, or whose names it may put together."""
        names = list(set(words(text)))
        for start, end in set(_PREFIX_OR_SUFFIX.findall(text)):
            names += [name for name in self._named if name.startswith(start.encode()) and name.endswith(end.encode())]
        for name in names:
            names += self._aliases.pop(name, ())
            yield from (*self._named.pop(name, ()), *self._caseless.pop(name.lower(), ()))
