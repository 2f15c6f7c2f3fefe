"""Tells an edit that changes what code does from one to its layout, comments, docstrings or type hints."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tree_sitter import Node

from integrations.grammars import Grammar, grammar_for, parse
from review.diff import FileDiff

Token = tuple[int, bytes]
"""Its depth in the syntax tree, which shows indentation and precedence, and its text."""

TYPESCRIPT_HINTS = {"type_annotation", "type_alias_declaration", "interface_declaration"}
TYPE_HINTS = {"Python": {"type"}, "TypeScript": TYPESCRIPT_HINTS, "TSX": TYPESCRIPT_HINTS}
PYTHON_TYPING = re.compile(rb"(from|import) (typing|typing_extensions|__future__)\b|@(\w+\.)?overload\b")
WRAPPERS = {"parenthesized_expression", "typed_parameter"}
"""They may come and go with no effect on what they hold."""
STRING_PARTS = {"string_content", "string_fragment", "interpreted_string_literal_content"}
PUNCTUATION = re.compile(rb"""[,;:]|->|'+|"+|\\?\s*""")


def rewritten_lines(file: FileDiff, before: str, after: str) -> list[int] | None:
    """The old lines of code that the file's diff replaces with other code. None if it changes no behaviour at all."""
    if not (grammar := grammar_for(file.path)):
        return None
    try:
        old, new = _tokens(grammar, before), _tokens(grammar, after)
    except TimeoutError:
        return None
    hunks = [
        hunk
        for hunk in file.hunks
        if _on(old, (line.old for line in hunk.lines)) != _on(new, (line.new for line in hunk.lines))
    ]
    removed = [line.old for hunk in hunks for line in hunk.lines if line.mark == "-" and line.old]
    return [line for line in removed if any(re.search(rb"\w", text) for _, text in old[line])] if hunks else None


def _on(tokens: dict[int, list[Token]], lines: Iterable[int | None]) -> list[Token]:
    return [token for line in lines if line for token in tokens[line]]


def _tokens(grammar: Grammar, code: str) -> dict[int, list[Token]]:
    """What runs, by line."""
    tokens: dict[int, list[Token]] = defaultdict(list)
    waiting = [(parse(grammar, code.encode()).root_node, 0)]
    while waiting:
        node, depth = waiting.pop()
        if _is_inert(grammar, node):
            continue
        if node.type in WRAPPERS:
            waiting += [(child, depth) for child in reversed(node.named_children)]
        elif node.children and node.type != "string_content":
            waiting += [(child, depth + 1) for child in reversed(node.children)]
        elif not _is_punctuation(node):
            for line, text in enumerate((node.text or b"").split(b"\n"), node.start_point[0] + 1):
                tokens[line].append((depth, text))
    return tokens


def _is_punctuation(node: Node) -> bool:
    """Whether it only sets other things apart, which the tree's shape does too."""
    significant = node.type in STRING_PARTS or (node.parent and "slice" in node.parent.type)
    return not significant and bool(PUNCTUATION.fullmatch(node.text or b""))


def _is_inert(grammar: Grammar, node: Node) -> bool:
    if "comment" in node.type or (node.is_named and node.type in TYPE_HINTS.get(grammar.name, ())):
        return True
    if grammar.name != "Python":
        return False
    if node.type == "expression_statement":
        return [child.type for child in node.children] == ["string"]
    return node.type.endswith(("_statement", "_definition")) and bool(PYTHON_TYPING.match(node.text or b""))
