"""Parses a file, and runs its language's query on it."""

from functools import cache

from tree_sitter import Query

from codemap.facts import PARTLY_READ, Facts
from codemap.language import Language
from codemap.reader import Reader
from codemap.registry import FOLDER
from integrations.encodings import read_text
from integrations.grammars import Grammar, grammar_for, load, parse
from review.diff import MAX_CODE_LINES


def extract(path: str, content: bytes | None, language: Language) -> Facts:
    text = None if content is None else read_text(path, content)
    grammar = Grammar(language.name, language.grammar) if language.grammar else grammar_for(path)
    if text is None or grammar is None:
        return Facts(fault="too large, or not text")
    if text.count("\n") > MAX_CODE_LINES:
        return Facts(fault="too many lines")
    code = text.encode(errors="replace")
    try:
        root = parse(grammar, code).root_node
    except TimeoutError:
        return Facts(fault="too slow to parse")
    query = _query(grammar, language)
    facts = Reader(code, language, query).read(root)
    return facts._replace(fault=PARTLY_READ) if root.has_error else facts


@cache
def _query(grammar: Grammar, language: Language) -> Query:
    return Query(load(grammar), "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in language.queries))
