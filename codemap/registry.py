"""Which languages the map reads, and which of them a file is in. Each is a query file and a little data."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from codemap.language import Language
from review.languages import dialect_of, endings_of

FOLDER = Path(__file__).parent / "languages"


@cache
def languages() -> dict[str, Language]:
    """Load every language, by the dialect that its file is named after."""
    dialects = sorted(path.stem for path in FOLDER.glob("*.toml"))
    return {dialect: _language(dialect) for dialect in dialects}


def _language(dialect: str) -> Language:
    data = _data(dialect)
    data.setdefault("extensions", endings_of(dialect))
    return Language(**data)


def _data(name: str) -> dict[str, Any]:
    """Read a language's data. With `like`, it joins another's family and gives only what differs."""
    data = tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
    return (_data(data.pop("like")) if "like" in data else {"family": data["name"]}) | data


def language_of(path: str) -> Language | None:
    if path.endswith(".min.js"):
        return None  # Its names are a letter long, and would match everything.
    return languages().get(dialect_of(path) or "") or _by_ending().get(path[path.rfind(".") :].lower())


@cache
def _by_ending() -> dict[str, Language]:
    return {ending: language for language in languages().values() for ending in language.extensions}
