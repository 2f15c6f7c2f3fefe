"""Finds a definition by its full name, as in `Shop.Cart.total` or `var.region`, in languages that need no import."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from posixpath import dirname

from codemap.facts import TOP, Import
from codemap.index import Index, shared_folders
from codemap.resolution.resolved import OUTSIDE, Found, Resolved
from codemap.symbols import File, Symbol


class FullNames:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._namesakes: dict[tuple[str, str, str], list[Symbol]] = {}

    def start_of(self, file: File, scope: int, parts: Sequence[str], nearby: Found) -> tuple[Found, list[str]]:
        """What the longest full name at the start of a chain means, and the steps that follow it.

        `nearby` is what the scopes around the chain make of its first part.
        """
        first, *steps = parts
        if nearby is not None and isinstance(nearby.entity, Symbol) and nearby.entity.definition.kind == "class":
            starts = [file.language.fold(nearby.entity.qualified).split(".")] if steps else []
        else:
            starts = list(self._spelled_out(file, scope, first)) if nearby == OUTSIDE else []
        names = list(takewhile(lambda step: step[0] not in "(?" and step not in file.language.factories, steps))
        for length in range(len(names), -1, -1):
            for start in starts:
                if (found := self._named(file, [*start, *names[:length]])) != OUTSIDE:
                    return found, steps[length:]
        return nearby, steps

    def imported(self, file: File, entry: Import) -> Found:
        return self._named(file, _imported_name(file, entry))

    def _spelled_out(self, file: File, scope: int, name: str) -> Iterator[list[str]]:
        """The full names that a name may be short for."""
        scopes = [*(around.scope for around in file.around(scope)), TOP]
        if aliases := _imports(file, scopes, name):
            yield _imported_name(file, aliases[0])
        else:
            yield from ([*_imported_name(file, entry), name] for entry in _imports(file, scopes, "*"))
            yield [name]

    def _named(self, file: File, parts: list[str]) -> Found:
        """The definition of this full name. It is not sure if several files have one, and none of them is `file`."""
        fold, namesakes = file.language.fold, self._defining(file, parts[-1])
        found = exact = [symbol for symbol in namesakes if fold(symbol.qualified) == fold(".".join(parts))]
        if not exact and file.language.optional_owners:
            found = [symbol for symbol in namesakes if len(parts) == 1 or not symbol.definition.owner]
            if len({fold(symbol.qualified) for symbol in found}) > 1:
                return None
        if not found:
            return OUTSIDE
        found = [symbol for symbol in found if symbol.file is file] or found
        nearest = max(found, key=lambda symbol: shared_folders(symbol.file.path, file.path))
        return Resolved(nearest, sure=bool(exact) and all(symbol.file is nearest.file for symbol in found))

    def _defining(self, file: File, name: str) -> list[Symbol]:
        key = file.language.family, (folder := dirname(file.path)), name
        if key not in self._namesakes:
            found = self._index.defining(name, near=file.path) if name else []
            everywhere = file.language.shares == "everything"
            self._namesakes[key] = [symbol for symbol in found if everywhere or dirname(symbol.file.path) == folder]
        return self._namesakes[key]


def _imports(file: File, scopes: list[int], name: str) -> list[Import]:
    return [entry for scope in scopes for entry in file.names.get((scope, name), ()) if isinstance(entry, Import)]


def _imported_name(file: File, entry: Import) -> list[str]:
    first, *rest = entry.module.split(file.language.module_separator)
    classes = (around for around in file.around(entry.scope) if around.definition.kind == "class")
    own = next(classes, None) if first in file.language.self_names else None
    return [*(own.qualified if own else first).split("."), *rest, *filter(None, [entry.member])]
