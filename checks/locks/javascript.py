"""The lock files of npm, pnpm and Yarn."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import yaml

from checks.locks.packages import DEFAULT_REGISTRY, Hash, Lock, Package, folder, labelled_hash, place, source

Entry = Mapping[str, Any]

NEEDS = ("dependencies", "devDependencies", "optionalDependencies")
COMMIT = re.compile(r"(?:#(?:commit=)?|/tar\.gz/)([0-9a-f]{7,64})$")
LOCAL_SCHEMES = ("file:", "link:", "portal:", "workspace:")
MAX_YAML_DEPTH = 20


def read_npm(text: str) -> Lock:
    document = json.loads(text)
    entries = document.get("packages", {})
    packages = {
        path: _npm_package(path.rpartition("node_modules/")[2], entry, f'"{path}": {{')
        for path, entry in entries.items()
        if "node_modules/" in path and not _is_bundled(entries, path)
    }
    uses = {
        (f"{user.name}@{user.version}" if (user := packages.get(path)) else path, name): used.version
        for path, entry in entries.items()
        for group in NEEDS
        for name in entry.get(group, ())
        if (used := _nearest(packages, path, name))
    }
    # Version 2 says everything twice, and each release of npm believes another half.
    known = {(entry.get("resolved"), entry.get("integrity")) for entry in entries.values()}
    older = (
        _npm_package(name, entry, f'"{name}": {{')
        for name, entry in _nested(document)
        if not entries or ("resolved" in entry and (entry["resolved"], entry.get("integrity")) not in known)
    )
    direct = {} if entries else document.get("dependencies", {})
    uses |= {("", name): entry["version"] for name, entry in direct.items() if entry.get("version", "")[:1].isdigit()}
    return Lock([*packages.values(), *older], uses)


def _is_bundled(entries: Mapping[str, Entry], path: str) -> bool:
    """Whether it arrives inside another package's tarball. The mark alone does not keep npm from fetching it."""
    if not entries[path].get("inBundle") or entries[path].get("resolved"):
        return False
    while "node_modules/" in (path := path.rpartition("/node_modules/")[0]):
        if entries.get(path, {}).get("bundleDependencies"):
            return True
    return False


def _nested(parent: Entry, *, is_root: bool = True) -> Iterator[tuple[str, Entry]]:
    for name, entry in parent.get("dependencies", {}).items():
        if is_root or not entry.get("bundled") or entry.get("resolved") or ":" in entry.get("version", ""):
            yield name, entry
        yield from _nested(entry, is_root=False)


def _nearest(packages: Mapping[str, Package], path: str, name: str) -> Package | None:
    """The copy that Node would load from this folder."""
    while not (found := packages.get(f"{path}/node_modules/{name}".lstrip("/"))) and path:
        path = path.rpartition("/node_modules/")[0]
    return found


def _npm_package(name: str, entry: Entry, anchor: str) -> Package:
    version, address, real_name = entry.get("version", ""), entry.get("resolved") or "", entry.get("name", name)
    if version.startswith("npm:"):
        real_name, version = _split(version.removeprefix("npm:"))
    elif ":" in version:
        version, address = "", version
    return _fetched(Package(name, version, anchor, hashes=_integrity(entry)), address, real_name)


def read_pnpm(text: str) -> Lock:
    packages, uses = [], {}
    for document in _yaml_documents(text):
        is_old = float(document["lockfileVersion"]) < 6
        packages += [_pnpm_package(key, entry, is_old) for key, entry in (document.get("packages") or {}).items()]
        users = {".": document}
        for section in ("importers", "packages", "snapshots"):
            users |= document.get(section) or {}
        for user, entry in users.items():
            for name, used in (need for group in NEEDS for need in entry.get(group, {}).items()):
                version = re.split(r"[(_]", used if isinstance(used, str) else used["version"])[0]
                if version[:1].isdigit():
                    uses[user.partition("(")[0], name] = version
    return Lock(packages, uses)


def _pnpm_package(key: str, entry: Entry, is_old: bool) -> Package:
    bare = key.removeprefix("/").partition("(")[0]
    name, version = (bare.rpartition("/")[0], bare.rpartition("/")[2].partition("_")[0]) if is_old else _split(bare)
    resolution = entry["resolution"]
    anchor = f"\n  '{key}':" if key.startswith("@") else f"\n  {key}:"
    package = Package(entry.get("name", name), entry.get("version", version), anchor, hashes=_integrity(resolution))
    if "repo" in resolution:
        return replace(package, sources=source(resolution["repo"]), commit=resolution["commit"])
    if address := resolution.get("tarball") or resolution.get("directory"):
        return _fetched(package, address, package.name)
    return replace(package, sources={DEFAULT_REGISTRY: "resolution"})


