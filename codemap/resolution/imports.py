"""What a name from another file means: by an import, a package, a namespace, or because all files share their names."""

from collections.abc import Iterator, Sequence
from posixpath import basename, join
from typing import TYPE_CHECKING

from codemap.facts import TOP, Import
from codemap.index import Index
from codemap.resolution.modules import Module, Modules
from codemap.resolution.namespaces import declared_in, seen_from
from codemap.resolution.resolved import OUTSIDE, Found, Resolved, agreed, is_inside, preferred, unsure
from codemap.resolution.scopes import Use
from codemap.symbols import File, Symbol

if TYPE_CHECKING:
    from codemap.resolution.resolver import Resolver


class Imports:
    def __init__(self, index: Index, resolver: "Resolver") -> None:
        self._index, self._resolver = index, resolver
        self._modules: dict[str, Modules] = {}

    def modules(self, file: File) -> Modules:
        if file.language.name not in self._modules:
            self._modules[file.language.name] = Modules(self._index, file.language)
        return self._modules[file.language.name]

    def imported(self, file: File, entry: Import, use: Use = "value") -> Found:
        """What an import resolves to."""
        language, modules, resolver = file.language, self.modules(file), self._resolver
        if language.full_names and "/" not in entry.module:
            return resolver.full_names.imported(file, entry)
        named = language.shares == "everything" and entry.member
        if named and (declared := declared_in(self._index, entry.module, entry.member, file)):
            return Resolved(declared)
        if module := modules.find(entry.module, file):
            return self._taken_from(module, entry.member, use)
        if modules.is_lost(entry.module, file):
            self._index.lost_imports.add((file.path, entry.module))
            guess = modules.guess(entry.module, file)
            return unsure(found) if is_inside(found := guess and self._taken_from(guess, entry.member, use)) else None
        if entry.member and (class_ := self._class_named(file, entry)):
            return resolver.member(class_, entry.member, use)
        outer, _, inner = entry.module.rpartition(".")
        if language.class_files and outer and inner[:1].isupper():
            found = self.imported(file, entry._replace(module=outer, member=inner))
            return resolver.member(found.entity, entry.member) if found and entry.member else found
        return self.anywhere(file, entry.member or entry.name) if language.shares == "everything" else OUTSIDE

    def member(self, module: Module, name: str, use: Use) -> Found:
        resolver, paths = self._resolver, module.paths
        if len(paths) > 1 and self._index.paths[paths[0]].shares != "nothing":
            found = self._in_package(paths, name)
        elif name == "default" and paths and self._is_class_file(paths[0], basename(module.stem)):
            found = self._in_package(paths, basename(module.stem))
        else:
            found = preferred(resolver.names.top_level(self._index.file(path), name, use=use) for path in paths)
        if is_inside(found):
            return found
        for modules in self._modules.values():
            if inner := modules.at(join(module.stem, name)):
                return Resolved(inner)
        default = resolver.member(module, "default") if name != "default" else None
        return resolver.member(default.entity, name) if default else found

    def shared(self, file: File, name: str, use: Use) -> Found:
        """What a name means that a file sees without naming it in an import."""
        return preferred(self._sources(file, name, use))

    def qualified(self, file: File, namespace: str, steps: list[str]) -> tuple[Resolved, list[str]] | None:
        """What a chain that starts with a namespace names in it, and the steps that remain."""
        for position, step in enumerate(steps):
            if not step.isidentifier():
                break
            if found := declared_in(self._index, namespace, step, file):
                return Resolved(found), steps[position + 1 :]
            namespace += f".{step}"
        return None

    def anywhere(self, file: File, name: str) -> Found:
        """Looks a name up in all files. If only one of them defines it, it is likely that one."""
        found = [symbol for symbol in self._index.defining(name, near=file.path) if not symbol.is_member]
        found = [symbol for symbol in found if symbol.definition.kind != "test"]
        found = [symbol for symbol in found if not symbol.marked(symbol.file.language.private_decorators)]
        if not found:
            return OUTSIDE
        return Resolved(found[0], sure=False) if len({symbol.file for symbol in found}) == 1 else None

    def _taken_from(self, module: Module, name: str, use: Use) -> Found:
        found = self._resolver.member(module, name, use) if name else None
        return found or (Resolved(module) if name in ("", "default") else None)

    def _sources(self, file: File, name: str, use: Use) -> Iterator[Found]:
        modules = self.modules(file)
        if file.language.shares == "everything" and (seen := seen_from(self._index, file, name)):
            yield Resolved(seen)
        if file.language.shares == "folder":
            yield self._in_package(modules.beside(file.path), name)
        for entry in file.names.get((TOP, "*"), ()):
            if isinstance(entry, Import) and (
                source := modules.find(entry.module, file) or self._class_named(file, entry)
            ):
                yield self._resolver.member(source, name, use)

    def _class_named(self, file: File, entry: Import) -> Symbol | None:
        """The class whose members an import takes, as `using static` does."""
        outer, _, name = entry.module.rpartition(".")
        return declared_in(self._index, outer, name, file) if outer and file.language.shares == "everything" else None

    def _in_package(self, paths: Sequence[str], name: str) -> Found:
        """What a name means in a package. Two files may define one name, as for two operating systems."""
        files = map(self._index.file, [path for path in paths if self._is_class_file(path, name)] or paths)
        defining = sorted((file for file in files if file.defines(name)), key=lambda file: file.holds_tests)
        return agreed([self._resolver.names.in_scope(file, TOP, name) for file in defining])

    def _is_class_file(self, path: str, name: str) -> bool:
        return self._index.paths[path].class_files and basename(path).partition(".")[0] == name
