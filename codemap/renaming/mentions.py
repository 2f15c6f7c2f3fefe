"""Finds each place where a name is written in a file. Facts have no columns, so the file is parsed again."""

import re
from collections import defaultdict
from typing import NamedTuple

from tree_sitter import Node

from codemap.facts import PARTLY_READ, TOP
from codemap.index import Index
from codemap.parsing import components, notebooks
from codemap.parsing.extract import compiled_query, parse_text
from codemap.parsing.matches import Matches
from codemap.renaming.roles import Role, field_of, reach_of, role_of
from codemap.symbols import File, Symbol
from integrations.encodings import read_text
from review.languages import suffix_of


class Mention(NamedTuple):
    file: File
    line: int
    offset: int
    """In the bytes that were parsed, which need not be the file's own."""
    scope: int
    role: Role
    field: str | None = None
    """What the syntax around it calls it."""
    reach: range | None = None
    """Where the variable can be seen, if this declares one for a block."""
    defines: Symbol | None = None


def spans_by_line(content: bytes, word: bytes, *, ignore_case: bool = False) -> dict[int, list[tuple[int, int]]]:
    """Where a word stands by itself."""
    spans, line, counted = defaultdict(list), 1, 0
    for found in re.finditer(rb"(?<!\w)%s(?!\w)" % re.escape(word), content, re.IGNORECASE if ignore_case else 0):
        line, counted = line + content.count(b"\n", counted, found.start()), found.start()
        spans[line].append(found.span())
    return dict(spans)


def mentions_in(index: Index, path: str, name: str) -> dict[int, list[Mention]]:
    """The mentions on each line, in order. There are none in a file that cannot be parsed as a whole."""
    text = read_text(path, index.tree.read(path) or b"") or ""
    entry = index.registry.entry_for_text(path, text)
    if not (entry and text and path in index.paths) or suffix_of(path) in (notebooks.SUFFIX, *components.SUFFIXES):
        return {}
    file, query = index.file(path), compiled_query(entry, index.registry)
    if isinstance(query, str) or file.facts.fault not in ("", PARTLY_READ):
        return {}
    code, roots = parse_text(text, entry)
    matches = Matches(code, query, roots)

    def mention(line: int, start: int, end: int) -> Mention:
        root = next((root for root in roots if end <= root.end_byte), roots[-1])
        node = root.descendant_for_byte_range(start, end) or root
        role, scope = role_of(node, start, file.language.family), matches.scope_at(start)
        if node.byte_range != (start, end) and "string" not in node.type and role.kind not in ("comment", "string"):
            role = _part_of_token(node)
        if role.in_header and scope != TOP:
            scope = file.facts.definitions[scope].scope
        return Mention(file, line, start, scope, role, field_of(node), reach_of(node))

    spans = spans_by_line(code, name.encode(), ignore_case=file.language.ignores_case)
    return {line: _with_definitions([mention(line, *span) for span in spans[line]], name) for line in spans}


def _part_of_token(node: Node) -> Role:
    """The role of a word inside a longer token. A name such as `$old` or `oldé` is another name."""
    return Role("label" if node.type.endswith("identifier") and not node.child_count else "unknown")


def _with_definitions(line: list[Mention], name: str) -> list[Mention]:
    """Marks the mentions that name the line's definitions."""
    file, number = line[0].file, line[0].line
    symbols = [
        symbol
        for symbol in file.symbols
        if (symbol.name, symbol.definition.line) == (file.language.fold(name), number)
        and symbol.definition.kind not in ("scope", "test")
    ]
    in_code = [mention for mention in line if mention.role.kind not in ("comment", "string", "label")]
    named = [mention for mention in in_code if mention.field in ("name", "key", "declarator")] or in_code
    defined = dict(zip((mention.offset for mention in named), symbols, strict=False))
    marked = []
    for mention in line:
        symbol = defined.get(mention.offset)
        marked.append(mention._replace(defines=symbol, scope=symbol.definition.scope) if symbol else mention)
    return marked
