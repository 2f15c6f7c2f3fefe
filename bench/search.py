"""How often a docstring's first sentence finds its definition, with every docstring removed: `python -m bench.search`.

The weights of the search were chosen on Werkzeug, and on no other project. Times are CPU seconds.
"""

import ast
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from bench.releases import release
from codemap.registry import language_of

MIN_WORDS = 3
DOCUMENTED = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef


class Query(NamedTuple):
    text: str
    path: str
    line: int


def without_docstrings(project: Path, folder: Path) -> list[Query]:
    """Copies the Python files less their docstrings, and returns a query for each documented definition outside tests."""
    queries = []
    for file in sorted(project.rglob("*.py")):
        path, source = file.relative_to(project).as_posix(), file.read_text(encoding="utf-8")
        lines = source.split("\n")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, DOCUMENTED) and (docstring := ast.get_docstring(node)):
                first, last = node.body[0].lineno, node.body[0].end_lineno
                lines[first - 1 : last] = [lines[first - 1][: node.body[0].col_offset] + "...", *[""] * (last - first)]
                if not isinstance(node, ast.Module) and not re.search(language_of(path).test_files, path):
                    queries.append(Query(first_sentence(docstring), path, node.lineno))
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("\n".join(lines), encoding="utf-8")
    return [query for query in queries if len(query.text.split()) >= MIN_WORDS]


def first_sentence(docstring: str) -> str:
    return " ".join(re.split(r"(?<=[.?!])\s|\n\s*\n", docstring)[0].split())
