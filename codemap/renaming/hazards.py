"""What may depend on a definition's name without spelling it."""

import re
from collections.abc import Iterator
from posixpath import basename

from codemap.built_names import as_prefix, as_suffix
from codemap.code_map import CodeMap
from codemap.renaming.group import RenameGroup
from codemap.symbols import Symbol

_INERT = (
    *("abstractmethod", "cache", "classmethod", "contextmanager", "dataclass", "deleter", "final", "lru_cache"),
    *("overload", "override", "Override", "private", "setter", "static", "staticmethod", "wraps"),
)
"""Decorators that make nothing of the name."""


def hazards(code_map: CodeMap, group: RenameGroup, new: str) -> Iterator[tuple[str, int, str]]:
    """Yields the path, line and reason of each place that may depend on the old name."""
    in_order = sorted(group.symbols, key=lambda symbol: (symbol.file.path, symbol.scope), reverse=True)
    first_with = {reason: symbol for symbol in in_order for reason in _of_definition(code_map, symbol, new)}
    for reason, symbol in first_with.items():
        yield symbol.file.path, symbol.definition.line, reason
    yield from _built_names(code_map, group.first)
    yield from _visitors(code_map, group.first)
    yield from _examples(code_map, group.first)


def _of_definition(code_map: CodeMap, symbol: Symbol, new: str) -> Iterator[str]:
    language, holder = symbol.file.language, code_map.resolver.holder(symbol)
    if isinstance(holder, Symbol):
        if language.structural and symbol.name[0].isupper():
            yield "an interface outside the repository may need this name"
        elif any(_has_outside_base(code_map, class_) for class_ in filter(None, code_map.resolver.ancestry(holder))):
            yield "a base class outside the repository may call it by name"
    inert = (*_INERT, *language.property_decorators, *language.rebinders)
    marks = {re.split(r"\W", text.partition("(")[0].strip())[-1] for text in symbol.definition.decorators}
    if marks - {*inert}:
        yield "a decorator may register it by name"
    if language.class_files and basename(symbol.file.path).partition(".")[0] == symbol.name:
        yield "its file is named after it"
    if symbol.is_test and not re.search(language.test_names, new):
        yield "it may no longer be run as a test"


def _has_outside_base(code_map: CodeMap, class_: Symbol) -> bool:
    bases = [base for base in class_.definition.bases if not re.search(r"\b(object|ABC|Generic|Protocol)$", base)]
    found = (code_map.resolver.evaluate(class_.file, class_.definition.scope, base) for base in bases)
    return not all(base and isinstance(base.entity, Symbol) for base in found)


def _built_names(code_map: CodeMap, symbol: Symbol) -> Iterator[tuple[str, int, str]]:
    """Strings from which code may put the name together, as in `"visit_" + kind` or `f"{kind}_changed"`."""
    name, index = symbol.name, code_map.index
    cuts = [cut for cut in range(2, len(name) - 2) if name[cut] == "_" or name[cut].isupper()]
    starts = [name[: cut + (name[cut] == "_")] for cut in cuts]
    ends = [name[cut:] for cut in cuts if name[cut] == "_"]
    patterns = [*(as_prefix(re.escape(start)) for start in starts), *(as_suffix(re.escape(end)) for end in ends)]
    for path in index.tree.mentioning(
        [*starts, *ends, *(f"s{end}" for end in ends)], _paths_in_language_family(code_map, symbol)
    ):
        content = index.tree.read(path) or b""
        for found in re.finditer("|".join(patterns).encode(), content):
            yield path, content.count(b"\n", 0, found.start()) + 1, "the name may be put together here"


def _visitors(code_map: CodeMap, symbol: Symbol) -> Iterator[tuple[str, int, str]]:
    """Functions such as `visit_Total`, which code or a library may look up by the name of the class `Total`."""
    if symbol.definition.kind == "class" and symbol.name[0].isupper():
        index, ending = code_map.index, f"_{symbol.name}"
        for path in _paths_in_language_family(code_map, symbol):
            if ending.encode() in (index.tree.read(path) or b""):
                for other in index.file(path).symbols:
                    if other.name.endswith(ending) and other.name.strip("_") != symbol.name and not other.is_test:
                        yield path, other.definition.line, "it may be looked up by the name of the class"


def _paths_in_language_family(code_map: CodeMap, symbol: Symbol) -> list[str]:
    """The paths of the code in the symbol's family of languages."""
    return [path for path, language in code_map.index.paths.items() if language.family == symbol.file.language.family]


def _examples(code_map: CodeMap, symbol: Symbol) -> Iterator[tuple[str, int, str]]:
    """Go's examples, which `go vet` ties to a definition by their names."""
    if symbol.file.language.family == "Go":
        for path in code_map.resolver.modules(symbol.file).beside(symbol.file.path):
            for other in code_map.index.file(path).symbols:
                if other.name.startswith("Example") and symbol.name in other.name.removeprefix("Example").split("_"):
                    yield path, other.definition.line, "an example that is named after it"
