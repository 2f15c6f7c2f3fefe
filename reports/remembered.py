"""A repository's memory, for people and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from reports import escape
from review.memory import Entry


def document(windows: Mapping[str, Sequence[Entry]]) -> list[dict[str, Any]]:
    return [
        {
            "kind": "review",
            "repository": repository,
            "review": each.review,
            "change": each.change,
            "verdict": each.verdict,
            "findings": list(each.findings),
            "decisions": list(each.decisions),
            "at": each.at.isoformat(),
        }
        for repository, entries in windows.items()
        for each in entries
    ]


def listing(windows: Mapping[str, Sequence[Entry]]) -> str:
    lines = []
    for repository, entries in windows.items():
        lines += ["", escape.flat(repository)] if entries else []
        for each in entries:
            lines.append(f"  {each.at:%Y-%m-%d}  {each.change}  {each.verdict}  (review {each.review})")
            lines += [f"    - {escape.flat(detail)}" for detail in (*each.findings, *each.decisions)]
    return "\n".join(lines[1:]) or "Nothing is remembered yet."
