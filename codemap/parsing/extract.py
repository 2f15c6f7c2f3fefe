"""Parses a file, and runs its language's query on it."""

import re
from functools import lru_cache

from tree_sitter import Node, Query, QueryError

from codemap.facts import PARTLY_READ, Facts
from codemap.parsing import components, notebooks
from codemap.parsing.matches import Matches
from codemap.parsing.reader import Reader
from codemap.parsing.rewrites import parsable
from codemap.registry import LanguageEntry, Registry, UnusableLanguage, packaged
from integrations.encodings import read_text
from integrations.grammars import MAX_CODE_LINES, load, parse_in_pieces
from review.languages import belies_ending, suffix_of


def extract(path: str, content: bytes | None, registry: Registry) -> Facts:
    """The facts of a file that the map reads. Raises `UnusableLanguage` if the fault lies with its language instead."""
    if (text := None if content is None else read_text(path, content)) is None:
        return Facts(fault="too large, or not text")
    entry, suffix = registry.entry_for_text(path, text), suffix_of(path)
    assert entry
    if entry.added_by:
        return _read(text, entry, registry)
    if suffix == notebooks.SUFFIX:
        return notebooks.read_notebook(text, lambda code: _read(code, packaged()["python"], registry))
    if suffix in components.SUFFIXES:
        return components.read_component(text, suffix, lambda code, name: _read(code, packaged()[name], registry))
    if (facts := _read(text, entry, registry)).fault and belies_ending(path, text):
        return Facts(fault=f"not {entry.language.name}, though its ending says so")
    return facts


def check(entry: LanguageEntry, registry: Registry) -> None:
    """Raises `UnusableLanguage` unless a language's grammar loads and its query fits it."""
    if isinstance(problem := compiled_query(entry, registry), str):
        raise UnusableLanguage(problem)


def parse_text(text: str, entry: LanguageEntry) -> tuple[bytes, list[Node]]:
    """The code as its grammar can parse it, and the root of each piece that is parsed apart. Raises `TimeoutError`."""
    code = parsable(text, entry.language).encode(errors="replace")
    pattern = entry.language.parsed_apart.encode()
    cuts = [found.start() for found in re.finditer(pattern, code)] if pattern else []
    return code, [tree.root_node for tree in parse_in_pieces(entry.grammar, code, cuts)]


def _read(text: str, entry: LanguageEntry, registry: Registry) -> Facts:
    if text.count("\n") > MAX_CODE_LINES:
        return Facts(fault="too many lines")
    if isinstance(query := compiled_query(entry, registry), str):
        raise UnusableLanguage(query)
    try:
        code, roots = parse_text(text, entry)
    except TimeoutError:
        return Facts(fault="too slow to parse")
    try:
        facts = Reader(Matches(code, query, roots), entry.language).read()
    except LookupError as error:
        if not entry.added_by:
            raise
        lacks = f"the capture @{error.args[0]}" if isinstance(error, KeyError) else "a key of its data"
        cause = f"A pattern in the query of {entry.added_by} needs {lacks}."
        raise UnusableLanguage(f"{cause} docs/languages.md says which go together.") from None
    return facts._replace(fault=PARTLY_READ) if any(root.has_error for root in roots) else facts


@lru_cache(maxsize=128)
def compiled_query(entry: LanguageEntry, registry: Registry) -> Query | str:
    """The compiled query, or why there is none. A failure is remembered too, since it takes as long."""
    name = entry.language.name
    try:
        grammar = load(entry.grammar)
    except (ImportError, AttributeError, TypeError, ValueError, OSError) as error:
        return f"The grammar of {name} does not load: {str(error).rstrip('.')}. {entry.cure}"
    texts = [registry.query_text(path) for path in entry.queries]
    try:
        return Query(grammar, "\n".join(texts))
    except QueryError as error:
        return f"The grammar of {name} does not fit {_placed(str(error), entry, texts)}. {entry.cure}"


def _placed(message: str, entry: LanguageEntry, texts: list[str]) -> str:
    """Puts a file and its line before an error, in place of the row of the joined files."""
    if found := re.search(r" (?:at|in pattern at) row (\d+)(?:, column \d+)?", message):
        row = int(found[1])
        for path, text in zip(entry.queries, texts, strict=True):
            if row <= text.count("\n"):
                return f"{path}, line {row + 1}: {message.replace(found[0], '')}"
            row -= text.count("\n") + 1
    return f"{', '.join(map(str, entry.queries))}: {message}"
