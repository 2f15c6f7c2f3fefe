"""A change that arrives as a patch, with no repository behind it."""

import email.policy
import hashlib
import re
from collections.abc import AsyncGenerator, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from integrations.git.hunks import BrokenHunk, too_many_bytes, too_many_files, too_many_lines
from integrations.git.patch_files import read_files
from integrations.git.versions import no_versions
from integrations.text import decode_narrow, wide_to_utf8
from review.change import Change
from review.diff import MAX_DIFF_BYTES, MAX_DIFF_LINES, MAX_FILES, FileDiff
from review.errors import BadInput
from review.source import Match, Source, Version
from review.tree import Tree
from review.value import digest

COLOUR = re.compile(rb"\x1b(?:\[[0-9;:]*[mK]|\(B)")
COLOURED_ROW = re.compile(rb"^(?:%b)+(?:diff |--- |@@ |[-+])" % COLOUR.pattern, re.M)
MAIL = re.compile(r"From [0-9a-f]{40,64} ")
MAX_MESSAGE_CHARS = 100_000
ADVICE = "Make it again with `git diff`, `git format-patch` or `diff -u`."
COLOUR_ADVICE = "It holds colour codes. Make it again with `git diff --no-color`, and not as a word diff."


@dataclass(frozen=True)
class PatchSource:
    files: Sequence[FileDiff]
    browsable: bool = False

    async def diff(self) -> Sequence[FileDiff]:
        return self.files

    async def read(self, path: str, *, before: bool = False) -> str | None:
        return None

    async def read_at(self, commit: str, path: str) -> str | None:
        return None

    async def search(self, text: str, *, under: str = "", limit: int = 50) -> Sequence[Match]:
        return []

    def archive(self, *, before: bool = False) -> None:
        return None

    def history(self) -> AsyncGenerator[Version, None]:
        return no_versions()

    def tree(self, *, before: bool = False) -> AbstractContextManager[Tree] | None:
        return None

    async def messages(self) -> Sequence[str]:
        return []

    async def list_trusted(self, folder: str) -> Sequence[str]:
        return []

    async def read_trusted(self, path: str) -> bytes | None:
        return None


def open_patch(data: bytes, name: str) -> tuple[Change, Source]:
    if len(data) > MAX_DIFF_BYTES:
        raise too_many_bytes()
    raw = wide_to_utf8(data)
    if raw.count(b"\n") > MAX_DIFF_LINES:
        raise too_many_lines()
    if b"\r" in raw.strip() and b"\n" not in raw:
        raise BadInput(f"The lines of the patch {name} end in a carriage return alone. {ADVICE}")
    advice = COLOUR_ADVICE if COLOUR.search(raw) else ADVICE
    # Colour codes in a patch that is not itself coloured belong to the code under review.
    if COLOURED_ROW.search(raw):
        raw = COLOUR.sub(b"", raw)
    text = decode_narrow(raw).removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        files = _by_path(read_files(text.removesuffix("\n").split("\n"), raw.split(b"\n")))
    except BrokenHunk as error:
        raise BadInput(f"Cannot read the patch {name}: {error}. {advice}") from None
    if not files and text.strip():
        raise BadInput(f"{name} is not a patch: it has no unified diff. {advice}")
    title, description = _message(text)
    change = Change(repository=name, head=hashlib.sha256(data).hexdigest()[:40], title=title, description=description)
    return change, PatchSource(files)


def _by_path(entries: Iterable[FileDiff]) -> tuple[FileDiff, ...]:
    """Joins the entries of each path, since a series of commits may touch a file many times.

    Each hunk keeps the line numbers of its own commit.
    """
    versions: dict[str, list[FileDiff]] = {}
    for entry in entries:
        versions.setdefault(entry.path, []).append(entry)
        if len(versions) > MAX_FILES:
            raise too_many_files()
    return tuple(_joined(steps) for steps in versions.values())


def _joined(steps: Sequence[FileDiff]) -> FileDiff:
    first, last = steps[0], steps[-1]
    status = "deleted" if last.status == "deleted" else "modified" if first.status == "deleted" else first.status
    return replace(
        last,
        status=status,
        old_path=first.old_path if status == "renamed" else None,
        hunks=tuple(hunk for step in steps for hunk in step.hunks),
        fingerprint=digest(*(step.fingerprint for step in steps), length=64),
        encoding=None if any(step.guessed for step in steps) else last.encoding,
        unread=next((step.unread for step in steps if step.unread), None),
        content=next((step.content for step in reversed(steps) if step.content != "text"), "text"),
        mode=next((step.mode for step in reversed(steps) if step.mode), None),
    )


def _message(text: str) -> tuple[str, str]:
    """The subject and body of the first mail from `git format-patch`."""
    if not MAIL.match(text):
        return "", ""
    headers, _, rest = text[:MAX_MESSAGE_CHARS].partition("\n\n")
    subject = str(email.message_from_string(headers, policy=email.policy.default).get("Subject", ""))
    body = re.split(r"(?m)^(?:---$|diff --git )", rest, maxsplit=1)[0]
    return re.sub(r"^\[[^]]*PATCH[^]]*] *", "", subject), body.strip()
