"""A rename as people ask for it, by name, and its result as plain values."""

import re
from functools import cache

from checks.secrets import mask
from checks.sensitive_values import mask_values
from codemap.facts import TOP, Binding
from codemap.renaming.family import Family, family_of
from codemap.renaming.plan import plan
from codemap.symbols import Symbol
from integrations.text import decode
from reports.commands.map import Row
from reports.commands.map_rename import Place, Renaming, patch_of
from review.errors import BadInput
from service.map.load import Mapped
from service.map.symbols import find, gaps_in, shown

MAX_CHOICES = 20
MAX_TEXT_LENGTH = 200


def rename(mapped: Mapped, old: str, new: str, *, guess: bool = False) -> Renaming:
    """Raises `BadInput` for an old name that fits several definitions, and for a new one that will not do."""
    index, family = mapped.atlas.index, _family(mapped, old)
    found = plan(mapped.atlas, family, new.strip(), guess=guess)

    @cache
    def lines(path: str) -> list[str]:
        return mask_values(mask(decode(index.tree.read(path) or b"") or ""), path).split("\n")

    def place(path: str, line: int, reason: str, changed: bool) -> Place:
        return Place(
            shown(path), line, reason, changed, "".join(lines(path)[line - 1 : line]).strip()[:MAX_TEXT_LENGTH]
        )

    unread = sorted(shown(path) for path in index.paths if not index.tree.readable(path))
    symbols = sorted(family.symbols, key=lambda symbol: (symbol.file.path, symbol.scope))
    return Renaming(
        matched=tuple(Row(shown(s.file.path), s.definition.line, s.qualified, "certain") for s in symbols),
        patch=b"".join(patch_of(*rewrite) for rewrite in found.rewrites),
        files=tuple(shown(rewrite.path) for rewrite in found.rewrites),
        places=found.places,
        unsure=tuple(place(*doubt) for doubt in found.doubts),
        incomplete=(*gaps_in(index, ()), *(f"Too large or unreadable, so not searched: {path}." for path in unread)),
    )


def _family(mapped: Mapped, old: str) -> Family:
    """The definitions that `old` names, as `name` or `name:LINE`. They must be one family."""
    name, *line = re.split(r"(?<!:):(?=\d+$)", old.strip())
    if not mapped.atlas.find(name) and _is_variable(mapped, name.rpartition("::")[2]):
        raise BadInput(f"{name} is a variable or an alias. Only a function, a class or a method can be renamed.")
    symbols = [symbol for symbol in find(mapped, name) if symbol.definition.kind != "test"]
    if line:
        symbols = [symbol for symbol in symbols if str(symbol.definition.line) == line[0]]
    if not symbols:
        raise BadInput(f"{old} is not the definition of a function, class or method. See `tercet map search`.")
    choices: dict[Symbol, Family] = {}
    for symbol in symbols:
        if len(choices) <= MAX_CHOICES and not any(symbol in family.symbols for family in choices.values()):
            choices[symbol] = family_of(mapped.atlas, symbol)
    if len(choices) == 1:
        return choices[symbols[0]]
    names = [f"{shown(symbol.file.path)}::{symbol.qualified}" for symbol in choices]
    names = [
        f"{name}:{symbol.definition.line}" if names.count(name) > 1 else name
        for name, symbol in zip(names, choices, strict=True)
    ]
    listed = [*names[:MAX_CHOICES], "and more"] if len(names) > MAX_CHOICES else names
    raise BadInput("\n  ".join([f"{name} fits several definitions. Give one of these:", *listed]))


def _is_variable(mapped: Mapped, name: str) -> bool:
    files = mapped.atlas.index.mentioning(name)
    return any(isinstance(entry, Binding) for file in files for entry in file.names.get((TOP, name), ()))
