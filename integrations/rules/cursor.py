"""The front matter of Cursor's rule files.

It only looks like YAML: Cursor itself writes `globs: *.ts,*.tsx`, and descriptions with bare colons.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from integrations.rules.values import glob

MAX_GLOBS = 100
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_BRACES = r"\{[^{}]*\}"


class CursorRule(NamedTuple):
    text: str
    globs: tuple[str, ...] = ()
    """With none, it is about every file."""


def parse_cursor_rule(text: str) -> CursorRule | None:
    """The rule's text and globs.

    None for a rule that is neither always on nor tied to files: Cursor applies such a one only on request.
    """
    if not (parts := _FRONT_MATTER.match(text)):
        return CursorRule(text)
    header, body = parts[1], parts[2].strip()
    if _value(header, "alwaysApply").strip("\"'").lower() in ("true", "yes"):
        return CursorRule(body)
    globs = tuple(islice(_globs(_value(header, "globs")), MAX_GLOBS))
    return CursorRule(body, globs) if globs else None


def _value(header: str, key: str) -> str:
    """All that follows a key, up to the next one, without comments."""
    found = re.search(rf"^{key}[ \t]*:(.*(?:\n(?!\w).*)*)", header, re.IGNORECASE | re.MULTILINE)
    return re.sub(r"(?m)(^|\s)#.*", "", found[1]).strip() if found else ""


def _globs(written: str) -> Iterator[str]:
    """Takes a list in either of YAML's forms, or text with commas. A glob that could match nothing is passed over."""
    if written.startswith("[") and written.endswith("]"):
        written = written[1:-1]
    for item in re.findall(rf"(?:{_BRACES}|[^,\n])+", written):
        for choice in islice(_expand(item.strip().removeprefix("- ").strip("\"' \t")), MAX_GLOBS):
            with suppress(ValueError):
                yield glob(choice)


def _expand(pattern: str) -> Iterator[str]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    waiting = [pattern]
    while waiting:
        pattern = waiting.pop()
        if braces := re.search(_BRACES, pattern):
            choices = reversed(braces[0][1:-1].split(","))
            waiting += [pattern[: braces.start()] + choice.strip() + pattern[braces.end() :] for choice in choices]
        else:
            yield pattern
