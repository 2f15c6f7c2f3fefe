"""Separates a file's code from its comments and docstrings."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from integrations.grammars import grammar_for, parse

_COMMENT = re.compile(rb"(?s)/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z)|(?<!\S)(?:#|//|--(?!\w)|;)[^\n]*")
"""For a file with no grammar. It errs towards taking code for a comment."""
_STATEMENTS = ("expression_statement", "block", "module")


def without_comments(path: str, text: str) -> str:
    """The text with its comments and docstrings blanked, line for line. This blocks: call it in a thread."""
    code = bytearray(text.encode())
    for start, end in _spans(path, bytes(code)):
        code[start:end] = re.sub(rb"[^\n]", b" ", code[start:end])
    return code.decode(errors="replace")


def _spans(path: str, code: bytes) -> list[tuple[int, int]]:
    if grammar := grammar_for(path):
        with suppress(TimeoutError):
            return [node.byte_range for node in _comments(parse(grammar, code).root_node)]
    return [comment.span() for comment in _COMMENT.finditer(code)]


def _comments(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        parent = waiting.pop()
        for node in parent.named_children:
            is_docstring = node.type.endswith("string") and parent.type in _STATEMENTS
            if is_docstring or "comment" in node.type:
                yield node
            else:
                waiting.append(node)
