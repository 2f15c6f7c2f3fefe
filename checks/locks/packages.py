"""What every lock file says, whatever its format."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

DEFAULT_REGISTRY = "the default registry"
LOCAL = "a local folder"
MAX_COPIES = 1_000
"""Of one package in one file. Each is compared with all the others."""


class Hash(NamedTuple):
    algorithm: str
    value: str
    file: str = ""
    """Which of the package's files it is of, if there can be several."""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    anchor: str
    """The text that opens its entry in the file."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """Each place that it is fetched from, with the text that says so. Empty if the file does not say."""
    hashes: Sequence[Hash] = ()
    commit: str = ""
    """For a package that is taken from git."""
    registry: str | None = None
    """What it shares with other packages, where its `sources` are its own."""

    @property
    def origins(self) -> set[str]:
        return {self.registry} if self.registry else set(self.sources)


@dataclass(frozen=True)
class Lock:
    packages: Sequence[Package] = ()
    uses: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The version that is given, by who asks and the package's name. It tells several versions of one apart."""
    unused: Sequence[Package] = ()
    """Entries that install nothing. Only their hashes matter."""

    def __post_init__(self) -> None:
        if max(Counter(package.name for package in self.packages).values(), default=0) > MAX_COPIES:
            raise ValueError("a package has too many copies")
        for package in (*self.packages, *self.unused):
            hashed = (part for checksum in package.hashes for part in checksum)
            texts = (package.name, package.version, package.commit, *package.sources, *package.sources.values())
            if not all(isinstance(text, str) for text in (*texts, *hashed, *package.origins)):
                raise TypeError("a name, version, source or hash is not text")


def place(address: str) -> str:
    """An address less its credentials, query and fragment, which do not change where it leads."""
    bare = re.sub(r"(?<=://)[^/]*@", "", re.split(r"[?#]", address, maxsplit=1)[0])
    return bare.removeprefix("git+").rstrip("/").removesuffix(".git")


def host(address: str) -> str:
    return "/".join(place(address).split("/")[:3])


def source(address: str) -> dict[str, str]:
    return {place(address): address}


def folder(path: str) -> dict[str, str]:
    """A path on disk as a source. An archive is a source of its own, since nobody reviews what is in it."""
    is_foreign = path.startswith("/") or path.endswith((".tgz", ".gz", ".zip", ".whl"))
    return {path if is_foreign else LOCAL: path}


def labelled_hash(text: str, file: str = "") -> Hash:
    """Reads `sha256:…`, `sha256=…` or `sha512-…`."""
    algorithm, *value = re.split(r"[-:=]", text, maxsplit=1)
    return Hash(algorithm.lower(), value[0], file) if value else Hash("", text, file)
