"""The order of versions. A key is None for what has no place in it, such as the name of a branch."""

import re
from collections.abc import Callable
from typing import Any

from packaging.version import Version

Order = Callable[[str], Any]

STABILITIES = {"dev": "", "a": "alpha", "b": "beta"}


def python_order(version: str) -> Version | None:
    try:
        return Version(version)
    except ValueError:
        return None


def semantic_order(version: str) -> Any:
    """A sort key for semantic versions with any number of parts.

    As in RubyGems, letters begin a pre-release even after a dot.
    """
    if not (match := re.fullmatch(r"v?(\d+(?:\.\d+)*)([^+]*)(?:\+.*)?", version[:200], re.ASCII)):
        return None
    release = [int(number) for number in match[1].split(".")]
    while release and not release[-1]:
        release.pop()
    words = re.findall(r"[0-9]+|[a-z]+", match[2].lower())
    return release, 0 if words else 1, [(0, int(word)) if word.isdigit() else (1, word) for word in words]


def composer_order(version: str) -> Any:
    """A sort key like `semantic_order`, with patch releases after their release and `dev` before an alpha."""
    if not (key := semantic_order(version)) or version.endswith("x-dev"):
        return None
    release, stage, words = key
    is_patch = words and words[0][1] in ("p", "pl", "patch")
    return release, 2 if is_patch else stage, [(kind, STABILITIES.get(word, word)) for kind, word in words]


def series(version: str) -> str:
    """What compatible versions share: `2` of 2.5.1, and `0.3` of 0.3.9."""
    match = re.match(r"v?((?:0\.)?\d+)", version)
    return match[1] if match else version
