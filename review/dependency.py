"""What a change does to one dependency, as a lock file or a submodule tells it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from posixpath import basename
from typing import Literal, NamedTuple

from review.diff import MAX_FILE_BYTES, FileDiff, Line
from review.value import Text, Value

MAX_LOCK_BYTES = 20_000_000
MAX_LISTED = 300
"""The most entries of one lock file, and the most routine ones of one review."""
LOCK_FORMATS = {
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "Yarn",
    "uv.lock": "uv",
    "poetry.lock": "Poetry",
    "cargo.lock": "Cargo",
    "go.sum": "Go",
    "go.work.sum": "Go",
    "gemfile.lock": "Bundler",
    "composer.lock": "Composer",
}
"""The lock files that are read, by their names in lower case."""

Kind = Literal["added", "removed", "up", "down", "source", "hash", "moved"]
ROUTINE: tuple[Kind, ...] = ("added", "up", "removed")
BY_URGENCY: tuple[Kind, ...] = ("source", "hash", "down", "moved", *ROUTINE)


class DependencyChange(Value):
    path: Text
    """The lock file, or the submodule."""
    name: Text
    kind: Kind
    """`source`: it comes from a new place. `hash`: the same version has other content. `moved`: to another commit."""
    before: Text | None = None
    """The version, or for `source` and `hash` the source and the hash."""
    after: Text | None = None

    @property
    def is_routine(self) -> bool:
        return self.kind in ROUTINE

    @property
    def sentence(self) -> str:
        name, before, after = self.name, self.before or "no version", self.after or "no version"
        match self.kind:
            case "added" | "removed":
                return " ".join(filter(None, [name, self.after or self.before, "is", self.kind]))
            case "up" | "down":
                return f"{name} goes {self.kind} from {before} to {after}"
            case "source":
                return f"New source for {name}: {after}" + (f", in place of {before}" if self.before else "")
            case "hash" if self.after:
                return f"{name} keeps its version, and its hash goes from {before} to {after}"
            case "hash":
                return f"{name} no longer has a hash"
            case "moved":
                return f"{name} moves from {before} to {after}"


class Entry(NamedTuple):
    change: DependencyChange
    lines: tuple[Line, ...]
    """The line that showed it before, and the one that does now."""
    source: str = ""
    """Where an added package comes from."""


@dataclass(frozen=True)
class Listing:
    """What a change does to one lock file, the most urgent first."""

    entries: tuple[Entry, ...] = ()
    left_off: tuple[Kind, ...] = ()
    """The kind of each entry past `MAX_LISTED`."""
    unpins: bool = False
    """The file is deleted or emptied, so whatever is installed next is checked against nothing."""
    fault: str | None = None
    """Why there is no list."""

    @property
    def needs_reading(self) -> bool:
        """Whether security must see it: it does more than raise versions and remove packages."""
        kinds = {*(entry.change.kind for entry in self.entries), *self.left_off}
        return bool(self.fault or self.unpins or kinds - {"up", "removed"})

    @property
    def overflows(self) -> bool:
        """Whether something that is not routine is left off."""
        return any(kind not in ROUTINE for kind in self.left_off)


def urgency(kind: Kind) -> int:
    """A sort key that puts the most urgent first."""
    return BY_URGENCY.index(kind)


def shortlist(changes: Iterable[DependencyChange]) -> tuple[DependencyChange, ...]:
    """Every change that is not routine, and then the first of the others."""
    ordered = sorted(changes, key=lambda change: urgency(change.kind))
    return tuple(ordered[: sum(not change.is_routine for change in ordered) + MAX_LISTED])


def submodule_changes(files: Iterable[FileDiff]) -> Iterator[DependencyChange]:
    for file in files:
        said = {line.mark: line.text.removeprefix("Subproject commit ") for line in file.lines()}
        commits = (said.get("-"), said.get("+")) if said and file.content == "submodule" else file.commits
        before, after = (commit[:12] if commit and commit.isalnum() else None for commit in commits)
        if before != after:
            kind: Kind = "moved" if before and after else "added" if after else "removed"
            yield DependencyChange(path=file.path, name=file.path, kind=kind, before=before, after=after)


def lock_format(path: str) -> str | None:
    return LOCK_FORMATS.get(basename(path).lower())


def is_lock_file(path: str) -> bool:
    """Whether it is a lock file in a format that is read."""
    return lock_format(path) is not None


def read_limit(path: str) -> int:
    """How many bytes of a file are read. A lock file may be larger than others, since only a list of it is shown."""
    return MAX_LOCK_BYTES if is_lock_file(path) else MAX_FILE_BYTES
