"""What a repository's memory holds."""

from datetime import datetime
from secrets import token_hex
from typing import Literal

from pydantic import Field

from review.record import Verdict, now
from review.value import Text, Value


class Entry(Value):
    """One finished review. It holds no title, description or branch name: those are an author's free text."""

    review: str
    change: str
    verdict: Verdict
    findings: tuple[str, ...]
    decisions: tuple[str, ...]
    at: datetime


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
