"""Hits for merge conflicts that were committed unresolved."""

import re
from collections.abc import Iterator

from review.diff import FileDiff
from review.finding import Hit


def conflict_hits(file: FileDiff) -> Iterator[Hit]:
    """One hit for each whole set of added markers: `=======` alone also underlines headings."""
    start, divided = None, False
    for line in file.lines():
        if line.mark != "+" or line.new is None or not re.match(r"(?:<{7}|>{7})(?: |$)|={7}\s*$", line.text):
            continue
        if line.text.startswith("<"):
            start, divided = line.new, False
        elif line.text.startswith("="):
            divided = True
        elif start and divided:
            yield Hit(
                check="conflict-markers",
                strength="certain",
                severity="critical",
                specialist="quality",
                path=file.path,
                line=start,
                end_line=line.new,
                title="Unresolved merge conflict",
                message="Both sides of a merge are still in the file. Keep the right lines and delete the markers.",
            )
            start = None
