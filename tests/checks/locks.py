"""Lock files as their tools write them, from a list of packages."""

import json
from hashlib import sha256
from typing import NamedTuple

HOME, ELSEWHERE = "registry.example.com", "mirror.example.net"


class Pin(NamedTuple):
    name: str
    version: str
    host: str = HOME
    content: str | None = ""
    """What its hash is made from. None for no hash."""

    @property
    def hash(self):
        return sha256(f"{self.name}{self.version}{self.content}".encode()).hexdigest()

    @property
    def tarball(self):
        return f"https://{self.host}/{self.name}/-/{self.name.rpartition('/')[2]}-{self.version}.tgz"

    def hashed(self, text):
        return "" if self.content is None else text.replace("HASH", self.hash)


def _npm_entry(pin):
    hashed = {} if pin.content is None else {"integrity": f"sha512-{pin.hash}"}
    return {"version": pin.version, "resolved": pin.tarball, **hashed}


def npm(*pins, version=3, entries=None):
    document = {"name": "shop", "lockfileVersion": version}
    if version > 1:
        packages = {f"node_modules/{pin.name}": _npm_entry(pin) for pin in pins}
        document["packages"] = {"": {"dependencies": {pin.name: "*" for pin in pins}}, **packages, **(entries or {})}
    if version < 3:
        document["dependencies"] = {pin.name: _npm_entry(pin) for pin in pins}
    return json.dumps(document, indent=2) + "\n"


def pnpm(*pins, version="9.0", key="{}@{}"):
    def entry(pin):
        fields = [pin.hashed("integrity: sha512-HASH"), f"tarball: {pin.tarball}" * (pin.host != HOME)]
        return f"  {key.format(pin.name, pin.version)}:\n    resolution: {{{', '.join(filter(None, fields))}}}\n"

    return f"lockfileVersion: '{version}'\n\npackages:\n\n" + "\n".join(map(entry, pins))


def yarn(*pins):
    return "# yarn lockfile v1\n\n" + "\n".join(
        f'"{pin.name}@^{pin.version}", {pin.name}@latest:\n  version "{pin.version}"\n  resolved "{pin.tarball}"\n'
        + pin.hashed("  integrity sha512-HASH\n")
        + '  dependencies:\n    version "^1.0.0"\n'
        for pin in pins
    )


def berry(*pins, cache="10c0"):
    def entry(pin):
        archive = f"::__archiveUrl={pin.tarball.replace(':', '%3A').replace('/', '%2F')}" * (pin.host != HOME)
        return (
            f'"{pin.name}@npm:^{pin.version}":\n  version: {pin.version}\n'
            f'  resolution: "{pin.name}@npm:{pin.version}{archive}"\n' + pin.hashed(f"  checksum: {cache}/HASH\n")
        )

    return f"__metadata:\n  version: 8\n  cacheKey: {cache}\n\n" + "\n".join(map(entry, pins))


def uv(*pins):
    return "version = 1\n" + "".join(
        f'\n[[package]]\nname = "{pin.name}"\nversion = "{pin.version}"\n'
        f'source = {{ registry = "https://{pin.host}/simple" }}\n'
        f'sdist = {{ url = "https://files.example.com/{pin.name}-{pin.version}.tar.gz"'
        + pin.hashed(', hash = "sha256:HASH"')
        + " }\n"
        for pin in pins
    )


def poetry(*pins):
    entries = (
        f'\n[[package]]\nname = "{pin.name}"\nversion = "{pin.version}"\n'
        + pin.hashed(f'files = [\n    {{file = "{pin.name}-{pin.version}.tar.gz", hash = "sha256:HASH"}},\n]\n')
        + f'\n[package.source]\ntype = "legacy"\nurl = "https://{pin.host}/simple"\n' * (pin.host != HOME)
        for pin in pins
    )
    return "".join(entries) + '\n[metadata]\nlock-version = "2.1"\n'


def cargo(*pins):
    return "version = 4\n" + "".join(
        f'\n[[package]]\nname = "{pin.name}"\nversion = "{pin.version}"\nsource = "sparse+https://{pin.host}/"\n'
        + pin.hashed('checksum = "HASH"\n')
        for pin in pins
    )


def go(*pins):
    return "".join(
        f"{pin.name} v{pin.version} h1:{pin.hash}=\n"
        f"{pin.name} v{pin.version}/go.mod h1:{pin._replace(content='m').hash}=\n"
        for pin in pins
    )


def bundler(*pins):
    sections = (
        f"GEM\n  remote: https://{host}/\n  specs:\n"
        + "".join(f"    {pin.name} ({pin.version})\n      rake (>= 1.0)\n" for pin in pins if pin.host == host)
        for host in dict.fromkeys(pin.host for pin in pins)
    )
    checksums = "".join(f"  {pin.name} ({pin.version}){pin.hashed(' sha256=HASH')}\n" for pin in pins)
    return "\n".join([*sections, f"CHECKSUMS\n{checksums}", "BUNDLED WITH\n   2.6.2\n"])


def composer(*pins):
    def entry(pin):
        commit = "" if pin.content is None else pin.hash[:40]
        dist = {"type": "zip", "url": f"https://{pin.host}/{pin.name}/{commit or pin.version}", "reference": commit}
        return {"name": pin.name, "version": pin.version, "dist": dist | {"shasum": ""}}

    return json.dumps({"packages": [entry(pin) for pin in pins], "packages-dev": []}, indent=4) + "\n"
