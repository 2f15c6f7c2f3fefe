"""Translates between the Markdown that Tercet writes everywhere and what GitLab must be sent."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from integrations.forge import MARKER_START

MAX_REACH = 100
"""GitLab cuts a suggestion's range to this many lines above its comment, and would then replace the wrong ones."""
_ABOVE = re.compile(rf"\A(.*){MARKER_START}above (\d+) -->")
_SUGGESTION = re.compile(r"( ?`{3,})suggestion(?::-\d+\+0)?")


def without_quick_actions(body: str) -> str:
    """The same Markdown with no line that starts with a slash, which GitLab would run as a command.

    Such a line gains a space. In fenced code, so does the whole fence, which leaves the code as it was.
    """
    lines = re.split(r"\r\n?|\n", body.strip())
    for fence in _fences(lines):
        if any(line.startswith("/") for line in lines[fence]):
            lines[fence] = [f" {line}" for line in lines[fence]]
    # GitLab may trim a space from the start of a note.
    return re.sub(r"\A /", r"\\/", "\n".join(f" {line}" if line.startswith("/") else line for line in lines))


def for_range(body: str, above: int) -> str:
    """Fits a comment to the last line of a range that begins `above` lines earlier.

    A suggestion must say how far up it reaches. A hidden mark keeps that for one that a later edit may bring.
    """
    if not above:
        return body
    first, *rest = _relabel_suggestions(body, f"suggestion:-{above}+0" if above <= MAX_REACH else "")
    return "\n".join([f"{first}{MARKER_START}above {above} -->", *rest])


def lines_above(sent: str) -> int:
    """What `for_range` was given."""
    return int(mark[2]) if (mark := _ABOVE.match(sent)) else 0


def as_written(sent: str) -> str:
    """Undoes `without_quick_actions` and `for_range`."""
    if not sent.startswith(MARKER_START):
        return sent
    lines = _relabel_suggestions(_ABOVE.sub(r"\1", sent), "suggestion")
    prose = set(range(len(lines)))
    for fence in _fences(lines):
        prose -= set(range(fence.start, fence.stop))
        if lines[fence.start].startswith(" "):
            lines[fence] = [line.removeprefix(" ") for line in lines[fence]]
    return "\n".join(line[1:] if at in prose and line.startswith(" /") else line for at, line in enumerate(lines))


def _relabel_suggestions(body: str, label: str) -> list[str]:
    lines = body.split("\n")
    for fence in _fences(lines):
        if opening := _SUGGESTION.fullmatch(lines[fence.start]):
            lines[fence.start] = opening[1] + label
    return lines


def _fences(lines: list[str]) -> Iterator[slice]:
    for token in MarkdownIt().disable("inline").parse("\n".join(lines)):
        if token.type == "fence" and token.level == 0 and token.map:
            yield slice(*token.map)
