"""A team's ast-grep rules. They search in a process of their own, since nothing else can stop a slow one.

That process runs this file, which therefore imports nothing of Tercet's.
"""

import json
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

Query = str | Mapping[str, Any]
"""A pattern, or a rule object."""
Search = tuple[Query, Sequence[str]]
"""A query, and the dialects to read the text in."""
LANGUAGES = ("c", "cpp", "csharp", "go", "java", "javascript", "kotlin", "php", "python", "ruby", "rust", "typescript")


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


def search(files: Sequence[tuple[str, Sequence[Search]]], seconds: float) -> list[list[tuple[int, int]]]:
    """For each search of each (text, searches) in turn, the first and last line of every match.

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
    for text, searches in json.load(sys.stdin):
        roots: dict[str, Any] = {}
        for query, dialects in searches:
            found = []
            for dialect in dialects:
                if dialect not in roots:
                    roots[dialect] = _parse(text, dialect)
                # It was checked when it was read, so a query that fails is for a sister grammar, as JSX is.
                with suppress(ValueError):
                    found += _find(roots[dialect], query, dialect)
            print(json.dumps(found), flush=True)


if __name__ == "__main__":
    _answer()
