"""The tree-sitter grammars, each loaded when it is first needed."""

import importlib
import time
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Language, Parser, Tree

PARSE_SECONDS = 5
_CHUNK_BYTES = 4096


class Grammar(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    module: str
    function: str = "language"


GRAMMARS = (
    Grammar("Python", (".py", ".pyi", ".pyw"), "tree_sitter_python"),
    Grammar("JavaScript", (".js", ".jsx", ".mjs", ".cjs"), "tree_sitter_javascript"),
    Grammar("TypeScript", (".ts", ".mts", ".cts"), "tree_sitter_typescript", "language_typescript"),
    Grammar("TSX", (".tsx",), "tree_sitter_typescript", "language_tsx"),
    Grammar("Go", (".go",), "tree_sitter_go"),
    Grammar("Java", (".java",), "tree_sitter_java"),
    Grammar("Rust", (".rs",), "tree_sitter_rust"),
    Grammar("C", (".c",), "tree_sitter_c"),
    # A `.h` file may be of either language, and the C++ grammar reads nearly all of C.
    Grammar("C++", (".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"), "tree_sitter_cpp"),
    Grammar("C#", (".cs",), "tree_sitter_c_sharp"),
    Grammar("Ruby", (".rb", ".rake", ".gemspec"), "tree_sitter_ruby"),
    Grammar("PHP", (".php",), "tree_sitter_php", "language_php"),
    Grammar("Kotlin", (".kt", ".kts"), "tree_sitter_kotlin"),
)


def grammar_for(path: str) -> Grammar | None:
    extension = PurePosixPath(path).suffix.lower()
    return next((grammar for grammar in GRAMMARS if extension in grammar.extensions), None)


@cache
def load(grammar: Grammar) -> Language:
    return Language(getattr(importlib.import_module(grammar.module), grammar.function)())


def parse(grammar: Grammar, code: bytes) -> Tree:
    """Raises `TimeoutError`, since recovering from errors can take a grammar quadratic time."""
    deadline = time.thread_time() + PARSE_SECONDS

    # Each chunk is a moment at which other threads can run, and at which the input can be ended early.
    def read(offset: int, _point: object) -> bytes:
        return code[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    tree = Parser(load(grammar)).parse(read)
    if time.thread_time() >= deadline:
        raise TimeoutError(f"parsing {grammar.name} took over {PARSE_SECONDS} seconds")
    return tree
