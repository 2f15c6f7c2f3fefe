"""Which files an import names."""

import re
from collections import defaultdict
from functools import cached_property
from itertools import chain
from posixpath import basename, commonpath, dirname, join, normpath, splitext
from typing import NamedTuple

from codemap.index import Index, shared_folders
from codemap.language import Language
from codemap.parsing import components, notebooks
from codemap.resolution.packages import Packages
from codemap.symbols import File

_NOT_CODE = re.compile(r"\?|\.(?:s?css|sass|less|json|svg|png|jpe?g|gif|webp|html|mdx?|txt|wasm|node|graphql|ya?ml)$")


class Module(NamedTuple):
    stem: str
    """Its path without an ending."""
    paths: tuple[str, ...]
    """Several where a package is a whole folder; none for a folder that only holds other modules."""


class Modules:
    """Finds modules for the files of one family of languages."""

    def __init__(self, index: Index, language: Language) -> None:
        self._index, self._language = index, language
        self._found: dict[tuple[str, str], Module | None] = {}
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)
        self._by_folder: defaultdict[str, list[str]] = defaultdict(list)
        for path, other in index.paths.items():
            if other.family == language.family and not path.lower().endswith((notebooks.SUFFIX, *components.SUFFIXES)):
                self._by_stem[path[: path.rfind(".")]].append(path)
                self._by_folder[path[: max(path.rfind("/"), 0)]].append(path)
        # A component is imported by its whole name. Without its ending, it yields to a script of that name.
        for path, other in index.paths.items():
            if other.family == language.family and path.lower().endswith(components.SUFFIXES):
                self._by_stem[path].append(path)
                self._by_stem.setdefault(splitext(path)[0], [path])

    def beside(self, path: str) -> list[str]:
        """The files of its package, those in its own folder first."""
        folder = dirname(path)
        others = (other for other in self._by_package.get(self._package(folder), ()) if other != folder)
        return [found for place in (folder, *others) for found in self._by_folder.get(place, ())]

    def at(self, stem: str) -> Module | None:
        """The module at a path without its ending, if there is one."""
        stem = "" if stem == "." else stem
        is_package = self._language.shares == "folder" and stem in self._by_folder
        for candidate in (stem, *(join(stem, name) for name in self._language.index_files)):
            if candidate in self._by_stem and not is_package:
                return Module(stem, tuple(self._by_stem[candidate]))
        if stem in self._by_folder:
            return Module(stem, tuple(self.beside(join(stem, ""))) if self._language.shares != "nothing" else ())
        return None

    def find(self, name: str, importer: File) -> Module | None:
        """The module that an import names, or None for one from outside the repository."""
        key = name, importer.path if self._language.relative_names else dirname(importer.path)
        if key not in self._found:
            self._found[key] = self._find(name, importer.path)
        return self._found[key]

    def is_lost(self, name: str, importer: File) -> bool:
        """Whether an import that `find` cannot follow seems to be meant for this repository's code."""
        if not self._language.project_settings or _NOT_CODE.search(name):
            return False
        if self._settings.is_own(name, importer.path):
            return True
        return not self._settings.is_dependency(name) and self.guess(name, importer) is not None

    def guess(self, name: str, importer: File) -> Module | None:
        """The module that a lost alias likely means: by the settings further up, or else by how its path ends."""
        if name.startswith("."):
            return None
        parts = re.sub(r"^[@~$#]/?|\.[cm]?[jt]sx?$", "", name).split("/")
        tails = ["/".join(parts[start:]) for start in range(name[:1].isalnum(), len(parts))]
        far = map(self.at, self._settings.far_stems(name, importer.path))
        alike = (self._search(tail + sources, importer.path) for tail in tails for sources in ("", "/src"))
        return next((module for module in chain(far, alike) if module and module.paths), None)

    def _find(self, name: str, importer: str) -> Module | None:
        language, folder = self._language, dirname(importer)
        if language.module_separator == "." and name.startswith("."):
            rest = name.lstrip(".")
            return self.at(normpath(join(folder, *[".."] * (len(name) - len(rest) - 1), *rest.split("."))))
        if language.project_settings and not name.startswith("."):
            modules = map(self.at, self._settings.stems(name, importer))
            if module := next((module for module in modules if module and module.paths), None):
                return module
        path = name.removeprefix(language.module_scheme).replace(language.module_separator, "/").strip("/")
        if language.shares == "everything" and (exact := self._named_exactly(path, importer)):
            return exact
        if language.module_separator == "/" and splitext(path)[1] in self._endings:
            path = splitext(path)[0]
        if path.startswith("."):
            return self.at(normpath(join(folder, path)))
        first, _, rest = path.partition("/")
        if first in language.relative_names:
            own = folder if splitext(basename(importer))[0] in language.index_files else splitext(importer)[0]
            return self.at(normpath(join(own, *[".."] * language.relative_names[first], rest)))
        for package, root in self._packages:
            if path == package or path.startswith(f"{package}/"):
                inner = path[len(package) + 1 :]
                places = (self.at(normpath(join(root, sources, inner))) for sources in ("", "src", "lib"))
                return next(filter(None, places), None)
        if first in language.root_aliases:
            found = (self._search(place, importer) for place in (f"src/{rest}".rstrip("/"), rest))
            return max(filter(None, found), key=lambda module: shared_folders(module.stem, importer), default=None)
        return self._search(path, importer) if language.search_roots else None

    def _named_exactly(self, path: str, importer: str) -> Module | None:
        """The module with this very file name: a header, rather than a source file of the same stem elsewhere."""
        stem, ending = splitext(path)
        stems = [known for known in self._by_last_name.get(basename(stem), ()) if f"/{known}".endswith(f"/{stem}")]
        found = [known for known in stems if ending and known + ending in self._index.paths]
        return self.at(max(found, key=lambda known: len(commonpath([known, importer])))) if found else None

    def _search(self, path: str, importer: str) -> Module | None:
        marker, files = self._language.package_marker, self._index.tree.files()
        stems = [
            stem
            for stem in self._by_last_name.get(basename(path), ())
            if f"/{stem}".endswith(f"/{path}") and not (marker and join(stem[: -len(path)], marker) in files)
        ]
        found = [module for stem in stems if (module := self.at(stem)) and (module.paths or module.stem == path)]
        return max(
            found,
            key=lambda module: (shared_folders(module.stem, importer), -len(module.stem)),
            default=None,
        )

    def _package(self, folder: str) -> str:
        return re.sub(self._language.source_roots, "", folder)

    @cached_property
    def _settings(self) -> Packages:
        return Packages(self._index.tree)

    @cached_property
    def _by_package(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for folder in self._by_folder:
            folders[self._package(folder)].append(folder)
        return folders

    @cached_property
    def _by_last_name(self) -> dict[str, list[str]]:
        stems = defaultdict(list)
        for stem in (*self._by_stem, *self._by_folder):
            stems[basename(stem)].append(stem)
        return stems

    @cached_property
    def _endings(self) -> set[str]:
        used = (splitext(paths[0])[1] for paths in self._by_stem.values())
        return {*self._language.extensions, *used, ".js"}.difference(components.SUFFIXES)

    @cached_property
    def _packages(self) -> list[tuple[str, str]]:
        """The names that manifests give to folders, longest first."""
        if not self._language.manifest:
            return []
        name, pattern = self._language.manifest
        tree = self._index.tree
        texts = {
            path: (tree.read(path) or b"").decode(errors="replace") for path in tree.files() if basename(path) == name
        }
        named = [(found[1], dirname(path)) for path, text in texts.items() if (found := re.search(pattern, text))]
        named += [(name.replace("-", "_"), root) for name, root in named if "-" in name]
        return sorted(named, key=lambda package: -len(package[0]))
