"""Reads and checks the files with which an operator adds languages, in `TERCET_HOME/languages`."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from codemap.language import Language
from integrations.text import decode
from review.errors import BadInput

FOLDER_NAME = "languages"
_SUFFIX = re.compile(r"\.[^./\s]+")
_GRAMMAR = re.compile(r"\w*tree_sitter_\w+(\.\w+)*(:\w+)?")


class InvalidLanguage(Exception):
    """What is wrong with a language's data, and its cure."""


class AddedFiles(NamedTuple):
    """The operator's files, as they were at one moment."""

    folder: Path
    files: tuple[tuple[Path, str], ...] = ()
    faults: tuple[str, ...] = ()


NOTHING_ADDED = AddedFiles(Path())


def read_added(home: Path) -> AddedFiles:
    """Reads the language files in `home`. What cannot be read is returned as a fault."""
    folder, files, faults = home / FOLDER_NAME, [], []
    try:
        paths = sorted(path for path in folder.iterdir() if _is_wanted(path))
    except (FileNotFoundError, NotADirectoryError):
        return NOTHING_ADDED
    except OSError as error:
        # A home that cannot be entered only makes answers slower.
        return AddedFiles(folder, faults=(_unreadable(error),)) if os.path.lexists(folder) else NOTHING_ADDED
    if paths and _is_tracked(home):
        cause = f"{folder} is part of a git checkout, and a repository may not add languages."
        return AddedFiles(folder, faults=(f"{cause} Set TERCET_HOME to a folder outside it.",))
    for path in paths:
        try:
            text = decode(path.read_bytes())
        except OSError as error:
            faults.append(_unreadable(error))
        else:
            if text is None:
                faults.append(f"{path} is not text. Save it as UTF-8.")
            else:
                files.append((path, text))
    return AddedFiles(folder, tuple(files), tuple(faults))


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InvalidLanguage(f"This is not valid TOML: {error}.") from None


def validate_language(data: dict[str, Any]) -> Language:
    """The language that the data describes. Raises `InvalidLanguage`."""
    from pydantic import TypeAdapter, ValidationError

    known = ["like", *(field.name for field in fields(Language))]
    if unknown := next((key for key in data if key not in known), None):
        nearest = get_close_matches(unknown, known, n=1)
        cure = f"Did you mean `{nearest[0]}`?" if nearest else "codemap/language.py lists the keys."
        raise InvalidLanguage(f"`{unknown}` is not a key. {cure}")
    try:
        language = TypeAdapter(Language).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        problem = "is missing. Add it" if first["type"] == "missing" else first["msg"].removeprefix("Input ")
        raise InvalidLanguage(f"`{first['loc'][0]}` {problem}.") from None
    _check_values(language)
    return language


def _check_values(language: Language) -> None:
    if not (language.extensions and all(map(_SUFFIX.fullmatch, language.extensions))):
        raise InvalidLanguage('`extensions` should list endings with one dot each, such as [".hs"].')
    if language.grammar and not _GRAMMAR.fullmatch(language.grammar):
        raise InvalidLanguage('`grammar` should be "tree_sitter_NAME", or "tree_sitter_NAME:FUNCTION".')
    if language.shares not in ("nothing", "folder", "everything"):
        raise InvalidLanguage('`shares` should be "nothing", "folder" or "everything".')
    if not language.queries:
        raise InvalidLanguage("`queries` is empty. Name at least one query file.")
    if not language.module_separator:
        raise InvalidLanguage('`module_separator` is empty. Give the mark between the parts of an import, such as ".".')
    if len(language.manifest) not in (0, 2):
        raise InvalidLanguage("`manifest` should be a file's name and a pattern.")
    for key, pattern, replacement in _patterns(language):
        try:
            re.sub(pattern, replacement, "")
        except (re.error, IndexError) as error:
            raise InvalidLanguage(f"`{key}` has a faulty regular expression: {error}.") from None


def _patterns(language: Language) -> Iterator[tuple[str, str, str]]:
    """Each regular expression with its key, and a replacement that names the groups which it must have."""
    yield from ((key, getattr(language, key), "") for key in ("test_files", "test_names", "source_roots"))
    yield from (("manifest", pattern, r"\1") for pattern in language.manifest[1:])
    yield from (("foreign_bodies", pattern, r"\g<body>") for pattern in language.foreign_bodies)
    for key in ("claims", "literal_types"):
        yield from ((key, pattern, "") for pattern in getattr(language, key).values())
    for key in ("rewrites", "body_rewrites", "chain_rewrites"):
        for pair in getattr(language, key):
            if len(pair) != 2:
                raise InvalidLanguage(f"`{key}` should list pairs of a pattern and its replacement.")
            yield key, pair[0], pair[1]


def _is_wanted(path: Path) -> bool:
    """Whether it is a language's file, and not an editor's hidden lock or backup."""
    return path.suffix.lower() in (".toml", ".scm") and not path.name.startswith(".")


def _is_tracked(home: Path) -> bool:
    """Whether the folder came with a checkout, as it may if TERCET_HOME lies inside the repository under review."""
    listed = b""
    from integrations.git.process import Git  # A parser process need not load it.

    with suppress(BadInput), Git(home).start_blocking("ls-files", "--", f":(icase){FOLDER_NAME}") as process:
        listed, _ = process.communicate()
    return bool(listed)


def _unreadable(error: OSError) -> str:
    return f"Cannot read {error.filename}: {error.strerror}. Make it readable, or remove it."
