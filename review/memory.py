"""What a repository's memory holds."""

import re
from collections.abc import Collection
from datetime import datetime
from secrets import token_hex
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from review.globs import matches
from review.record import Verdict, now
from review.value import Text, Value


class Note(Value):
    """One line about a finding or a decision, and the files that it concerns."""

    text: Text
    paths: tuple[Text, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, stored: Any) -> Any:
        """Older entries hold only the text, in which a finding names its file."""
        if isinstance(stored, str):
            return {"text": stored, "paths": re.findall(r"^\w+ in ([^ :]+): ", stored)}
        return stored


class Entry(Value):
    """One finished review. It holds no title, description or branch name: those are an author's free text."""

    review: str
    change: str
    verdict: Verdict
    findings: tuple[Note, ...]
    """The confirmed ones, worst first."""
    decisions: tuple[Note, ...]
    at: datetime

    @property
    def paths(self) -> set[str]:
        return {path for note in (*self.findings, *self.decisions) for path in note.paths}

    def about(self, paths: Collection[str]) -> Self:
        """Only the notes that concern these files. One that names no file goes with the others."""
        shared = self.paths.intersection(paths)

        def concerning(notes: tuple[Note, ...]) -> list[Note]:
            return [note for note in notes if shared.intersection(note.paths or shared)]

        return self.but(findings=concerning(self.findings), decisions=concerning(self.decisions))


class Lesson(Value):
    """Something that a person with write access has taught."""

    id: str = Field(default_factory=lambda: token_hex(4))
    kind: Literal["dismissal", "decision", "remark"]
    text: Text
    paths: tuple[Text, ...] = ()
    """Globs. With none, it is about the whole repository."""
    author: Text
    source: Text | None = None
    """The change on which it was taught."""
    at: datetime = Field(default_factory=now)

    def applies_to(self, paths: Collection[str]) -> bool:
        return not self.paths or any(matches(path, self.paths) for path in paths)
