"""The tree-sitter grammars, each loaded when it is first needed."""

import importlib
import time
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Parser, Tree

from review.languages import dialect_of

PARSE_SECONDS = 5
_CHUNK_BYTES = 4096


class Grammar(NamedTuple):
    name: str
    module: str
    function: str = "language"


GRAMMARS = {
    "python": Grammar("Python", "tree_sitter_python"),
    "javascript": Grammar("JavaScript", "tree_sitter_javascript"),
    "typescript": Grammar("TypeScript", "tree_sitter_typescript", "language_typescript"),
    "tsx": Grammar("TSX", "tree_sitter_typescript", "language_tsx"),
    "go": Grammar("Go", "tree_sitter_go"),
    "java": Grammar("Java", "tree_sitter_java"),
    "rust": Grammar("Rust", "tree_sitter_rust"),
    "c": Grammar("C", "tree_sitter_c"),
    "cpp": Grammar("C++", "tree_sitter_cpp"),
    "csharp": Grammar("C#", "tree_sitter_c_sharp"),
    "ruby": Grammar("Ruby", "tree_sitter_ruby"),
    "php": Grammar("PHP", "tree_sitter_php", "language_php"),
    "kotlin": Grammar("Kotlin", "tree_sitter_kotlin"),
}
"""By dialect."""


def grammar_for(path: str) -> Grammar | None:
    return GRAMMARS.get(dialect_of(path) or "")


@cache
def load(grammar: Grammar) -> Language:
    return Language(getattr(importlib.import_module(grammar.module), grammar.function)())


def parse(grammar: Grammar, code: bytes) -> Tree:
    """Parse the code, or raise `TimeoutError`: recovering from errors can take a grammar quadratic time."""
    deadline = time.thread_time() + PARSE_SECONDS

    # Each chunk is a moment at which other threads can run, and at which the input can be ended early.
    def read(offset: int, _point: object) -> bytes:
        return code[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = Parser(load(grammar)).parse(read)
    if time.thread_time() >= deadline:
        raise TimeoutError(f"parsing {grammar.name} took over {PARSE_SECONDS} seconds")
    return tree
