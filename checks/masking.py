"""A view of the code under review that holds no secret."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial

from checks import secrets
from checks.locks.credentials import mask_lock, without_credentials
from checks.secrets import Secret, mask, may_show_key, secrets_by_line
from integrations.offload import offload
from review.change import Change
from review.dependency import is_lock_file
from review.diff import MAX_FILE_BYTES, FileDiff, Hunk, Line
from review.source import Match, Source, Version
from review.tree import Tree

_MAX_HEADING_LENGTH = 80


@dataclass(frozen=True)
class DiffSecrets:
    """The secrets on a file's diff lines, by line number before and after the change."""

    old: dict[int, list[Secret]]
    new: dict[int, list[Secret]]

    def on(self, line: Line) -> list[Secret]:
        return self.new.get(line.new or 0) or self.old.get(line.old or 0, [])


class MaskedSource:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._diff: Sequence[FileDiff] | None = None
        self._diff_lock = asyncio.Lock()

    @property
    def browsable(self) -> bool:
        return self._source.browsable

    async def diff(self) -> Sequence[FileDiff]:
        async with self._diff_lock:
            if self._diff is None:
                self._diff = tuple([await self._mask_file(file) for file in await self._source.diff()])
            return self._diff

    async def read(self, path: str, *, before: bool = False) -> str | None:
        return await _masked(path, await self._source.read(path, before=before))

    async def read_at(self, commit: str, path: str) -> str | None:
        return await _masked(path, await self._source.read_at(commit, path))

    async def search(self, text: str, *, under: str = "", limit: int = 50) -> Sequence[Match]:
        matches = await self._source.search(text, under=under, limit=limit)
        masked = []
        for path in dict.fromkeys(match.path for match in matches):
            in_file = [match for match in matches if match.path == path]
            masked += await asyncio.to_thread(_mask_matches, in_file, await self._source.read(path), text)
        return masked

    def tree(self, *, before: bool = False) -> AbstractContextManager[Tree] | None:
        """The tree, not masked: whoever shows text that comes from it must mask it first."""
        return self._source.tree(before=before)

    def archive(self, *, before: bool = False) -> None:
        """None, since an archive cannot be masked."""

    def history(self) -> AsyncGenerator[Version, None]:
        """Not masked, like the tree."""
        return self._source.history()

    async def messages(self) -> Sequence[str]:
        return await asyncio.to_thread(list, map(mask, await self._source.messages()))

    async def list_trusted(self, folder: str) -> Sequence[str]:
        return await self._source.list_trusted(folder)

    async def read_trusted(self, path: str) -> bytes | None:
        data = await self._source.read_trusted(path)
        if data is None:
            return None
        text = await asyncio.to_thread(mask, data.decode(errors="surrogateescape"))
        return text.encode(errors="surrogateescape")

    async def _mask_file(self, file: FileDiff) -> FileDiff:
        found = await find_secrets(self._source, file)
        hunks = (_mask_hunk(hunk, found) for hunk in file.hunks)
        if is_lock_file(file.path) or is_lock_file(file.old_path or file.path):
            hunks = (_without_credentials(hunk) for hunk in hunks)
        return await asyncio.to_thread(lambda: replace(file, hunks=tuple(hunks)))


async def find_secrets(source: Source, file: FileDiff) -> DiffSecrets:
    """Scan a file's diff. Only the whole file can tell whether a hunk lies inside a private key."""
    before = after = None
    if source.browsable and await asyncio.to_thread(_may_show_key, file):
        before = await source.read(file.old_path or file.path, before=True)
        after = await source.read(file.path)
    return await asyncio.to_thread(
        lambda: DiffSecrets(_scan_side(file.hunks, "+", before), _scan_side(file.hunks, "-", after))
    )


def _may_show_key(file: FileDiff) -> bool:
    text = "\n".join(line.text for line in file.lines())
    return offload(len(text), partial(may_show_key, text))


def _scan_side(hunks: Sequence[Hunk], other_mark: str, whole: str | None) -> dict[int, list[Secret]]:
    """Scans the lines that do not have `other_mark`."""
    sides = [side for hunk in hunks if (side := [line for line in hunk.lines if line.mark != other_mark])]

    def number(line: Line) -> int:
        return (line.old if other_mark == "+" else line.new) or 0

    if whole is not None:
        lines = whole.split("\n")
        # Offsets in the file are of use only if it was decoded just as its diff was.
        if all(lines[number(line) - 1 : number(line)] == [line.text] for side in sides for line in side):
            return offload(len(whole), partial(secrets_by_line, whole))
    fragments = [(number(side[0]), "\n".join(line.text for line in side)) for side in sides]
    return offload(sum(len(text) for _, text in fragments), partial(_scan_fragments, fragments))


def _scan_fragments(fragments: Sequence[tuple[int, str]]) -> dict[int, list[Secret]]:
    found: dict[int, list[Secret]] = {}
    for first, text in fragments:
        found |= secrets_by_line(text, first=first, fragment=True)
    return found


def _mask_hunk(hunk: Hunk, found: DiffSecrets) -> Hunk:
    if not (found.old or found.new):
        return replace(hunk, heading=_mask_heading(hunk.heading))
    lines = tuple(
        line._replace(text=secrets.replace(line.text, on_line)) if (on_line := found.on(line)) else line
        for line in hunk.lines
    )
    return replace(hunk, lines=lines, heading=_mask_heading(hunk.heading))


def _without_credentials(hunk: Hunk) -> Hunk:
    lines = tuple(line._replace(text=without_credentials(line.text)) for line in hunk.lines)
    return replace(hunk, lines=lines, heading="")


def _mask_heading(heading: str) -> str:
    # Git cuts a long heading short, and half a secret matches no format. A lone word may end a key.
    if len(heading.encode()) >= _MAX_HEADING_LENGTH or heading.rstrip("=").replace("+", "").replace("/", "").isalnum():
        heading = heading.rpartition(" ")[0]
    return _mask_fragment(heading)


def _mask_fragment(line: str) -> str:
    return line and secrets.replace(line, secrets_by_line(line, fragment=True).get(1, []))


def _mask_matches(matches: list[Match], whole: str | None, wanted: str) -> list[Match]:
    lines = whole.split("\n") if whole else []
    found = offload(len(whole or ""), partial(secrets_by_line, whole or ""))
    kept = []
    for match in matches:
        if match.line > len(lines):
            text = _mask_fragment(match.text)
        elif match.line in found:
            text = secrets.replace(lines[match.line - 1], found[match.line])
        else:
            text = match.text
        # A match inside a secret would let a caller spell the secret out, one search for each letter.
        if text == match.text or wanted in text:
            kept.append(match._replace(text=text))
    return kept


def masked_change(change: Change) -> Change:
    return change.but(title=mask(change.title), description=mask(change.description))


async def _masked(path: str, text: str | None) -> str | None:
    if text is None or len(text) > MAX_FILE_BYTES:
        # Only a lock file is read past the limit, and only to make its list.
        return None
    return await asyncio.to_thread(offload, len(text), partial(mask_lock if is_lock_file(path) else mask, text))
