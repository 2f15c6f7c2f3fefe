"""Keeps the working copies of files with a `filter` attribute, such as git-crypt's and LFS's, out of every review.

What git commits of such a file is what the filter makes of it, and the working copy may be its plain text. No filter
is ever run: it is a program, and may be one of the change's own files.
"""

import hashlib
import hmac
import os
from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from integrations.git.process import Git, Result
from integrations.text import decode, decode_narrow
from review.errors import BadInput
from review.media import is_media
from review.tree import Tree

GIT_CRYPT_MARK = b"\0GITCRYPT\0"
_GIT_CRYPT_NONCE_BYTES = 12
_GIT_CRYPT_HMAC_FIELD = b"\0\0\0\x05\0\0\0\x40"
"""In a key file, the number and the length of the field that holds the 64 bytes of an HMAC key."""
_PLACEHOLDER_MARK = bytes(64) + b"filtered\0"


def placeholder(name: str, version: str = "") -> bytes:
    """Binary content that takes a working copy's place. `version` tells two edits apart."""
    return _PLACEHOLDER_MARK + f"{name[:60]}\0{version}".encode()


def filter_behind(content: bytes) -> str | None:
    """The name of the filter, if this content is a placeholder."""
    if not content.startswith(_PLACEHOLDER_MARK):
        return None
    return decode_narrow(content.removeprefix(_PLACEHOLDER_MARK).partition(b"\0")[0][:60])


def filters_of(git: Git, paths: Iterable[str]) -> dict[str, str]:
    """The filter of each of these paths that has one, by the attributes in the work tree or in the index."""
    names, found = b"".join(os.fsencode(path) + b"\0" for path in paths), {}
    for options in (["--cached"], []) if names else ():
        fields = _output(git, "check-attr", *options, "-z", "--stdin", "filter", stdin=names).split(b"\0")
        for path, value in zip(fields[::3], fields[2::3], strict=False):
            if value not in (b"unspecified", b"unset"):
                found[os.fsdecode(path)] = decode_narrow(value)
    return found


def cleans_to(file: Path, blob: bytes, key_files: Iterable[Path]) -> bool:
    """Whether LFS or git-crypt would turn this file into this blob. Both put a hash of the file in it."""
    if not blob.startswith(GIT_CRYPT_MARK):
        with file.open("rb") as content:
            return f"\noid sha256:{hashlib.file_digest(content, 'sha256').hexdigest()}\n".encode() in blob
    nonce, plain = blob[len(GIT_CRYPT_MARK) :][:_GIT_CRYPT_NONCE_BYTES], file.read_bytes()
    keys = (field[:64] for key_file in key_files for field in key_file.read_bytes().split(_GIT_CRYPT_HMAC_FIELD)[1:])
    return any(hmac.digest(key, plain, "sha1")[:_GIT_CRYPT_NONCE_BYTES] == nonce for key in keys)


def without_filtered(tree: Tree, root: Path) -> Tree:
    """The tree of a folder on disk, with a placeholder for each filtered file."""
    git = Git(root, settings={"safe.directory": "*"})
    try:
        filters = filters_of(git, tree.files())
    except BadInput:
        filters = _filters_outside_repository(git, tree)
    return _FilteredTree(tree, filters) if filters else tree


class _FilteredTree:
    def __init__(self, tree: Tree, filters: Mapping[str, str]) -> None:
        self._tree, self._filters = tree, filters
        self._ids = {path: hashlib.sha256(placeholder(name)).hexdigest()[:40] for path, name in filters.items()}

    def files(self) -> Mapping[str, str]:
        return ChainMap(self._ids, self._tree.files())  # type: ignore[arg-type]

    def read(self, path: str) -> bytes | None:
        content = self._tree.read(path)
        if path not in self._filters:
            return content
        # An image in LFS is as harmless as any other, and binary content is never sent.
        harmless = content and decode(content) is None and is_media(path, content)
        return content if harmless else placeholder(self._filters[path])

    def readable(self, path: str) -> bool:
        return path not in self._filters and self._tree.readable(path)

    def absent(self) -> Collection[str]:
        return self._tree.absent()

    def mentioning(self, words: Collection[str], paths: Collection[str]) -> set[str]:
        return self._tree.mentioning(words, [path for path in paths if path not in self._filters])


def _filters_outside_repository(git: Git, tree: Tree) -> dict[str, str]:
    """A folder that is no checkout may hold several, or be the copy of one."""
    paths = tree.files()
    if not any(path.endswith(".gitattributes") and b"filter" in (tree.read(path) or b"") for path in paths):
        return {}
    with TemporaryDirectory(prefix="tercet-git-") as scratch:
        _output(git, "init", "--quiet", "--bare", "--template=", scratch)
        return filters_of(replace(git, env={"GIT_DIR": scratch, "GIT_WORK_TREE": "."}), paths)


def _output(git: Git, *args: str, stdin: bytes = b"") -> bytes:
    with git.start_blocking(*args) as process:
        output, errors = process.communicate(stdin)
    if process.returncode:
        reason = Result(process.returncode, output, decode_narrow(errors), False).reason
        raise BadInput(f"git cannot read the attributes in {git.folder}: {reason}. See what `git status` says.")
    return output
