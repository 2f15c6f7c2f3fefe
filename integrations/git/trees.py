"""A commit, or a folder whether or not git knows it, as a `Tree`."""

import hashlib
import marshal
import os
import re
import stat
import subprocess
import time
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from posixpath import splitext
from subprocess import DEVNULL
from typing import NamedTuple

from integrations.git.objects import unreadable
from integrations.git.process import Git, Result
from integrations.text import WIDE_MARKS, decode_narrow, decode_path, wide_to_utf8
from review.diff import MAX_FILE_BYTES
from review.errors import BadInput

NEVER_SOURCE = frozenset({"node_modules", "__pycache__", "site-packages"})
MIN_AGE_NANOSECONDS = 2_000_000_000
"""A file that is younger could change again within one tick of the clock, so its hash is not remembered."""
SMALL_BYTES = 4_000_000
"""Up to this size, searching in memory is quicker than starting git."""
MAX_HELD_BYTES = 32_000_000
GREPS_PER_LOAD = 2
"""Reading all the files into memory costs about as much as this many searches by git."""
MAX_WORDS = 500
MAX_NOTEBOOK_BYTES = 20_000_000
"""Most of a large notebook is pictures, which the map skips."""
UNREAD = "0" * 40
"""The id of a file on disk that is too large or cannot be opened."""
UNHASHED = ""


class _Listing(NamedTuple):
    ids: dict[str, str]
    sizes: dict[str, int]
    """Of the files that can be read."""
    large: list[str]
    absent: set[str]


class CommitTree:
    """The files of one commit, for one thread at a time.

    `git` runs in a scratch repository, where no attribute or setting can hide a file.
    """

    def __init__(self, git: Git, revision: str) -> None:
        self._git, self._revision = git, revision
        self._reader: subprocess.Popen[bytes] | None = None
        self._searchable: dict[str, bytes] = {}
        self._searches = 0
        self._closed = False

    def files(self) -> Mapping[str, str]:
        return self._listing.ids

    def read(self, path: str) -> bytes | None:
        ids, sizes, _, _ = self._listing
        if path not in sizes:
            return None
        if self._closed:
            raise ValueError("the tree is closed")
        self._reader = reader = self._reader or self._git.start_blocking("cat-file", "--batch", stderr=DEVNULL)
        assert reader.stdin
        assert reader.stdout
        with suppress(BrokenPipeError):
            os.write(reader.stdin.fileno(), f"{ids[path]}\n".encode())
        if b" blob " not in reader.stdout.readline() or not (content := reader.stdout.read(sizes[path] + 1)):
            raise unreadable(f"object {ids[path][:12]} is missing")
        return content[:-1]

    def readable(self, path: str) -> bool:
        return path in self._listing.sizes

    def absent(self) -> Collection[str]:
        return self._listing.absent

    def mentioning(self, words: Collection[str], paths: Collection[str]) -> set[str]:
        sizes = self._listing.sizes
        words = [word for word in words if word and "\n" not in word and "\0" not in word]
        readable = {path for path in paths if path in sizes}
        self._searches += 1
        held = SMALL_BYTES if self._searches <= GREPS_PER_LOAD else MAX_HELD_BYTES
        large = [f":(literal){path}" for path in self._listing.large if path in paths]
        found = self._grep_words(words, large) if large else set()
        if sum(map(sizes.__getitem__, readable)) <= held:
            return found | _paths_containing(words, readable, self._text)
        endings = {splitext(path)[1] for path in readable}
        globs = [f"*{ending}" for ending in endings] if all(ending[1:].isalnum() for ending in endings) else []
        found |= _paths_containing(words, readable & self._utf16_paths, self._text)
        return found | self._grep_words(words, globs) & readable

    def close(self) -> None:
        reader, self._reader, self._closed = self._reader, None, True
        if reader:
            with reader:
                reader.kill()

    @cached_property
    def _listing(self) -> _Listing:
        listing = _Listing({}, {}, [], set())
        for entry in self._output("ls-tree", "-r", "-l", "-z", self._revision):
            header, _, name = entry.partition(b"\t")
            mode, _, blob, size = header.decode().split()
            if mode.startswith("100"):
                listing.ids[path := decode_path(name)] = blob
                if not size.isdecimal():
                    listing.absent.add(path)
                elif int(size) > _max_bytes(path):
                    listing.large.append(path)
                else:
                    listing.sizes[path] = int(size)
        return listing

    @cached_property
    def _utf16_paths(self) -> set[str]:
        """The files that may be UTF-16. Git cannot look into them, but it can find the byte order mark."""
        return self._grep(["-F"], (mark for mark, _ in WIDE_MARKS if b"\0" not in mark), [])

    def _text(self, path: str) -> bytes:
        if path not in self._searchable:
            self._searchable[path] = wide_to_utf8(self.read(path) or b"")
        return self._searchable[path]

    def _grep_words(self, words: list[str], globs: list[str]) -> set[str]:
        groups = (words[start : start + MAX_WORDS] for start in range(0, len(words), MAX_WORDS))
        return {path for group in groups for path in self._grep(["-w", "-F"], map(_bytes, group), globs)}

    def _grep(self, options: list[str], patterns: Iterable[bytes], globs: list[str]) -> set[str]:
        wanted = [argument for pattern in patterns for argument in (b"-e", pattern)]
        names = self._output("grep", "-l", "-z", *options, *wanted, self._revision, "--", *globs)
        return {decode_path(name.partition(b":")[2]) for name in names}

    def _output(self, *args: str | bytes) -> list[bytes]:
        with self._git.start_blocking(*args) as process:
            output, errors = process.communicate()
        # A search complains of each file that a partial clone lacks, and ends with 1 if it finds nothing.
        if errors and process.returncode not in ((0, 1) if args[0] == "grep" and self.absent() else (0,)):
            raise unreadable(Result(process.returncode, output, decode_narrow(errors), False).reason)
        return output.split(b"\0")[:-1]


