"""What a change breaks in code that it does not touch: a removed name still in use, and calls that no longer fit."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from checks.exports import export_hit, withdrawn
from codemap.code_map import CodeMap, Site
from codemap.facts import STAND_IN, Call, Parameter
from codemap.registry import is_built_in
from codemap.resolution.resolved import Outside
from codemap.symbols import File, Symbol
from review.diff import FileDiff
from review.english import join_names
from review.finding import Hit

MAX_SYMBOLS = 40
STRICT_LANGUAGES = ("Python", "Go", "Java", "TypeScript", "TSX")
"""Languages in which the map counts arguments reliably, and a call with the wrong number fails."""


def reference_hits(before: CodeMap, after: CodeMap, diff: Sequence[FileDiff]) -> list[Hit]:
    return [hit for hit in islice(_Comparison(before, after, diff).hits(), MAX_SYMBOLS) if hit]


def is_compared(file: FileDiff) -> bool:
    """Whether a file's definitions are compared before and after. An optional grammar could miss one."""
    return file.status != "added" and is_built_in(file.path) and is_built_in(file.old_path or file.path)


class _Comparison:
    def __init__(self, before: CodeMap, after: CodeMap, diff: Sequence[FileDiff]) -> None:
        self._before, self._after = before, after
        self._by_old_path = {file.old_path or file.path: file for file in diff}
        self._added = {file.path: file.added for file in diff}
        self._renumberings: dict[str, _Renumbering] = {}
        self._calls: dict[str, dict[tuple[int, str], list[Call]]] = {}
        """The calls of each new file, by line and chain."""

    def hits(self) -> Iterator[Hit | None]:
        """Yields a hit, or None, for each symbol that is looked into."""
        for old_path, diff in self._by_old_path.items():
            removed = {line.old for line in diff.lines() if line.mark == "-"}
            if not is_compared(diff) or old_path not in self._before.index.paths:
                continue
            now = self._after.index.file(diff.path) if diff.path in self._after.index.paths else None
            if now and now.facts.fault:
                continue
            old, new = by_name(self._before.index.file(old_path)), by_name(now)
            overloads = Counter(symbol.qualified for symbol in (now.symbols if now else ()))
            for name, symbol in old.items():
                if name not in new:
                    if symbol.definition.line in removed and (not symbol.parent or symbol.parent.qualified in new):
                        yield self._removal_hit(symbol, diff, now)
                elif overloads[name] == 1 and symbol.definition.parameters != new[name].definition.parameters:
                    yield self._signature_hit(symbol, new[name], diff)
            for name, line in withdrawn(self._before.index.file(old_path), now).items():
                if line in removed and (name in new or name not in old):
                    yield export_hit(self._after, diff, name, line)

    def _removal_hit(self, symbol: Symbol, diff: FileDiff, now: File | None) -> Hit | None:
        sites = [*self._before.callers(symbol), *([] if symbol.is_member else self._before.importers(symbol))]
        broken = [(place, site) for site in sites if site.confidence != "possible" and (place := self._dangling(site))]
        if not broken:
            return None
        sure = any(_is_proof(site) for _, site in broken) and not self._may_still_resolve(symbol, now)
        places = join_names(list(dict.fromkeys(place for place, _ in broken)))
        return Hit(
            check="map/removed-symbol",
            strength="precise" if sure else "loose",
            specialist="quality",
            path=diff.path,
            line=symbol.definition.line,
            end_line=symbol.definition.line,
            side="old",
            title=f"`{symbol.qualified}` is removed but still used in {broken[0][0]}",
            message=f"Nothing defines it any more for {places}. Update that code, or keep the old name.",
        )

    def _dangling(self, site: Site) -> str | None:
        """Where an old use still stands, if it now leads to nothing in the repository."""
        diff = self._by_old_path.get(site.file.path)
        if diff and diff.path not in self._renumberings:
            self._renumberings[diff.path] = _Renumbering(diff)
        path, line = (
            (diff.path, self._renumberings[diff.path].after(site.line)) if diff else (site.file.path, site.line)
        )
        if line is None or path not in self._after.index.paths:
            return None
        file = self._after.index.file(path)
        if site.call:
            if path not in self._calls:
                self._calls[path] = {}
                for call in file.facts.calls:
                    self._calls[path].setdefault((call.line, _plain(call)), []).append(call)
            targets = [self._after.target(file, call) for call in self._calls[path].get((line, _plain(site.call)), ())]
        else:
            targets = [self._after.resolver.imported(file, entry) for entry in file.facts.imports if entry.line == line]
        return f"{path}:{line}" if any(not target or target.entity is Outside.OUTSIDE for target in targets) else None

    def _may_still_resolve(self, symbol: Symbol, now: File | None) -> bool:
        """Whether a removed name may still resolve.

        It may be a variable, an import, something inherited from a dependency, or defined in a way that the map cannot
        follow.
        """
        holder = self._before.resolver.holder(symbol)
        if isinstance(holder, Symbol) and None in self._before.resolver.ancestry(holder):
            return True
        if now and any(name == "*" or name == "__getattr__" for _, name in now.names):
            return True
        changed = (
            self._after.index.file(path)
            for path in self._added
            if path in self._after.index.paths and is_built_in(path)
        )
        for file in changed:
            named = [(binding.name, binding.line) for binding in file.facts.bindings]
            named += [(entry.name, entry.line) for entry in file.facts.imports]
            named += [(definition.name, definition.line) for definition in file.facts.definitions]
            if any(name.rpartition(".")[2] == symbol.name and line in self._added[file.path] for name, line in named):
                return True
        return False

    def _signature_hit(self, old: Symbol, new: Symbol, diff: FileDiff) -> Hit | None:
        broken = [
            site
            for site in self._after.callers(new)
            if site.confidence != "possible" and site.line not in self._added.get(site.file.path, ())
            if site.call and _fits(site.call, old) and not _fits(site.call, new)
        ]
        header = min(
            (line for line in diff.added if new.definition.line <= line <= new.definition.end_line), default=None
        )
        if not broken:
            return None
        places = [f"{site.file.path}:{site.line}" for site in broken]
        wrapped = new.definition.decorators and not new.marked(("staticmethod", "classmethod", "Override"))
        sure = any(site.confidence == "certain" for site in broken) and not wrapped
        return Hit(
            check="map/changed-signature",
            strength="precise" if sure and new.file.language.name in STRICT_LANGUAGES else "loose",
            specialist="quality",
            path=diff.path,
            line=header or new.definition.line,
            end_line=header or new.definition.line,
            title=f"`{new.qualified}` no longer fits its call in {places[0]}",
            message=f"Its parameters changed, but the arguments in {join_names(places)} did not. Update those calls.",
        )


