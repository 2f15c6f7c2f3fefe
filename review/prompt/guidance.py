"""Fits what a team wrote for its reviewer into the room that a prompt has for it."""

from collections.abc import Sequence

from review.globs import matches
from review.value import Text, Value

MAX_GUIDANCE_CHARS = 6_000
"""The most guidance in a prompt, since it is paid for in every review."""
MIN_SHARE = 400
SHORTENED = "\n[Shortened to fit.]"


class Guide(Value):
    """A file of the base branch that a team wrote for its reviewers or coding agents, such as `AGENTS.md`."""

    folder: Text
    """Empty for the root, and otherwise with its closing slash."""
    name: Text
    text: Text
    globs: tuple[Text, ...] = ()
    """If there are any, it is only about the files that match them, from its folder or from the root."""

    def covers(self, path: str) -> bool:
        spellings = path, path.removeprefix(self.folder)
        return path.startswith(self.folder) and (not self.globs or any(matches(name, self.globs) for name in spellings))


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
    alike: dict[tuple[str, tuple[str, ...]], list[Guide]] = {}
    for guide in guides:
        alike.setdefault((guide.text, guide.globs), []).append(guide)
    return [f"From {same[0].folder}{same[0].name}, for {_scope(same)}:\n{same[0].text}" for same in alike.values()]


def _scope(guides: Sequence[Guide]) -> str:
    folders = sorted({guide.folder for guide in guides})
    under = f" under {', '.join(folders)}" if all(folders) else ""
    matching = f" matching {', '.join(globs)}" if (globs := guides[0].globs) else ""
    return f"files{under}{matching}" if under or matching else "all files"
