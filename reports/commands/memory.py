"""Each repository's memory, for people and as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

from reports import escape
from review.memory import Entry, Lesson

Memories = Mapping[str, Sequence[Lesson | Entry]]


def document(memories: Memories) -> list[dict[str, Any]]:
    return [
        {"repository": repository, **_fields(item), "at": item.at.isoformat()}
        for repository, items in memories.items()
        for item in items
    ]


def listing(memories: Memories, *, narrowed: bool = False) -> str:
    """The memories as text, without the reviews that taught nothing."""
    lines = {repository: [line for item in items for line in _lines(item)] for repository, items in memories.items()}
    sections = ["\n".join([escape.flat(repository), *listed]) for repository, listed in lines.items() if listed]
    return "\n\n".join(sections) or f"Nothing is remembered {'about these files' if narrowed else 'yet'}."


def _fields(item: Lesson | Entry) -> dict[str, Any]:
    if isinstance(item, Lesson):
        taught = {"id": item.id, "from": item.kind, "author": item.author, "source": item.source}
        return {"kind": "lesson", **taught, "text": item.text, "paths": list(item.paths)}
    return {
        "kind": "review",
        "review": item.review,
        "change": item.change,
        "verdict": item.verdict,
        "findings": [note.text for note in item.findings],
        "decisions": [note.text for note in item.decisions],
        "paths": sorted(item.paths),
    }


def _lines(item: Lesson | Entry) -> list[str]:
    if isinstance(item, Lesson):
        heading = f"lesson {item.id}  by {item.author}, for {', '.join(item.paths) or 'all files'}"
        details = [item.text]
    else:
        heading = f"review {item.review}  of {item.change}"
        details = [note.text for note in (*item.findings, *item.decisions)]
    if not details:
        return []
    return [f"  {item.at:%Y-%m-%d}  {escape.flat(heading)}", *(f"    - {escape.flat(detail)}" for detail in details)]
