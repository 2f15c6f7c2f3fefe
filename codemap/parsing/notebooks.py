"""The Python cells of a Jupyter notebook, with the lines of the `.ipynb` file as their lines."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from codemap.facts import Facts

SUFFIX = ".ipynb"
PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
"""Any other `%%magic` makes its cell something other than Python."""

_STRING = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+"?)(\s*:)?')
_MAGIC = re.compile(r"(\s*(?:[\w.]+(?:, *[\w.]+)* *= *)?)(?:%+[A-Za-z]|!(?!=))|(\s*)(?:\?+[\w.*]+|[\w.*]+\?+)\s*$")
_TIMED = re.compile(r"(\s*)%time(?:it)? +(?![ -])")


class _Text(NamedTuple):
    """A string of the notebook, and the line of the file that it stands on."""

    line: int
    text: str


def read_notebook(notebook: str, read: Callable[[str], Facts]) -> Facts:
    """The facts of a notebook. `read` gives those of Python code."""
    try:
        document = _load(notebook) if notebook.strip() else {"cells": []}
        if _language(document.get("metadata", {})) != "python":
            return Facts(fault="a notebook that is not in Python")
        cells = [_lines(cell["source"]) for cell in document["cells"] if cell["cell_type"].text == "code"]
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return Facts(fault="not a notebook of format 4")
    lines = [line for cell in cells for line in _without_magics(cell)]
    return _renumbered(read("\n".join(line.text for line in lines)), [line.line for line in lines])


def shown_line(line: str) -> str:
    """The code on a line of a notebook's file, without JSON's quoting, if the line holds one string."""
    try:
        code = json.loads(line.strip().removesuffix(","))
    except (ValueError, RecursionError):
        return line
    return code if isinstance(code, str) else line


def _load(notebook: str) -> Any:
    """Parses JSON, with each string that is not a key as a `_Text`. No string can span lines."""

    def wrap(number: int, line: str) -> str:
        return _STRING.sub(lambda found: found[0] if found[2] else f'{{"@": [{number}, {found[1]}]}}', line)

    wrapped = "\n".join(wrap(number, line) for number, line in enumerate(notebook.split("\n"), 1))
    return json.loads(wrapped, object_hook=lambda value: _Text(*value["@"]) if value.keys() == {"@"} else value)


def _language(metadata: Any) -> str:
    named = metadata.get("language_info", {}).get("name") or metadata.get("kernelspec", {}).get("language")
    return "python" if not named or "python" in named.text.lower() else str(named.text)


def _lines(source: _Text | list[_Text]) -> list[_Text]:
    """A cell's lines. Its source is one string, or strings that join into one."""
    lines: list[_Text] = []
    ended = True
    for part in [source] if isinstance(source, _Text) else source:
        for text in re.findall(r"[^\n]*\n|[^\n]+", part.text):
            start = _Text(part.line, "") if ended else lines.pop()
            lines.append(_Text(start.line, start.text + text.rstrip("\r\n")))
            ended = text.endswith("\n")
    return lines


def _without_magics(cell: list[_Text]) -> Iterator[_Text]:
    """Yields a cell's lines with `None` for each magic, so that the block or assignment around it stays whole."""
    first = next((line.text for line in cell if line.text.strip()), "")
    if (magic := re.match(r"\s*%%(\w+)", first)) and magic[1] not in PYTHON_CELL_MAGICS:
        return
    continued = False
    for line in cell:
        if timed := _TIMED.match(line.text):
            yield line._replace(text=timed[1] + line.text[timed.end() :])
        elif continued or (magic := _MAGIC.match(line.text)):
            if magic and not continued:
                yield line._replace(text=f"{magic[1] or magic[2] or ''}None")
            continued = line.text.endswith("\\")
        else:
            yield line


def _renumbered(facts: Facts, lines: list[int]) -> Facts:
    def real(line: int) -> int:
        return lines[min(line, len(lines)) - 1]

    return facts._replace(
        definitions=tuple(row._replace(line=real(row.line), end_line=real(row.end_line)) for row in facts.definitions),
        calls=tuple(row._replace(line=real(row.line)) for row in facts.calls),
        bindings=tuple(row._replace(line=real(row.line)) for row in facts.bindings),
        imports=tuple(row._replace(line=real(row.line)) for row in facts.imports),
    )
