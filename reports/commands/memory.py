"""Each repository's memory, for people and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from reports import escape
from review.memory import Entry, Lesson

Held = Mapping[str, Sequence[Lesson | Entry]]


def document(memories: Held) -> list[dict[str, Any]]:
    return [
        {"repository": repository, **_fields(item), "at": item.at.isoformat()}
        for repository, items in memories.items()
        for item in items
    ]


def listing(memories: Held) -> str:
    sections = [
        "\n".join([escape.flat(repository), *(line for item in items for line in _lines(item))])
        for repository, items in memories.items()
        if items
    ]
    return "\n\n".join(sections) or "Nothing is remembered yet."


def _fields(item: Lesson | Entry) -> dict[str, Any]:
    if isinstance(item, Lesson):
        taught = {"id": item.id, "from": item.kind, "author": item.author, "source": item.source}
        return {"kind": "lesson", **taught, "text": item.text, "paths": list(item.paths)}
    outcome = {"verdict": item.verdict, "findings": list(item.findings), "decisions": list(item.decisions)}
    return {"kind": "review", "review": item.review, "change": item.change, **outcome}


def _lines(item: Lesson | Entry) -> list[str]:
    if isinstance(item, Lesson):
        heading = f"lesson {item.id}  by {item.author}, for {', '.join(item.paths) or 'all files'}"
        details = [item.text]
    else:
        heading, details = f"review {item.review}  {item.change} {item.verdict}", [*item.findings, *item.decisions]
    return [f"  {item.at:%Y-%m-%d}  {escape.flat(heading)}", *(f"    - {escape.flat(detail)}" for detail in details)]