class FolderTree:
    def __init__(self, root: Path, hashes: Path, needs_id: Callable[[str], bool]) -> None:
        """`hashes` is a disposable file that saves hashing the unchanged files again."""
        self._root, self._hashes, self._needs_id = f"{root}/", hashes, needs_id
        self._real_folders = {"": True}
        self._searchable: dict[str, bytes] = {}

    def files(self) -> Mapping[str, str]:
        return self._files

    def read(self, path: str) -> bytes | None:
        if path not in self._files:
            return None
        content = self._read(path)
        # It may have been saved since it was listed, and its facts must not be kept under the old id.
        self._files[path] = _blob_id(content)
        return content

    def readable(self, path: str) -> bool:
        return self._files.get(path, UNREAD) != UNREAD

    def absent(self) -> Collection[str]:
        return {entry[2:] for entry in self._tagged if entry.startswith("S ")} - self._files.keys()

    def mentioning(self, words: Collection[str], paths: Collection[str]) -> set[str]:
        return _paths_containing(words, paths, self._text)

    def _text(self, path: str) -> bytes:
        if path not in self._searchable:
            self._searchable[path] = wide_to_utf8((path in self._files and self._read(path)) or b"")
        return self._searchable[path]

    @cached_property
    def _files(self) -> dict[str, str]:
        known, fresh, files, now = self._cached_hashes(), {}, {}, time.time_ns()
        for path, status in self._regular_files():
            if not self._needs_id(path):
                files[path] = UNHASHED
                continue
            stamp, was = (status.st_ctime_ns, status.st_size), known.get(path)
            files[path] = was[1] if was and was[0] == stamp else _blob_id(self._read(path))
            if now - status.st_ctime_ns > MIN_AGE_NANOSECONDS:
                fresh[path] = stamp, files[path]
        if fresh != known:
            with suppress(OSError):
                # The checksum shows when two processes wrote at once.
                self._hashes.write_bytes(zlib.compress(marshal.dumps(fresh), 1))
        return files

    def _regular_files(self) -> Iterator[tuple[str, os.stat_result]]:
        for path in self._paths():
            with suppress(OSError):
                if stat.S_ISREG((status := os.lstat(self._root + path)).st_mode) and self._in_real_folder(path):
                    yield path, status

    def _in_real_folder(self, path: str) -> bool:
        """Whether no folder above a path is a link.

        Git still lists the files of a tracked folder that has become a link, which may lead anywhere.
        """
        folder = path.rpartition("/")[0]
        if folder not in self._real_folders:
            is_link = stat.S_ISLNK(os.lstat(self._root + folder).st_mode)
            self._real_folders[folder] = not is_link and self._in_real_folder(folder)
        return self._real_folders[folder]

    def _cached_hashes(self) -> dict[str, tuple[tuple[int, int], str]]:
        try:
            return dict(marshal.loads(zlib.decompress(self._hashes.read_bytes())))
        except (OSError, EOFError, ValueError, TypeError, zlib.error):
            return {}

    def _read(self, path: str) -> bytes | None:
        try:
            with open(self._root + path, "rb") as file:  # noqa: PTH123
                return file.read() if os.fstat(file.fileno()).st_size <= _max_bytes(path) else None
        except OSError:
            return None

    @cached_property
    def _tagged(self) -> list[str]:
        """Each path that git lists, after a letter for its state. None outside a repository."""
        listed, options = b"", ("-t", "--cached", "--others", "--exclude-standard")
        with suppress(BadInput), Git(Path(self._root)).start_blocking("ls-files", "-z", *options) as process:
            listed, _ = process.communicate()
        return os.fsdecode(listed).split("\0")[:-1]

    def _paths(self) -> Iterator[str]:
        if self._tagged:
            yield from (entry[2:] for entry in self._tagged)
            return
        for folder, folders, names in os.walk(self._root):
            folders[:] = sorted(name for name in folders if name not in NEVER_SOURCE and not name.startswith("."))
            prefix = f"{folder.rstrip('/')}/"[len(self._root) :]
            yield from (prefix + name for name in sorted(names))


def _paths_containing(words: Collection[str], paths: Collection[str], text: Callable[[str], bytes]) -> set[str]:
    found: set[str] = set()
    for escaped in (re.escape(_bytes(word)) for word in words if word):
        # With the word first, the engine can skip ahead to it.
        whole = re.compile(rb"%s(?!\w)(?<!\w%s)" % (escaped, escaped))
        found |= {path for path in paths if path not in found and whole.search(text(path))}
    return found


def _max_bytes(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if path.lower().endswith(".ipynb") else MAX_FILE_BYTES


def _bytes(word: str) -> bytes:
    return word.encode(errors="replace")


def _blob_id(content: bytes | None) -> str:
    if content is None:
        return UNREAD
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content), usedforsecurity=False).hexdigest()
