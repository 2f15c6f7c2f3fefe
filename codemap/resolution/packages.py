"""Where a JavaScript project's own settings send an import: `tsconfig.json`, `jsconfig.json` and `package.json`."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from posixpath import basename, dirname, join, normpath
from typing import Any

from integrations.jsonc import plain_json
from integrations.text import decode
from review.paths import folders_above
from review.tree import Tree

_COMPILER_SETTINGS = re.compile(r"[tj]sconfig(\..+)?\.json")
_BUILT = re.compile(r"^(dist|lib|build|out)/((cjs|esm|es|types|src)/)?")
_NODE = re.compile(r"node:|(assert|dns|fs|inspector|path|readline|stream|timers|util)(/|$)")
_ENDING = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
MAX_EXTENDED = 10


class Packages:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._parsed: dict[str, dict[str, Any]] = {}

    def stems(self, name: str, importer: str) -> Iterator[str]:
        """The paths, without endings, that an import which is not relative may stand for. The likeliest come first."""
        own = self._settings_above(importer)[:1]
        paths = *self._aliased(name, own), *self._private(name, importer), *self._in_workspace(name)
        return map(_stem, (*paths, *self._below_base(name, own)))

    def far_stems(self, name: str, importer: str) -> Iterator[str]:
        """The same by the settings further up, which the compiler does not read but a bundler may."""
        above = self._settings_above(importer)[1:]
        return map(_stem, (*self._aliased(name, above), *self._below_base(name, above)))

    def is_own(self, name: str, importer: str) -> bool:
        """Whether an import is meant for this repository, rather than for a dependency."""
        if name.startswith((".", "@/", "~", "#")):
            return True
        targets = self._aliased(name, self._settings_above(importer), catch_all=False)
        return any("node_modules" not in path for path in targets) or _package_of(name) in self._workspace

    def is_dependency(self, name: str) -> bool:
        return bool(_NODE.match(name)) or _package_of(name) in self._dependencies

    def _settings_above(self, importer: str) -> list[list[str]]:
        """The compiler's settings in each folder above a file that has any, the nearest first."""
        return [
            self._compiler_settings[folder] for folder in folders_above(importer) if folder in self._compiler_settings
        ]

    def _aliased(self, name: str, folders: list[list[str]], *, catch_all: bool = True) -> Iterator[str]:
        for settings in chain.from_iterable(folders):
            if paths := self._option(settings, "paths"):
                aliases = {key: value for key, value in _table(paths[1]).items() if catch_all or key != "*"}
                yield from (
                    _placed(target, self._base(settings) or paths[0], settings) for target in _targets(aliases, name)
                )

    def _private(self, name: str, importer: str) -> Iterator[str]:
        """What `imports` in a manifest makes of a name that starts with `#`."""
        for folder in folders_above(importer) if name.startswith("#") else ():
            yield from self._sources(
                folder, _targets(_table(self._json(join(folder, "package.json")).get("imports")), name)
            )

    def _below_base(self, name: str, folders: list[list[str]]) -> Iterator[str]:
        return (join(base, name) for base in map(self._base, chain.from_iterable(folders)) if base)

    def _in_workspace(self, name: str) -> Iterator[str]:
        package = _package_of(name)
        entry = "." + name.removeprefix(package)
        for folder in self._workspace.get(package, ()):
            manifest = self._json(join(folder, "package.json"))
            exports = manifest.get("exports")
            has_entries = any(key.startswith(".") for key in _table(exports))
            targets = [*_targets(_table(exports) if has_entries else {".": exports}, entry)]
            if entry == ".":
                targets += _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
            yield from self._sources(folder, [*targets, entry])

    def _sources(self, folder: str, targets: Iterable[str]) -> Iterator[str]:
        """A manifest names built files, so each is first looked for where its source would be."""
        root = self._option(join(folder, "tsconfig.json"), "rootDir")
        roots = [*_strings(root and root[1]), "src"]
        for target in targets:
            inner = _BUILT.sub("", normpath(target))
            yield from (*(join(folder, source, inner) for source in roots), join(folder, target))

    def _base(self, settings: str) -> str | None:
        match self._option(settings, "baseUrl"):
            case (folder, str(base)):
                return _placed(base, folder, settings) or "."
        return None

    def _option(self, settings: str, name: str) -> tuple[str, object] | None:
        """The folder of the file that sets a compiler option, and its value. It may be a file that this one extends."""
        waiting = [settings]
        for _ in range(MAX_EXTENDED):
            if not waiting:
                break
            found = self._json(path := waiting.pop())
            if name in (options := _table(found.get("compilerOptions"))):
                return dirname(path), options[name]
            waiting += (file for base in _strings(found.get("extends")) for file in self._extended(base, path))
        return None

    def _extended(self, name: str, by: str) -> list[str]:
        places = [join(dirname(by), name)] if name.startswith(".") else self._in_workspace(name)
        paths = (normpath(place + ending) for place in places for ending in ("", ".json", "/tsconfig.json"))
        return [path for path in paths if path in self._tree.files()][:1]

    def _json(self, path: str) -> dict[str, Any]:
        """A file's settings. One that is missing or broken has none."""
        if path not in self._parsed:
            self._parsed[path] = {}
            with suppress(ValueError, RecursionError):
                content = self._tree.read(path) if path in self._tree.files() else None
                self._parsed[path] = _table(json.loads(plain_json(decode(content or b"") or "")))
        return self._parsed[path]

    @cached_property
    def _compiler_settings(self) -> dict[str, list[str]]:
        """By folder, the plain name first. The others are often what its `references` name."""
        found = defaultdict(list)
        for path in sorted((path for path in self._tree.files() if path.endswith(".json")), key=len):
            if _COMPILER_SETTINGS.fullmatch(basename(path)):
                found[dirname(path)].append(path)
        return found

    @cached_property
    def _manifests(self) -> list[str]:
        paths = (path for path in self._tree.files() if basename(path) == "package.json")
        return sorted((path for path in paths if "node_modules/" not in path), key=len)

    @cached_property
    def _workspace(self) -> dict[str, list[str]]:
        """The folders of the repository's own packages, by name.

        Without a workspace, a name that is also a dependency from a registry means that one.
        """
        listed = any(
            basename(path) in ("pnpm-workspace.yaml", "lerna.json", "rush.json") for path in self._tree.files()
        )
        is_workspace = listed or any("workspaces" in self._json(path) for path in self._manifests)
        folders = defaultdict(list)
        for path in self._manifests:
            name = self._json(path).get("name")
            if isinstance(name, str) and (is_workspace or not re.match(r"[\^~>=\d]", self._dependencies.get(name, ""))):
                folders[name].append(dirname(path))
        return folders

    @cached_property
    def _dependencies(self) -> dict[str, str]:
        tables = (_table(self._json(path).get(key)) for path in self._manifests for key in _DEPENDENCIES)
        return {name: str(version) for table in tables for name, version in table.items()}


