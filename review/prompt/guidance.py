"""Fits what a team wrote for its reviewer into the room that a prompt has for it."""

from collections.abc import Sequence

from review.value import Text, Value

MAX_GUIDANCE_CHARS = 6_000
"""The most guidance in a prompt, since it is paid for in every review."""
MIN_SHARE = 400
SHORTENED = "\n[Shortened to fit.]"


class Guide(Value):
    """An `AGENTS.md`, `CLAUDE.md` or `REVIEW.md` of the base branch."""

    folder: Text
    """Empty for the root, and otherwise with its closing slash."""
    name: str
    text: Text


def folders_above(paths: Sequence[str]) -> set[str]:
    folders = set()
    for path in paths:
        folder = ""
        for part in path.split("/"):
            folders.add(folder)
            folder += f"{part}/"
    return folders


def fit(rules: Sequence[str], guides: Sequence[Guide]) -> str:
    """Joins rules and guides within the limit.

    Rules come first. Guides share the rest, so that a long one cannot crowd out a short one.
    """
    opening = shorten("\n".join(rules), MAX_GUIDANCE_CHARS - MIN_SHARE // 4)
    sections = _sections(guides)
    room = MAX_GUIDANCE_CHARS - MIN_SHARE // 4 - len(opening)
    kept = sections[: room // MIN_SHARE]
    for place, index in enumerate(sorted(range(len(kept)), key=lambda index: len(kept[index]))):
        kept[index] = shorten(kept[index], room // (len(kept) - place) - len("\n\n"))
        room -= len(kept[index]) + len("\n\n")
    left_out = len(sections) - len(kept)
    return "\n\n".join(filter(None, [opening, *kept, f"[Guide files left out to fit: {left_out}.]" * bool(left_out)]))


def shorten(text: str, room: int) -> str:
    """Shortens text to `room`. It cuts between words, since half of a secret would escape masking."""
    if len(text) <= room:
        return text
    start = text[: room - len(SHORTENED)]
    end = start.rfind("\n")
    return start[: end if end > len(start) * 3 // 4 else max(end, start.rfind(" "), 0)].rstrip() + SHORTENED


def _sections(guides: Sequence[Guide]) -> list[str]:
    by_text: dict[str, list[Guide]] = {}
    for guide in guides:
        by_text.setdefault(guide.text, []).append(guide)
    return [f"From {same[0].folder}{same[0].name}, for {_scope(same)}:\n{text}" for text, same in by_text.items()]


def _scope(guides: Sequence[Guide]) -> str:
    folders = sorted({guide.folder for guide in guides})
    return f"files under {', '.join(folders)}" if all(folders) else "all files"
