"""A team's ast-grep rules. They search in a process of their own, since nothing else can stop a slow one.

That process runs this file, which therefore imports nothing of Tercet's.
"""

import json
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

Query = str | Mapping[str, Any]
"""A pattern, or a rule object."""
DIALECTS = {
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx",
    "csharp": "cs",
    "go": "go",
    "java": "java",
    "javascript": "cjs js jsx mjs",
    "kotlin": "kt kts",
    "php": "php",
    "python": "py pyi pyw",
    "ruby": "gemspec rake rb",
    "rust": "rs",
    "typescript": "cts mts ts",
    "tsx": "tsx",
}


def dialect_of(path: str) -> str | None:
    ending = path.rpartition(".")[2].lower()
    return next((dialect for dialect, endings in DIALECTS.items() if ending in endings.split()), None)


def check_query(query: Query, language: str) -> None:
    """Raises `ValueError` with the reason why ast-grep cannot use this query."""
    if isinstance(query, str):
        bare = re.sub(r"\"[^\"]*\"|'[^']*'", "", query)
        if any(bare.count(left) != bare.count(right) for left, right in ("()", "[]", "{}")):
            raise ValueError("its brackets do not pair up")
    try:
        _find(_parse("", language), query, language)
    except ValueError:
        # JSX is a part of TypeScript that only the other grammar knows.
        if language != "typescript":
            raise
        check_query(query, "tsx")


def search(files: Sequence[tuple[str, str, Sequence[Query]]], seconds: float) -> list[list[tuple[int, int]]]:
    """For each query of each (path, text, queries) in turn, the first and last line of every match.

    The answer ends early at the query that ran out of time or crashed.
    """
    command, request = [sys.executable, "-P", __file__], json.dumps(files).encode()
    try:
        output = subprocess.run(command, input=request, capture_output=True, timeout=seconds).stdout
    except subprocess.TimeoutExpired as late:
        output = late.stdout or b""
    return [[(first, last) for first, last in json.loads(row)] for row in output.split(b"\n")[:-1]]


def _parse(text: str, dialect: str) -> Any:
    from ast_grep_py import SgRoot

    return SgRoot(text, dialect).root()


def _find(root: Any, query: Query, dialect: str) -> list[tuple[int, int]]:
    rule: Mapping[str, Any] = {"pattern": query} if isinstance(query, str) else query
    if dialect == "go" and isinstance(query, str) and re.fullmatch(r"[\w$.]+\(.*\)", query):
        # On its own, a Go call reads as a type conversion.
        rule = {"pattern": {"context": f"func _() {{ {query} }}", "selector": "call_expression"}}
    try:
        spans = [node.range() for node in root.find_all({"rule": rule})]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic is no `Exception`.
        causes = re.split(r"(?i)stack backtrace|, expected one of", str(error))[0].strip()
        raise ValueError(re.sub(r"^\s*\d+: ", "", causes.split("\n")[-1]).strip(" .")) from None
    return [(span.start.line + 1, span.end.line + 1) for span in spans]


def _answer() -> None:
    for path, text, queries in json.load(sys.stdin):
        dialect = dialect_of(path) or ""
        root = _parse(text, dialect)
        for query in queries:
            try:
                found = _find(root, query, dialect)
            except ValueError:  # It was checked when it was read, so it is for a sister grammar, as JSX is.
                found = []
            print(json.dumps(found), flush=True)


if __name__ == "__main__":
    _answer()