def _plain(call: Call) -> str:
    """Its chain without the numbers of stand-ins, which change when the code moves."""
    return re.sub(rf"{STAND_IN}[\d_]+", STAND_IN, call.chain)


def _is_proof(site: Site) -> bool:
    """Whether a use certainly refers to the symbol.

    A template or a notebook has names from places that the map cannot see, so only its imports are proof.
    """
    return site.confidence == "certain" and (not site.call or is_built_in(site.file.path))


def by_name(file: File | None) -> dict[str, Symbol]:
    """The symbols that other code can name, by qualified name: nothing inside a function, and no test."""
    return {
        symbol.qualified: symbol
        for symbol in (file.symbols if file else ())
        if symbol.definition.kind in ("function", "class", "namespace") and not symbol.is_test
        if all(
            outer.definition.kind in ("class", "namespace", "scope")
            for outer in symbol.file.around(symbol.definition.scope)
        )
    }


class _Renumbering:
    def __init__(self, diff: FileDiff) -> None:
        self._shifts: list[tuple[int, int | None]] = [(0, 0)]
        """From each of these old lines on, how far lines have moved, or None where they were removed."""
        shift, following = 0, 1
        for line in diff.lines():
            shift += {"+": 1, "-": -1, " ": 0}[line.mark]
            if line.old:
                self._shifts.append((line.old, line.new - line.old if line.new else None))
                following = line.old + 1
            if line.mark != " ":
                self._shifts.append((following, shift))

    def after(self, old: int) -> int | None:
        """A line's number after the change, or None if it was removed."""
        shift = self._shifts[bisect_right(self._shifts, old, key=lambda step: step[0]) - 1][1]
        return None if shift is None else old + shift


def _fits(call: Call, symbol: Symbol) -> bool:
    if call.arguments < 0:
        return True
    parameters: Sequence[Parameter] = symbol.definition.parameters
    if symbol.is_member and parameters and parameters[0].name in symbol.file.language.self_names:
        parameters = parameters[1:]
    kinds = {parameter.kind for parameter in parameters}
    positional = [parameter.name for parameter in parameters if parameter.kind in ("required", "optional")]
    filled = {*positional[: call.arguments], *call.keywords}
    return (
        (call.arguments <= len(positional) or "rest" in kinds)
        and ("rest_keywords" in kinds or {*call.keywords} <= {parameter.name for parameter in parameters})
        and all(parameter.name in filled for parameter in parameters if parameter.kind in ("required", "keyword"))
    )
