"""The lock files of uv and Poetry."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from packaging.utils import NormalizedName, canonicalize_name

from checks.locks.packages import DEFAULT_REGISTRY, Lock, Package, folder, host, labelled_hash, place, source

Entry = Mapping[str, Any]


def read_uv(text: str) -> Lock:
    document = tomllib.loads(text)
    return Lock([_uv_package(entry) for entry in document.get("package", document.get("distribution", ()))])


def _uv_package(entry: Entry) -> Package:
    name, version = entry["name"], entry.get("version", "")
    kind, address = next(iter(entry["source"].items()))
    sources, hashes = source(address) if "://" in address else folder(address), []
    for file in filter(None, [entry.get("sdist"), *entry.get("wheels", ())]):
        url = file.get("url", "")
        file_name = unquote(place(url or file.get("path", ""))).rpartition("/")[2]
        hashes += [labelled_hash(file["hash"], file_name)] if "hash" in file else []
        if url:
            # uv fetches these addresses, whatever the entry says its registry is.
            sources.setdefault(host(url) if _is_file_of(name, version, file_name) else place(url), url)
    commit = address.partition("#")[2] if kind == "git" else ""
    return Package(name, version, f'\nname = "{name}"\n', sources, hashes, commit)


def _is_file_of(name: str, version: str, file_name: str) -> bool:
    # The file of an old release may spell its version otherwise, as 1.0-beta for 1.0b0.
    release = re.split(r"[^\d.]", version.rpartition("!")[2])[0].rstrip(".")
    return canonicalize_name(file_name).startswith(canonicalize_name(f"{name}-{release}"))


def read_poetry(text: str) -> Lock:
    document = tomllib.loads(text)
    older = {canonicalize_name(name): files for name, files in document["metadata"].get("files", {}).items()}
    return Lock([_poetry_package(entry, older) for entry in document.get("package", ())])


def _poetry_package(entry: Entry, older_files: Mapping[NormalizedName, Any]) -> Package:
    name, origin = canonicalize_name(entry["name"]), entry.get("source", {})
    files = entry.get("files", older_files.get(name, ()))
    address = origin.get("url", "")
    if origin.get("type") in ("directory", "file"):
        sources = folder(address)
    else:
        sources = source(address) if address else {DEFAULT_REGISTRY: ""}
    return Package(
        name,
        entry["version"],
        f'\nname = "{entry["name"]}"\n',
        sources,
        [labelled_hash(file["hash"], file.get("file", "")) for file in files],
        origin.get("resolved_reference", origin.get("reference", "")) if origin.get("type") == "git" else "",
    )
