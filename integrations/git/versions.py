"""Every version of a file that a range of commits wrote, whether or not it lasted to the head."""

from collections.abc import AsyncGenerator, Iterator
from typing import NamedTuple

from integrations.git.objects import Objects
from integrations.text import decode_path
from review.errors import BadInput
from review.source import MAX_VERSION_BYTES, Version

_NO_BLOB = ("000000", "160000")


class _Edit(NamedTuple):
    commit: str
    path: str
    blobs: tuple[str | None, ...]
    """In each parent, and then in the commit."""


async def versions(objects: Objects, base: str, tip: str) -> AsyncGenerator[Version, None]:
    """Yields the versions in `base..tip`, parents first. Of a merge, only those that differ from every parent's."""
    if base == tip:
        return
    commits = await objects.git.run("rev-list", "--reverse", "--topo-order", tip, f"^{base}", "--")
    listing = await objects.git.run("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", stdin=commits.output)
    if commits.code or listing.code:
        yield Version(tip, "", None)
    for edit in _edits(listing.output):
        *earlier, content = [await _content(objects, blob) for blob in edit.blobs]
        parents = tuple(parent or b"" for parent in earlier)
        yield Version(edit.commit, edit.path, None if None in earlier else content, parents)


async def no_versions() -> AsyncGenerator[Version, None]:
    """The history of code that comes without commits."""
    for version in list[Version]():
        yield version


def _edits(listing: bytes) -> Iterator[_Edit]:
    fields, commit = iter(listing.split(b"\0")[:-1]), ""
    for field in fields:
        if not field.startswith(b":"):
            commit = field.decode()
            continue
        words = field.decode().lstrip(":").split()[:-1]
        modes, ids = words[: len(words) // 2], words[len(words) // 2 :]
        blobs = tuple(None if mode in _NO_BLOB else blob for mode, blob in zip(modes, ids, strict=True))
        yield _Edit(commit, decode_path(next(fields, b"")), blobs)


async def _content(objects: Objects, blob: str | None) -> bytes | None:
    try:
        return await objects.read(blob, MAX_VERSION_BYTES) if blob else b""
    except BadInput:  # A partial clone lacks it.
        return None
