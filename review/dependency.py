"""What a change does to one dependency, as a lock file or a submodule tells it."""

from posixpath import basename
from typing import Literal

from review.diff import MAX_FILE_BYTES
from review.value import Text, Value

MAX_LOCK_BYTES = 20_000_000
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
        return self.kind in ("added", "removed", "up")


def lock_format(path: str) -> str | None:
    return LOCK_FORMATS.get(basename(path).lower())


def is_lock_file(path: str) -> bool:
    """Whether it is a lock file in a format that is read."""
    return lock_format(path) is not None


def read_limit(path: str) -> int:
    """How many bytes of a file are read. A lock file may be larger than others, since only a list of it is shown."""
    return MAX_LOCK_BYTES if is_lock_file(path) else MAX_FILE_BYTES
