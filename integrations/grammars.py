"""The tree-sitter grammars, each loaded when it is first needed."""

import importlib
import site
import time
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Language, Parser, Range, Tree

from review.languages import dialect_of

MAX_CODE_LINES = 100_000
"""Of one file in a language that is parsed. A parser needs a kilobyte or more for a statement."""
PARSE_SECONDS = 5
_CHUNK_BYTES = 4096


class Grammar(NamedTuple):
    name: str
    module: str
    function: str = "language"

    @classmethod
    def at(cls, name: str, place: str) -> "Grammar":
        """`place` is `module`, or `module:function`."""
        return cls(name, *place.split(":"))

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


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
"""Those that Tercet always installs, by dialect. The checks use no others."""


def grammar_for(path: str) -> Grammar | None:
    return GRAMMARS.get(dialect_of(path) or "")


@cache
def is_installed(grammar: Grammar) -> bool:
    """Whether its package can be found, without running any of it. One in the current folder does not count."""
    spec = find_spec(grammar.package)
    if not (spec and spec.origin):
        return False
    folder = Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]
    # An empty entry in PYTHONPATH would let the repository under review stand in for a missing package.
    with suppress(OSError):
        return str(folder) in site.getsitepackages() or not folder.samefile(".")
    return True


@cache
def installed_version(grammar: Grammar) -> int:
    """A number that changes when its package is installed anew, wherever and however that is done."""
    with suppress(OSError):
        if (spec := find_spec(grammar.package)) and spec.origin:
            return Path(spec.origin).stat().st_mtime_ns
    return 0


@cache
def load(grammar: Grammar) -> Language:
    address = getattr(importlib.import_module(grammar.module), grammar.function)()
    # Some grammars still give their address as a number, which is deprecated.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return Language(address)


def parse(grammar: Grammar, code: bytes) -> Tree:
    """Parse the code, or raise `TimeoutError`: recovering from errors can take a grammar quadratic time."""
    return parse_in_pieces(grammar, code, ())[0]


def parse_in_pieces(grammar: Grammar, code: bytes, cuts: Iterable[int]) -> list[Tree]:
    """Parse what lies between these offsets apart, so that an error in one piece cannot swallow the next."""
    deadline = time.thread_time() + PARSE_SECONDS

    # Each chunk is a moment at which other threads can run, and at which the input can be ended early.
    def read(offset: int, _point: object) -> bytes:
        return code[offset : offset + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    parser, trees, point = Parser(load(grammar)), [], (0, 0)
    for start, end in pairwise([0, *cuts, len(code)]):
        following = point[0] + code.count(b"\n", start, end), end - code.rfind(b"\n", 0, end) - 1
        parser.included_ranges = [Range(point, following, start, end)]
        trees.append(parser.parse(read))
        point = following
    if time.thread_time() >= deadline:
        raise TimeoutError(f"parsing {grammar.name} took over {PARSE_SECONDS} seconds")
    return trees
