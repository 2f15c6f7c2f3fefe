"""Path patterns, written as in `.gitignore`."""

from functools import lru_cache

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern


@lru_cache(maxsize=512)
def _compile(globs: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(globs)


def matches(path: str, globs: tuple[str, ...]) -> bool:
    return bool(globs) and _compile(globs).match_file(path)


def literal(path: str) -> str:
    """The glob that matches this path alone."""
    return "/" + GitIgnoreSpecPattern.escape(path)
