"""Tells a harmless binary file from one that may hide code."""

from posixpath import splitext

from integrations.git.filters import GIT_CRYPT_MARK, filter_behind
from integrations.git.objects import Objects
from integrations.text import decode
from review.diff import FileDiff
from review.media import NOT_MEDIA, is_media


async def unread_reason(objects: Objects, file: FileDiff, blobs: tuple[str, str]) -> str | None:
    """Why a changed file needs a person, if it is binary. `blobs` are its contents before and after."""
    # Git does not look into a file that only moves, yet a new ending or mode can turn an image into a program.
    repurposed = blobs[0] == blobs[1] and (file.mode or _ending(file.old_path or file.path) != _ending(file.path))
    if file.content != "binary" and not (file.content == "text" and repurposed):
        return None
    before, after = [await objects.read(blob) or b"" for blob in blobs]
    if file.status == "deleted":
        before, after = b"", before
    if file.content == "text" and decode(after) is not None:
        return None
    return why_unread(file.path, before, after)


def why_unread(path: str, before: bytes, after: bytes) -> str | None:
    """Why a file that is now binary needs a person, or None if it is harmless."""
    if name := filter_behind(after):
        return f'it has the git filter "{name}", so its working copy is not read (if it is unedited, run `git status`)'
    if after.startswith(GIT_CRYPT_MARK):
        return "encrypted by git-crypt"
    if before and decode(before) is not None:
        return "it was text, and is now binary"
    return None if is_media(path, after) else NOT_MEDIA


def _ending(path: str) -> str:
    return splitext(path)[1].lower()