def read_yarn(text: str) -> Lock:
    if re.search(r'(?m)^"?__metadata"?:', text):
        [document] = _yaml_documents(text)
        cache = document.pop("__metadata").get("cacheKey", "")
        # A patched package has a second entry, for what is fetched.
        found = {key: _berry_package(key, entry, cache) for key, entry in document.items() if "@patch:" not in key}
    else:
        found = {key: _classic_package(key, entry) for key, entry in _classic_entries(text).items()}
    uses = {
        (wanted.strip('"'), package.name): package.version
        for key, package in found.items()
        for wanted in key.split(", ")
    }
    return Lock(list(found.values()), uses)


def _classic_entries(text: str) -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = {}
    entry = None
    for line in map(str.rstrip, re.split(r"[\r\n]", text)):
        if not line or line.lstrip().startswith("#") or line.startswith("    "):
            continue
        if line.startswith("  ") and entry is not None:
            field, _, value = line.strip().partition(" ")
            entry[field.strip('":')] = value.strip().strip('"')
        elif line.endswith(":"):
            entry = entries[line.removesuffix(":")] = {}
        else:
            raise ValueError("a line is neither an entry nor a field")
    return entries


def _classic_package(key: str, entry: Entry) -> Package:
    name, wanted = _split(key.split(", ")[0].strip('"'))
    address, hashes = entry.get("resolved", wanted if wanted.startswith(LOCAL_SCHEMES) else ""), _integrity(entry)
    if checksum := re.search(r"\.tgz#([0-9a-f]{40})$", address):
        # It is in hexadecimal, and so never equal to a SHA-1 in `integrity`.
        hashes.append(Hash("sha1sum", checksum[1]))
    real_name = _split(wanted.removeprefix("npm:"))[0] if wanted.startswith("npm:") else name
    return _fetched(Package(name, entry["version"], key, hashes=hashes), address, real_name)


def _berry_package(key: str, entry: Entry, cache: str) -> Package:
    # A checksum is of Yarn's own archive, so a new layout of the cache changes them all.
    hashes = [Hash(f"cache {cache}", entry["checksum"].removeprefix(f"{cache}/"))] if "checksum" in entry else []
    real_name, address = _split(entry["resolution"])
    package = Package(_split(key.split(", ")[0])[0], entry["version"], key, hashes=hashes)
    if archive := re.search(r"__archiveUrl=([^&]+)", address):
        fetched = _fetched(package, unquote(archive[1]), real_name)
        return replace(fetched, sources=dict.fromkeys(fetched.sources, archive[0]))
    if address.startswith("npm:"):
        fetched = replace(package, version=address.removeprefix("npm:").partition("::")[0])
        return _from_registry(fetched, DEFAULT_REGISTRY, entry["resolution"], real_name)
    return _fetched(package, address.partition("::")[0], real_name)


def _fetched(package: Package, address: str, real_name: str) -> Package:
    """The package with the source that `address` stands for.

    Only the tarball of this very name and version counts as its registry's, since any other may be anybody's.
    """
    if not address:
        return _from_registry(package, DEFAULT_REGISTRY, real_name, real_name)
    if ":" not in address or address.startswith(LOCAL_SCHEMES):
        return replace(package, sources=folder(address.rpartition(":")[2]))
    bare, version = unquote(place(address)), package.version
    for name in (real_name.rpartition("/")[2], real_name):
        if (registry := bare.removesuffix(f"/{real_name}/-/{name}-{version}.tgz")) != bare:
            return _from_registry(package, registry, address, real_name)
    registry, found, file = bare.partition(f"/download/{real_name}/{version}/")
    if found and file.isalnum():
        return _from_registry(package, registry, address, real_name)
    if ".tgz#" not in address and (commit := COMMIT.search(address)):
        return replace(package, sources={place(address[: commit.start()]): address}, commit=commit[1])
    return replace(package, sources={bare: address})


def _from_registry(package: Package, registry: str, text: str, real_name: str) -> Package:
    named = registry if real_name == package.name else f"{real_name} at {registry}"
    return replace(package, sources={named: text}, registry=registry)


def _integrity(entry: Entry) -> list[Hash]:
    return [labelled_hash(text) for text in (entry.get("integrity") or "").split()]


def _split(descriptor: str) -> tuple[str, str]:
    """The two halves of `name@range`. The name may begin with `@`."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def _yaml_documents(text: str) -> list[Any]:
    """Parses YAML with every value as text, so that the version 1.10 stays what it is."""
    loader, depth = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 0
    # Deep nesting overflows the C loader's stack, and aliases multiply the work. No lock file has either.
    for event in yaml.parse(text, loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_YAML_DEPTH or isinstance(event, yaml.AliasEvent):
            raise ValueError("it is nested too deeply, or has aliases")
    return list(yaml.load_all(text, loader))
