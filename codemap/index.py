"""The facts of one tree's files, parsed only when they are first needed."""

from collections.abc import Collection
from functools import cached_property, partial
from itertools import takewhile

from codemap.facts import Facts
from codemap.generated_pages import is_generated_page
from codemap.language import Language
from codemap.registry import Registry, UnusableLanguage, is_built_in
from codemap.store import Store, pack
from codemap.symbols import File, Symbol
from integrations.offload import offload
from integrations.text import decode, wide_to_utf8
from review.tree import Tree


def shared_folders(path: str, other: str) -> int:
    """How many folders two paths have in common, from the root down."""
    pairs = zip(path.split("/")[:-1], other.split("/")[:-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _extracted(path: str, content: bytes | None, registry: Registry) -> tuple[Facts, bytes]:
    from codemap.parsing.extract import extract  # A warm cache need not load the parsers.

    facts = extract(path, content, registry)
    return facts, pack(facts)


class Index:
    """The source files of one tree with their facts, and the search for a name among them."""

    def __init__(self, tree: Tree, store: Store, max_files: int | None = None) -> None:
        """`max_files` bounds how many files are read for one name."""
        self.cut_short: set[str] = set()
        """The names that more than `max_files` files mention."""
        self.lost_imports: set[tuple[str, str]] = set()
        """The path and the module of each import so far met that is meant for the repository, but leads nowhere."""
        self._max_files = max_files
        self._definitions: dict[str, list[Symbol]] | None = None
        self.tree, self.store, self.registry = tree, store, store.registry
        self._files: dict[str, File] = {}
        self._mentions: dict[str, list[str]] = {}

    @cached_property
    def paths(self) -> dict[str, Language]:
        """The language of each file that the map reads."""
        return {path: language for path in self.tree.files() if (language := self.registry.language_of(path))}

    @cached_property
    def absent(self) -> set[str]:
        """The source files that a sparse or partial clone lacks."""
        return {path for path in self.tree.absent() if self.registry.language_of(path)}

    @property
    def loaded(self) -> Collection[File]:
        return self._files.values()

    def is_absent(self, path: str) -> bool:
        return not self.tree.readable(path) and path in self.absent

    def text(self, path: str) -> str:
        """Any file's text. It is empty for a file that cannot be read, and for a page that Tercet generated."""
        content = self.tree.read(path) or b""
        return "" if is_generated_page(path, content) else decode(content) or ""

    def paths_mentioning(self, words: Collection[str], paths: Collection[str]) -> set[str]:
        """Those of `paths` that hold any of the words, but for pages that Tercet generated. They need not be code."""
        found = self.tree.mentioning(words, paths)
        return {path for path in found if not is_generated_page(path, self.tree.read(path) or b"")}

    def key(self, path: str) -> str:
        """The key of a file's facts in the store: its blob id and its ending."""
        return f"{self.tree.files()[path]}{path[path.rfind('.') :].lower()}"

    def file(self, path: str) -> File:
        if path not in self._files:
            language = self.paths[path]
            # That a file is absent says nothing about its blob, so it must not reach the cache.
            facts = Facts(fault="not in this clone") if self.is_absent(path) else self.store.get(self.key(path))
            self._files[path] = File(path, language, facts or self._parse(path))
        return self._files[path]

    def everything(self) -> list[File]:
        """Loads and returns all files. From then on, looking for a definition needs no search."""
        files = [self.file(path) for path in self.paths]
        if self._definitions is None:
            self._definitions = {}
            for symbol in (symbol for file in files for symbol in file.symbols):
                self._definitions.setdefault(symbol.name, []).append(symbol)
        return files

    def mentioning(self, word: str, near: str = "") -> list[File]:
        """The files that hold a word. If there are too many, those closest to the path `near`."""
        if word not in self._mentions:
            self._mentions[word] = sorted(self.tree.mentioning([word], self.paths) | self._in_any_case(word))
        paths = self._mentions[word]
        if language := self.registry.language_of(near):
            # An optional language must not crowd out the callers in another, nor cost their search any parsing.
            paths = [path for path in paths if self.paths[path].family == language.family or is_built_in(path)]
        if self._max_files is not None and len(paths) > self._max_files:
            self.cut_short.add(word)
            paths = sorted(paths, key=lambda path: -shared_folders(path, near))[: self._max_files]
        return [self.file(path) for path in paths]

    def defining(self, name: str, near: str = "") -> list[Symbol]:
        """The definitions of a name, in the language family of the path `near` if one is given."""
        if self._definitions is not None:
            found = [symbol for key in dict.fromkeys([name, name.lower()]) for symbol in self._definitions.get(key, ())]
        else:
            found = [symbol for file in self.mentioning(name, near) for symbol in file.symbols]
        family = (language := self.registry.language_of(near)) and language.family
        return [
            symbol
            for symbol in found
            if symbol.name == symbol.file.language.fold(name)
            if symbol.definition.kind != "scope" and family in (None, symbol.file.language.family)
        ]

    def _parse(self, path: str) -> Facts:
        content = self.tree.read(path)
        try:
            facts, packed = offload(len(content or b""), partial(_extracted, path, content, self.registry))
        except UnusableLanguage as error:
            return Facts(fault=str(error))
        self.store.put({self.key(path): packed})
        return facts

    def _in_any_case(self, word: str) -> set[str]:
        """The files that may hold a word, among those whose language ignores letter case."""
        return {path for path, text in self._lowered.items() if word.lower().encode(errors="replace") in text}

    @cached_property
    def _lowered(self) -> dict[str, bytes]:
        paths = (path for path, language in self.paths.items() if language.ignores_case)
        return {path: wide_to_utf8(self.tree.read(path) or b"").lower() for path in paths}
