"""Which languages the map reads, and which of them a file is in. Each is a query file and a little data."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from codemap.added_languages import (
    NOTHING_ADDED,
    AddedFiles,
    InvalidLanguage,
    parse_toml,
    read_added,
    validate_language,
)
from codemap.language import Language
from integrations.grammars import GRAMMARS, Grammar, grammar_for, is_installed
from review.english import how_to_install
from review.languages import endings_of, suffix_of

FOLDER = Path(__file__).parent / "languages"
EXTRAS = {"tree_sitter_language_pack": "language-pack"}
"""The extra that installs a grammar's package, where that is not `languages`."""


class UnusableLanguage(Exception):
    """Why no file of a language can be read, and the cure. It says nothing about a file, so it is never cached."""


class LanguageEntry(NamedTuple):
    """A language, and what it takes to read it."""

    language: Language
    grammar: Grammar
    queries: tuple[Path, ...]
    added_by: Path | None = None
    """The operator's file that describes it."""

    @property
    def cure(self) -> str:
        """What to do if the grammar is missing or does not work."""
        if self.added_by:
            return f"Check {self.added_by}, and that `{self.grammar.package}` is installed in Tercet's environment."
        is_core = self.grammar in GRAMMARS.values()
        return how_to_install("" if is_core else EXTRAS.get(self.grammar.package, "languages"))


class Registry:
    """Tercet's languages and an operator's, as their files were at one moment."""

    def __init__(self, added: AddedFiles) -> None:
        self.added = added
        self.faults = list(added.faults)
        """What is wrong with the operator's files. A language with a fault is left out."""
        self._own: list[LanguageEntry] = []
        self._texts = dict(added.files)
        for path in (path for path in self._texts if path.suffix.lower() == ".toml"):
            try:
                self._own.append(self._added_entry(path))
            except InvalidLanguage as fault:
                self.faults.append(f"{path}: {fault}")

    def __reduce__(self) -> tuple[Callable[[AddedFiles], "Registry"], tuple[AddedFiles]]:
        """Another process gets the very same files, and loads them once."""
        return _registry, (self.added,)

    @cached_property
    def entries(self) -> list[LanguageEntry]:
        return [*packaged().values(), *self._own]

    def entry_of(self, path: str) -> LanguageEntry | None:
        """The language that a file's ending stands for, whether or not its grammar is installed."""
        # The names in minified code are a letter long, and would match everything.
        return None if path.endswith(".min.js") else self._by_suffix.get(suffix_of(path))

    def language_of(self, path: str) -> Language | None:
        """The language in which the map reads a file, if it can."""
        entry = self.entry_of(path)
        return entry.language if entry and is_installed(entry.grammar) else None

    def entry_for_text(self, path: str, text: str) -> LanguageEntry | None:
        """The language that parses a file. Its text may overrule its ending, as for a header in Objective-C."""
        usual, suffix = self.entry_of(path), suffix_of(path)
        if usual is None or usual.added_by:
            return usual
        entries = (entry for entry in self.entries if suffix in entry.language.claims and is_installed(entry.grammar))
        return next((entry for entry in entries if re.search(entry.language.claims[suffix], text)), usual)

    def query_text(self, path: Path) -> str:
        return self._texts[path] if path in self._texts else path.read_text(encoding="utf-8")

    @cached_property
    def _by_suffix(self) -> dict[str, LanguageEntry]:
        """Of two languages with one ending, the operator's wins."""
        return {suffix.lower(): entry for entry in self.entries for suffix in entry.language.extensions}

    def _added_entry(self, path: Path) -> LanguageEntry:
        data = parse_toml(self._texts[path])
        like = data.pop("like", None)
        if like is not None and not (isinstance(like, str) and like in packaged()):
            raise InvalidLanguage(f"`like` is {like!r}. Make it one of: {', '.join(packaged())}.")
        model = packaged().get(like or "")
        language = validate_language(_joined(data, _data(like) if like else None))
        for suffix in language.extensions:
            if grammar := grammar_for(suffix):
                raise InvalidLanguage(
                    f"{suffix} is {grammar.name}, which the checks rely on. Take it out of `extensions`."
                )
            if other := next((entry for entry in self._own if suffix in entry.language.extensions), None):
                raise InvalidLanguage(f"{other.added_by} has the ending {suffix} too. Keep it in one of them.")
        if not (
            grammar := Grammar.at(language.name, language.grammar) if language.grammar else model and model.grammar
        ):
            raise InvalidLanguage(
                '`grammar` is missing. Name the Python module that holds it, such as "tree_sitter_haskell".'
            )
        queries = model.queries if model and "queries" not in data else map(self._query_path, language.queries)
        return LanguageEntry(language, grammar, tuple(queries), path)

    def _query_path(self, name: str) -> Path:
        if (own := self.added.folder / name) in self._texts:
            return own
        if (FOLDER / name) in FOLDER.glob("*.scm"):
            return FOLDER / name
        raise InvalidLanguage(
            f"`queries` names {name}, which is neither beside it nor one of Tercet's. Add it, or fix the name."
        )


def load_registry(home: Path | None = None) -> Registry:
    """Tercet's languages, with those that the operator has put in `home`."""
    return _registry(read_added(home) if home else NOTHING_ADDED)


def is_built_in(path: str) -> bool:
    """Whether a file is in one of the languages whose grammars are sound enough for a review to judge by."""
    return bool(grammar_for(path) and load_registry().entry_of(path))


@cache
def packaged() -> Mapping[str, LanguageEntry]:
    """Tercet's own languages, by the names of their files."""
    return {name: _packaged_entry(name) for name in sorted(path.stem for path in FOLDER.glob("*.toml"))}


@lru_cache(maxsize=8)
def _registry(added: AddedFiles) -> Registry:
    return Registry(added)


def _packaged_entry(name: str) -> LanguageEntry:
    data = _data(name)
    data.setdefault("extensions", endings_of(name))
    language = Language(**data)
    return LanguageEntry(language, _grammar(name), tuple(FOLDER / query for query in language.queries))


def _grammar(name: str) -> Grammar:
    data = _file(name)
    if "grammar" in data:
        return Grammar.at(data["name"], data["grammar"])
    return GRAMMARS.get(name) or _grammar(data["like"])


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _data(name: str) -> dict[str, Any]:
    data = dict(_file(name))
    like = data.pop("like", None)
    return _joined(data, _data(like) if like else None)


def _joined(data: dict[str, Any], like: dict[str, Any] | None) -> dict[str, Any]:
    """A language's data with what it inherits from the one that it is `like`, whose family it joins."""
    inherited = {key: value for key, value in (like or {}).items() if key not in ("name", "extensions")}
    return {"family": data.get("name", "")} | inherited | data
