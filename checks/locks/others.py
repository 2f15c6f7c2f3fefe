"""The lock files of Cargo, Go, Bundler and Composer."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from checks.locks.packages import LOCAL, Hash, Lock, Package, folder, host, labelled_hash, place, source
from checks.locks.versions import semantic_order, series

Entry = Mapping[str, Any]

GEM = re.compile(r"(\S+) \(([^-)]+)(?:-([^)]+))?\)(?: (\S+))?")


def read_cargo(text: str) -> Lock:
    document, packages = tomllib.loads(text), []
    for entry in document.get("package", ()):
        name, version, address = entry["name"], entry["version"], entry.get("source", "")
        checksum = entry.get("checksum") or document.get("metadata", {}).get(f"checksum {name} {version} ({address})")
        sources = {place(address.partition("+")[2]): address} if address else {LOCAL: ""}
        hashes = [Hash("sha256", checksum)] if checksum else []
        packages.append(Package(name, version, f'\nname = "{name}"\n', sources, hashes, address.partition("#")[2]))
    return Lock(packages, _cargo_uses(document.get("package", ())))


def _cargo_uses(entries: Sequence[Entry]) -> dict[tuple[str, str], str]:
    """The version that each crate is given of each dependency.

    Cargo names a dependency's version only where it locks several. Of two that one crate uses, the higher counts.
    """
    only = {entry["name"]: entry["version"] for entry in entries}
    given = defaultdict[tuple[str, str], list[str]](list)
    for entry in entries:
        user = f"{entry['name']}@{series(entry['version'])}" if "source" in entry else entry["name"]
        for name, *rest in map(str.split, entry.get("dependencies", ())):
            given[user, name].append(rest[0] if rest else only.get(name, ""))
    return {use: max(versions, key=lambda version: semantic_order(version) or ()) for use, versions in given.items()}


def read_go(text: str) -> Lock:
    packages, unused = list[Package](), list[Package]()
    for name, version, checksum in (line.split() for line in text.split("\n") if line.strip()):
        package = Package(name, version, f"{name} {version} ", hashes=[labelled_hash(checksum)])
        (unused if version.endswith("/go.mod") else packages).append(package)
    return Lock(packages, unused=unused)


def read_bundler(text: str) -> Lock:
    sections = [section.rstrip().split("\n") for section in re.split(r"\n(?=\S)", text.strip())]
    if not all(re.fullmatch(r"[A-Z ]+", title) for title, *_ in sections):
        raise ValueError("a section has no title")
    hashes = defaultdict[tuple[str, str], list[Hash]](list)
    for line in (line for title, *lines in sections if title == "CHECKSUMS" for line in lines):
        if (gem := GEM.fullmatch(line.strip())) and gem[4]:
            hashes[gem[1], gem[2]] += [labelled_hash(checksum, gem[3] or "") for checksum in gem[4].split(",")]
    packages = []
    for title, *lines in sections:
        settings = [line.strip().partition(": ") for line in lines]
        remotes = [value for key, _, value in settings if key == "remote"]
        commit = next((value for key, _, value in settings if key == "revision"), "")
        read = folder if title == "PATH" else source
        sources = {name: said for remote in remotes for name, said in read(remote).items()}
        for line in lines:
            if line.startswith("    ") and (gem := GEM.fullmatch(line[4:].rstrip())):
                packages.append(Package(gem[1], gem[2], f"\n    {gem[1]} (", sources, hashes[gem[1], gem[2]], commit))
    return Lock(packages)


def read_composer(text: str) -> Lock:
    document = json.loads(text)
    return Lock([_composer_package(entry) for entry in (*document["packages"], *(document.get("packages-dev") or ()))])


def _composer_package(entry: Entry) -> Package:
    """Reads one entry.

    Composer fetches each package from the package's own repository, at the commit that its tag names.
    """
    name, version, dist = entry["name"], entry["version"], entry.get("dist") or {}
    sources, references = dict[str, str](), dict[str, str]()
    for kind in ("dist", "source"):
        if not (part := entry.get(kind)):
            continue
        address, reference = part["url"], part.get("reference") or ""
        if part.get("type") == "path":
            return Package(name, version, f'"name": "{name}"', folder(address))
        general = place(address).replace(reference or version, "*").replace(version.removeprefix("v"), "*")
        sources[general] = address
        references |= {kind: reference} if reference else {}
    hashes = [Hash("sha1", dist["shasum"])] if dist.get("shasum") else []
    is_branch = version.startswith("dev-") or version.endswith("-dev")
    hashes += [] if is_branch else [Hash("commit", reference, kind) for kind, reference in references.items()]
    commit = next(iter(references.values()), "") if is_branch else ""
    hosts = map(host, filter(None, [next(iter(sources.values()), ""), entry.get("notification-url")]))
    return Package(name, version, f'"name": "{name}"', sources, hashes, commit, " via ".join(hosts))
