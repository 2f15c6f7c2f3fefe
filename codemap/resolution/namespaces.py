"""Namespaces that files open by name, wherever they lie. A query marks one by capturing only its name as `@scope`."""

import re

from codemap.facts import TOP, Import
from codemap.index import Index
from codemap.symbols import File, Symbol


def declared_in(index: Index, namespace: str, name: str, near: File) -> Symbol | None:
    """The symbol of this name in a namespace. None unless exactly one file declares it there."""
    found = [
        symbol
        for symbol in index.defining(name, near=near.path)
        if (symbol.definition.kind == "class" or not symbol.is_member)
        and not symbol.marked(symbol.file.language.private_decorators)
        and near.language.fold(_dotted(namespace)) in _opened_by(symbol.file)
    ]
    return found[0] if len({symbol.file for symbol in found}) == 1 else None


def seen_from(index: Index, file: File, name: str) -> Symbol | None:
    """A top-level name from the file's own namespace, or from one that it imports whole."""
    imported = [entry.module for entry in file.names.get((TOP, "*"), ()) if isinstance(entry, Import)]
    found = (declared_in(index, namespace, name, file) for namespace in (*_opened_by(file)[-1:], *imported))
    return next((symbol for symbol in found if symbol and not symbol.is_member), None)


def _opened_by(file: File) -> list[str]:
    """The namespaces that a file opens: each on its own, then all of them as if nested."""
    marks = (
        definition
        for definition in file.facts.definitions
        if definition.kind == "scope" and file.language.fold(definition.signature) == definition.name != ""
    )
    names = list(dict.fromkeys(_dotted(mark.name) for mark in marks))
    return [*names, ".".join(names)] if names else []


def _dotted(namespace: str) -> str:
    return ".".join(re.findall(r"\w+", namespace))
