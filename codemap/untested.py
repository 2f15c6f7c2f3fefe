"""What tests may reach, so that it is safe to say of the rest that none does.

Calls alone would miss callbacks, tables and reflection, and so accuse code that is tested. Here code reaches every
definition whose name it mentions, in any letter case, be it in a string.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from codemap.flows import MAIN_GUARD, entry_kind
from codemap.mentions import TEXT_DOCUMENTS, words
from codemap.network import Caller, Network
from codemap.symbols import File, Symbol
from codemap.unused import CALLED_BY_CONVENTION, PLAIN_DECORATORS
from integrations.text import decode
from review.languages import is_asset, is_prose

OWN_PICTURE = '<meta name="generator" content="tercet map view">'
"""Marks a file that names the code without using it."""
RUNS_THE_PROGRAM = re.compile(
    r"(?i)client|request|http|fetch|serve|browser|curl|process|popen|spawn|exec|system|runpy|runner|invoke|command"
    r"|signal|event|mvc|\b(app|cli|main|run|sh|visit)\b|[\"'`]/"
)
"""Signs that a test may start a route, a command or a task without naming its function."""
_TEST_PATH = re.compile(r"(?i)test|spec|e2e|\.(bats|feature|robot|t)$")
_EXPORTS = re.compile(r"__all__\s*=\s*[\[(][^\])]*|\bexport\s*\{[\w\s,]*\}|\bmodule\.exports\s*=\s*\{[\w\s,]*\}")
_DOCTEST = re.compile(r">>> .*")
_JOINED = re.compile(r"""["'`](\w{2,40})(?:["'] ?[.+] ?[\w$]|[$#]?\{|%s)|(?:\}|%s|[.+] ?["'])(\w{3,40})["'`]""")


class Reach:
    """All that a test may reach."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._named: defaultdict[bytes, list[Symbol]] = defaultdict(list)
        self._aliases: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self._texts: dict[Caller, str] = {}
        self._implied: defaultdict[Caller, list[Symbol]] = defaultdict(list)
        self._called = {call.name for file in network.files if not file.holds_tests for call in file.facts.calls}

    def reached(self) -> set[Caller]:
        index = self._network.atlas.index
        texts = dict(self._read())
        code = [file for file in index.everything() if not file.holds_tests]
        for file in index.everything():
            self._add_aliases(file)
        for file in code:
            self._add(file, texts.pop(file.path, ""))
        inline = [symbol for file in code for symbol in file.symbols if symbol.is_test]
        tests = [text for path, text in texts.items() if path in index.paths or _TEST_PATH.search(path)]
        tests += [self._texts[symbol] for symbol in inline]
        tests += _DOCTEST.findall("\n".join(self._texts.values()))
        if not any(tests):
            return set()
        starts: list[Caller] = [*code, *inline]
        if any(map(RUNS_THE_PROGRAM.search, tests)):
            starts += [symbol for file in code for symbol in file.symbols if entry_kind(symbol)]
        else:
            self._texts |= {file: MAIN_GUARD.split(self._texts[file])[0] for file in code}
        return self._spread([*starts, *self._mentioned("\n".join({*texts.values(), *tests, "default"}))])

    def _read(self) -> Iterator[tuple[str, str]]:
        """Yields the text of each file. Of a document, only its examples can run."""
        tree = self._network.atlas.index.tree
        for path in tree.files():
            text = "" if is_asset(path) else decode(tree.read(path) or b"") or ""
            if is_prose(path) or TEXT_DOCUMENTS.search(path):
                yield path, "\n".join(_DOCTEST.findall(text))
            elif OWN_PICTURE not in text[:1000] or path in self._network.atlas.index.paths:
                yield path, text

    def _add(self, file: File, text: str) -> None:
        """Gives each line to the definitions that begin on it, or else to the innermost one around it."""
        lines = text.split("\n")
        owners: dict[int, Caller] = {}
        held: defaultdict[Caller, list[str]] = defaultdict(list)
        for symbol in file.symbols:
            first, last = symbol.definition.line, symbol.definition.end_line
            self._implied[self._runner(symbol)].append(symbol)
            if symbol.definition.kind != "scope":
                for word in _words(symbol.name):
                    self._named[word].append(symbol)
                held[symbol] += lines[first - 1 : first]
                owners |= dict.fromkeys(range(first, last + 1), symbol)
        for number, line in enumerate(lines, 1):
            held[owners.get(number, file)].append(line)
        self._texts |= {owner: "\n".join(own) for owner, own in held.items()}
        self._texts[file] = _EXPORTS.sub("", self._texts.get(file, ""))

    def _add_aliases(self, file: File) -> None:
        renamed = [(entry.name, entry.member) for entry in file.facts.imports if entry.name != entry.member]
        renamed += [(binding.name, binding.chain) for binding in file.facts.bindings if binding.name == "default"]
        for alias, name in renamed:
            for word in _words(alias):
                self._aliases[word].update(_words(name))

    def _runner(self, symbol: Symbol) -> Caller:
        """What may run a definition without naming it: its class, the code around it, or nothing but itself."""
        definition, resolver = symbol.definition, self._network.atlas.resolver
        holder, language = resolver.holder(symbol), symbol.file.language
        around = holder if isinstance(holder, Symbol) else symbol.parent or symbol.file
        if entry_kind(symbol) and not symbol.is_member:
            return symbol
        is_special = (
            CALLED_BY_CONVENTION.fullmatch(symbol.name)
            or symbol.name in language.constructors
            or not _words(symbol.name)
            or not all(map(PLAIN_DECORATORS.match, definition.decorators))
        )
        if is_special or definition.kind == "scope" or (definition.kind == "class" and definition.bases):
            return around
        if isinstance(holder, Symbol):
            is_open = language.structural or None in resolver.ancestry(holder) or symbol.parent != holder
            return holder if is_open or symbol.name not in self._called else symbol
        return around if holder or symbol.parent else symbol

    def _spread(self, queue: list[Caller]) -> set[Caller]:
        reached: set[Caller] = set()
        for caller in queue:
            if caller not in reached:
                reached.add(caller)
                imports = caller.facts.imports if isinstance(caller, File) else ()
                imported = Counter(word for entry in imports for word in _words(entry.member))
                queue += self._mentioned(self._texts.get(caller, ""), imported)
                queue += (*self._network.callees.get(caller, ()), *self._implied.get(caller, ()))
        return reached

    def _mentioned(self, text: str, imported: Counter[bytes] | None = None) -> Iterator[Symbol]:
        """Yields the definitions that the text names for the first time. To import a name is not to use it."""
        names = list(Counter(_words(text)) - imported if imported else set(_words(text)))
        for start, end in set(_JOINED.findall(text)):
            names += self._joined(start.lower().encode(), end.lower().encode())
        for name in names:
            names += self._aliases.pop(name, ())
            yield from self._named.pop(name, ())

    def _joined(self, start: bytes, end: bytes) -> list[bytes]:
        """The names that code may put together, as in `"visit_" + kind` or `f"{kind}_changed"`."""
        return [name for name in self._named if name.startswith(start) and name.endswith(end)]


def _words(text: str) -> list[bytes]:
    return words(text.lower())
