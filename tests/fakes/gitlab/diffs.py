"""The versions of a merge request's diff, and the places in them that take a note."""

from dataclasses import dataclass, field
from datetime import datetime
from difflib import SequenceMatcher
from typing import NamedTuple

from tests.fakes.github.store import Store
from tests.fakes.gitlab.rules import invalid_note

WHOLE_FILE = "--unified=1000000"


class Line(NamedTuple):
    old: int | None
    new: int | None
    text: str
    """With its sign."""


@dataclass(eq=False)
class Version:
    id: int
    created_at: datetime
    store: Store = field(repr=False)
    start: str
    """The tip of the target when this version was made."""
    head: str

    @property
    def base(self):
        return self.store.ask("merge-base", self.start, self.head)

    @property
    def refs(self):
        return {"base_sha": self.base, "start_sha": self.start, "head_sha": self.head}

    @property
    def files(self):
        return self.store.changed(self.start, self.head)

    def lines(self, path):
        """Every line of a changed file, since GitLab unfolds the diff to find one that is outside the hunks."""
        if not (file := self.files.get(path)):
            return []
        patch = self.store.ask("diff", "-M", WHOLE_FILE, self.base, self.head, "--", file.old_path, file.path)
        found, old, new = [], 0, 0
        for text in patch.partition("\n@@ ")[2].split("\n")[1:]:
            if not text.startswith("\\"):
                in_old, in_new = not text.startswith("+"), not text.startswith("-")
                old, new = old + in_old, new + in_new
                found.append(Line(old if in_old else None, new if in_new else None, text))
        return found


@dataclass(frozen=True)
class Position:
    version: Version
    path: str
    line: Line | None
    """None for a note on the whole file."""
    line_range: dict | None = None

    def traced(self, version):
        """The same place in another version, or None if the line has changed."""
        if self.line is None:
            return Position(version, self.path, None) if self.path in version.files else None
        before, after = self.version.lines(self.path), version.lines(self.path)
        index = before.index(self.line)
        texts = ([line.text for line in lines] for lines in (before, after))
        for start, moved, size in SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks():
            if start <= index < start + size:
                return Position(version, self.path, after[moved + index - start], self.line_range)
        return None


def locate(versions, given):
    """The position that a request names. Both paths are required, as the API's manual says."""
    if not versions:
        raise invalid_note("noteable", "doesn't support new-style diff notes")
    numbers, on_text = (given.get("old_line"), given.get("new_line")), given["position_type"] == "text"
    if not (given.get("old_path") and given.get("new_path")) or (on_text and numbers == (None, None)):
        raise invalid_note("position", "is incomplete")
    version = next((version for version in reversed(versions) if version.refs.items() <= given.items()), None)
    file = version and version.files.get(given["new_path"])
    if file and file.old_path == given["old_path"]:
        if not on_text:
            return Position(version, file.path, None)
        for line in version.lines(file.path):
            if (line.old, line.new) == numbers:
                return Position(version, file.path, line, given.get("line_range"))
    raise invalid_note("line_code", "can't be blank", "must be a valid line code")