def _targets(patterns: dict[str, Any], name: str) -> Iterator[str]:
    """What the closest of the patterns turns a name into. A pattern may hold one `*`."""
    if name in patterns:
        yield from _strings(patterns[name])
        return
    fitting = [parts for key in patterns if (parts := key.partition("*"))[1] and _fits(name, parts[0], parts[2])]
    if fitting:
        start, _, end = max(fitting, key=lambda parts: len(parts[0]))
        middle = name[len(start) : len(name) - len(end)]
        yield from (target.replace("*", middle) for target in _strings(patterns[f"{start}*{end}"]))


def _fits(name: str, start: str, end: str) -> bool:
    return name.startswith(start) and name[len(start) :].endswith(end)


def _placed(path: str, folder: str, settings: str) -> str:
    """A path from a setting that was written in `folder`, and that the file `settings` has or inherits."""
    path = path.replace("\\", "/")
    own = path.removeprefix("${configDir}")
    return join(folder, path) if own == path else join(dirname(settings), f".{own}")


def _stem(path: str) -> str:
    return _ENDING.sub("", normpath(path))


def _strings(value: object) -> list[str]:
    """The strings in a setting, which may give a list of them, or one for each condition."""
    if isinstance(value, dict | list):
        return [text for part in (value.values() if isinstance(value, dict) else value) for text in _strings(part)]
    return [value] if isinstance(value, str) else []


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _package_of(name: str) -> str:
    return "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
