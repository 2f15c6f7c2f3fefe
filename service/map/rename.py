"""A rename as people ask for it, by name, and its result as plain values."""

import re
from functools import cache

from checks.sensitive_values import mask_all
from codemap.code_map import CodeMap
from codemap.facts import TOP, Binding
from codemap.renaming.group import RenameGroup, group_of
from codemap.renaming.plan import plan
from codemap.symbols import Symbol
from reports.commands.map import Row
from reports.commands.map_rename import Place, Renaming, patch_of
from review.errors import BadInput
from service.map.gaps import repository_gaps
from service.map.rows import MAX_LINE_LENGTH, display_path
from service.map.symbols import find

MAX_CHOICES = 20


def rename(code_map: CodeMap, old: str, new: str, *, guess: bool = False) -> Renaming:
    """The patch for a rename. Raises `BadInput` if `old` is ambiguous, or `new` cannot be used."""
    index, group = code_map.index, _group(code_map, old)
    found = plan(code_map, group, new.strip(), guess=guess)

    @cache
    def lines(path: str) -> list[str]:
        return mask_all(index.text(path), path).split("\n")

    def place(path: str, line: int, reason: str, changed: bool) -> Place:
        return Place(
            display_path(path), line, reason, changed, "".join(lines(path)[line - 1 : line]).strip()[:MAX_LINE_LENGTH]
        )

    unread = sorted(display_path(path) for path in index.paths if not index.tree.readable(path))
    symbols = sorted(group.symbols, key=lambda symbol: (symbol.file.path, symbol.scope))
    return Renaming(
        matched=tuple(
            Row(display_path(symbol.file.path), symbol.definition.line, symbol.qualified, "certain")
            for symbol in symbols
        ),
        patch=b"".join(patch_of(*rewrite) for rewrite in found.rewrites),
        files=tuple(display_path(rewrite.path) for rewrite in found.rewrites),
        places=found.places,
        unsure=tuple(place(*doubt) for doubt in found.doubts),
        incomplete=(
            *repository_gaps(index),
            *(f"Too large or unreadable, so not searched: {path}." for path in unread),
        ),
    )


def _group(code_map: CodeMap, old: str) -> RenameGroup:
    """The definitions that `old` names, as `name` or `name:LINE`. They must be one family."""
    name, *line = re.split(r"(?<!:):(?=\d+$)", old.strip())
    if not code_map.find(name) and _is_variable(code_map, name.rpartition("::")[2]):
        raise BadInput(f"{name} is a variable or an alias. Only a function, a class or a method can be renamed.")
    symbols = [symbol for symbol in find(code_map, name) if symbol.definition.kind != "test"]
    if line:
        symbols = [symbol for symbol in symbols if str(symbol.definition.line) == line[0]]
    if not symbols:
        raise BadInput(f"{old} is not the definition of a function, class or method. See `tercet map search`.")
    choices: dict[Symbol, RenameGroup] = {}
    for symbol in symbols:
        if len(choices) <= MAX_CHOICES and not any(symbol in group.symbols for group in choices.values()):
            choices[symbol] = group_of(code_map, symbol)
    if len(choices) == 1:
        return choices[symbols[0]]
    names = [f"{display_path(symbol.file.path)}::{symbol.qualified}" for symbol in choices]
    names = [
        f"{name}:{symbol.definition.line}" if names.count(name) > 1 else name
        for name, symbol in zip(names, choices, strict=True)
    ]
    listed = [*names[:MAX_CHOICES], "and more"] if len(names) > MAX_CHOICES else names
    raise BadInput("\n  ".join([f"{name} fits several definitions. Give one of these:", *listed]))


def _is_variable(code_map: CodeMap, name: str) -> bool:
    files = code_map.index.mentioning(name)
    return any(isinstance(entry, Binding) for file in files for entry in file.names.get((TOP, name), ()))
