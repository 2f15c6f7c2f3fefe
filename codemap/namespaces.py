"""Namespaces that files open by name, wherever they lie. A query marks one by capturing only its name as `@scope`."""

import re

from codemap.facts import TOP, Import
from codemap.index import File, Index, Symbol


def declared_in(index: Index, namespace: str, name: str, near: File) -> Symbol | None:
    """None unless exactly one file declares the name in that namespace."""
    found = [
        each
        for each in index.defining(name, near=near.path)
        if (each.definition.kind == "class" or not each.is_member)
        and not each.marked(each.file.language.private_decorators)
        and _dotted(namespace) in _opened_by(each.file)
    ]
    return found[0] if len({each.file for each in found}) == 1 else None


def seen_from(index: Index, file: File, name: str) -> Symbol | None:
    """A top-level name from the file's own namespace, or from one that it imports whole."""
    imported = [each.module for each in file.names.get((TOP, "*"), ()) if isinstance(each, Import)]
    found = (declared_in(index, namespace, name, file) for namespace in (*_opened_by(file)[-1:], *imported))
    return next((each for each in found if each and not each.is_member), None)


def _opened_by(file: File) -> list[str]:
    """Each namespace on its own, then all of them as if nested."""
    marks = (each for each in file.facts.definitions if each.kind == "scope" and each.signature == each.name != "")
    names = list(dict.fromkeys(_dotted(each.name) for each in marks))
    return [*names, ".".join(names)] if names else []


def _dotted(namespace: str) -> str:
    return ".".join(re.findall(r"\w+", namespace))
