"""One client's settings file, and Tercet's entry in it."""

import errno
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple

from review.english import join_names
from service.clients.catalog import Client
from service.clients.document import Document, Edit, Unreadable, edited
from service.clients.jsonc import JsonDocument
from service.clients.receipts import Receipts
from service.clients.toml import TomlDocument

NAME = "tercet"


class Outcome(NamedTuple):
    action: Literal["add", "update", "remove", "present", "absent"]
    written: bytes = b""
    """What is new in the file. It is all Tercet's own, so it holds no secret."""


class Declined(Exception):
    """The entry holds the user's own work. The message names the cure too."""


class SettingsFile:
    """Edits Tercet's entry. If it raises `Unreadable`, `Declined` or `OSError`, it has changed nothing."""

    def __init__(self, client: Client, path: Path, receipts: Receipts, *, dry_run: bool) -> None:
        self._client, self._receipts, self._dry_run = client, receipts, dry_run
        self._is_toml, self._keys = path.suffix == ".toml", (client.table, NAME)
        self._path = Path(os.path.realpath(path))
        try:
            self._content = self._path.read_bytes()
        except FileNotFoundError:
            self._content = b""
        self._document = self._parse(self._content)
        self._servers = _table(self._document.data, client.table)

    def install(self, launcher: Sequence[str]) -> Outcome:
        """Adds the entry. Of one that is there, it changes only the program to run."""
        if NAME not in self._servers:
            return self._add(self._client.entry(launcher))
        entry = _table(self._servers, NAME)
        current, options = self._command_line(entry)
        if not current:
            raise Declined(f"its `{NAME}` entry starts something else. Rename or delete that entry, and try again")
        if [shutil.which(current[0]) or current[0], *current[1:]] == [*launcher]:
            return Outcome("present")
        spelled = self._client.spell([*launcher, "mcp", *options])
        changed = {key: value for key, value in spelled.items() if value != entry[key]}
        edits = [edit for key, value in changed.items() for edit in self._document.replace((*self._keys, key), value)]
        self._save(self._checked(edits, self._servers | {NAME: entry | changed}))
        return Outcome("update")

    def uninstall(self, *, force: bool) -> Outcome:
        if NAME not in self._servers:
            return Outcome("absent")
        if not force and (own := self._additions(_table(self._servers, NAME))):
            raise Declined(f"its `{NAME}` entry has your own {join_names(own)}. To delete it all, add --force")
        receipt = self._receipts.find(self._path, self._content)
        edits = [Edit(*span) for span in receipt.spans] if receipt else self._document.remove(self._keys)
        content = self._checked(edits, {name: entry for name, entry in self._servers.items() if name != NAME})
        if not (receipt and receipt.created):
            self._save(content)
        elif not self._dry_run:
            self._delete(receipt.created)
        if not self._dry_run:
            self._receipts.drop(self._path)
        return Outcome("remove")

    def _add(self, entry: Mapping[str, object]) -> Outcome:
        edits = self._document.add(self._keys, entry)
        content = self._checked(edits, self._servers | {NAME: entry})
        created = sum(not path.exists() for path in (self._path, *self._path.parents))
        self._save(content)
        if not self._dry_run:
            self._receipts.keep(self._path, content, edits, created)
        return Outcome("add", edits[-1].text)

    def _command_line(self, entry: Mapping[str, object]) -> tuple[list[str], list[str]]:
        """The words before and after `mcp`. There are none if the entry does not run Tercet directly."""
        words = self._client.command_line(entry)
        match [PureWindowsPath(word).stem.lower() for word in words]:
            case ["tercet", "mcp", *_]:
                return words[:1], words[2:]
            case [python, "main", "mcp", *_] if python.startswith("python"):
                return words[:2], words[3:]
        return [], []

    def _additions(self, entry: Mapping[str, object]) -> list[str]:
        """Names what an install would not have written."""
        launcher, options = self._command_line(entry)
        usual = self._client.entry([NAME])
        keys = [f"`{key}`" for key, value in entry.items() if key not in usual and value not in ({}, [])]
        return keys if launcher and tuple(options) in ((), self._client.options) else ["command line", *keys]

    def _parse(self, content: bytes) -> Document:
        try:
            content.decode()
        except UnicodeDecodeError:
            raise Unreadable("it is not UTF-8") from None
        return TomlDocument(content) if self._is_toml else JsonDocument(content)

    def _checked(self, edits: Sequence[Edit], servers: Mapping[str, object]) -> bytes:
        """The edited file, once it is seen to hold these servers and all else that it held."""
        content, table = edited(self._content, edits), self._client.table
        with suppress(Unreadable):
            if {table: {}} | self._parse(content).data == self._document.data | {table: servers}:
                return content
        raise Unreadable(f"`{table}` is written inline, or names `{NAME}` twice")

    def _save(self, content: bytes) -> None:
        """Writes all or nothing, and keeps the file's permissions and owner."""
        if self._path.exists() and not os.access(self._path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if self._dry_run:
            return
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._path.parent, prefix=".tercet-") as folder:
            (draft := Path(folder, self._path.name)).write_bytes(content)
            if self._path.exists():
                shutil.copymode(self._path, draft)
                old, new = self._path.stat(), draft.stat()
                if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
                    os.chown(draft, old.st_uid, old.st_gid)
            draft.replace(self._path)

    def _delete(self, created: int) -> None:
        self._path.unlink()
        with suppress(OSError):  # A folder that has gained other files stays.
            for folder in self._path.parents[: created - 1]:
                folder.rmdir()


def _table(data: Mapping[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(table := data.get(key, {}), dict):
        raise Unreadable(f"`{key}` does not hold keys and values")
    return table
