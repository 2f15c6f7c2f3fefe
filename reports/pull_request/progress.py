"""The line on top of a summary that says that a newer head is being reviewed."""

import re

from reports import escape
from reports.pull_request import markers

_LINE = re.compile(rf"({markers.SUMMARY})\s+<!-- tercet:reviewing (\w+) -->\s+> [^\r\n]*")


def with_line(summary: str, head: str) -> str:
    line = f"> **Reviewing {escape.code(head[:7])}.** What follows is about an earlier commit."
    rest = without_line(summary).removeprefix(markers.SUMMARY).lstrip()
    return f"{markers.SUMMARY}\n\n<!-- tercet:reviewing {head} -->\n{line}\n\n{rest}"


def without_line(summary: str) -> str:
    found = _LINE.match(summary)
    return found[1] + summary[found.end() :] if found else summary


def announced_head(summary: str) -> str | None:
    found = _LINE.match(summary)
    return found[2] if found else None
