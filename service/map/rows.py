"""Paths and lines of code as an answer shows them."""

import os
from collections.abc import Iterable
from functools import cache

from checks.sensitive_values import mask_all
from codemap.code_map import Site
from codemap.index import Index
from codemap.parsing import notebooks
from integrations.text import decode_path
from reports.commands.map import Row
from review.languages import suffix_of

MAX_LINE_LENGTH = 200


def rows(index: Index, sites: Iterable[Site]) -> tuple[Row, ...]:
    """A row for each site, with its line of code."""

    @cache
    def lines(path: str) -> list[str]:
        return index.text(path).split("\n")

    return tuple(
        Row(
            display_path(site.file.path),
            site.line,
            site.symbol.qualified if site.symbol else None,
            site.confidence,
            site.depth,
            _shown_line(site.file.path, "".join(lines(site.file.path)[site.line - 1 : site.line])),
        )
        for site in sites
    )


def display_path(path: str) -> str:
    """The path as valid text, whatever bytes its name has on disk."""
    return decode_path(os.fsencode(path))


def _shown_line(path: str, line: str) -> str:
    code = notebooks.shown_line(line) if suffix_of(path) == notebooks.SUFFIX else line
    return mask_all(_shortened(code.strip()), path)


def _shortened(line: str) -> str:
    """Cuts a long line between words, since half a secret could no longer be recognised and masked."""
    return line if len(line) <= MAX_LINE_LENGTH else line[: MAX_LINE_LENGTH + 1].rpartition(" ")[0]
