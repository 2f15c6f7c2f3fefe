"""A Jupyter notebook as its cells' source. Each line keeps its number in the file, so a comment can be put on it."""

import json
import re
from collections.abc import Iterator

TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}:,\n]')
SHOWN = re.compile(r"(?:worksheets/\*/)?cells/\*/(?P<field>cell_type|source|input)(?:/\*)?")
"""The second names are those of format 3."""
COMMA = re.compile(r"\s*,")
MAX_DEPTH = 6
LINE_BREAK = " ⏎ "


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def cell_lines(text: str) -> dict[int, str] | None:
    """What to show of each line that holds a cell's type or source, by number. None if the text is no notebook."""
    try:
        document = json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or not document.keys() & {"cells", "worksheets"}:
        return None
    lines: dict[int, list[str]] = {}
    for number, place, value, goes_on in _strings(text):
        if shown := SHOWN.fullmatch(place):
            if shown["field"] == "cell_type":
                value = f"# %% {value} cell"
            # Source that is cut in the middle of a line could make a comment look like code.
            elif goes_on and place.endswith("*") and not value.endswith("\n"):
                value += " [no line break]"
            lines.setdefault(number, []).extend(re.split(r"\r\n?|\n", value.removesuffix("\n").replace("⏎", "\\u23ce")))
    return {number: LINE_BREAK.join(parts) for number, parts in lines.items()}


def _strings(text: str) -> Iterator[tuple[int, str, str, bool]]:
    """Yields the string values of valid JSON: the line, the keys above it, the value, and whether a comma follows.

    `json` tells no positions.
    """
    keys: list[str | None] = []
    number = 1
    for match in TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            number += 1
        elif token in "[{":
            keys.append("*" if token == "[" else None)
        elif token in "]}":
            keys.pop()
        elif token == ",":
            keys[-1] = "*" if keys[-1] == "*" else None
        elif token != ":" and keys[-1] is None:
            keys[-1] = key if (key := json.loads(token)).isidentifier() else "other"
        elif token != ":" and len(keys) <= MAX_DEPTH:
            yield number, "/".join(map(str, keys)), json.loads(token), bool(COMMA.match(text, match.end()))
