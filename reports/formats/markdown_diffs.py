"""The diffs that stand under a question, within a comment's room."""

from collections.abc import Sequence

from reports import escape, wording
from reports.formats.markdown_writer import Writer, blocks
from review.diff import Line
from review.english import count
from review.excerpt import Excerpt, Excerpts
from review.links import Links

MAX_FILES = 10
MAX_LINES = 100
MAX_UNFOLDED_LINES = 30
BYTES_PER_ITEM = 300
"""The room for one question's diffs shrinks with the lists, so that they give way before findings do."""


def diffs(paths: Sequence[str], excerpts: Excerpts, write: Writer) -> str:
    links = excerpts.links
    shown = {path: excerpts.diffs[path] for path in paths if path in excerpts.diffs}
    if write.max_items is not None:
        kept = [*shown][: min(MAX_FILES, write.max_items)]
        shown = {path: _fitted(shown[path], write.max_items * BYTES_PER_ITEM // len(kept)) for path in kept}
    if not shown:
        return ""
    parts = [_diff(path, excerpt, links, write) for path, excerpt in shown.items()]
    if rest := [path for path in paths if path not in shown]:
        parts.append(f"No room for the diff of {count(len(rest), 'more file')}. {_link(rest[0], links)}".strip())
    lines = sum(len(excerpt.lines) for excerpt in shown.values())
    if write.max_items is None or lines <= MAX_UNFOLDED_LINES:
        return blocks(*parts)
    return write.fold(f"The diff of {count(len(shown), 'file')}", *parts)


def _fitted(excerpt: Excerpt, room: int) -> Excerpt:
    for index, line in enumerate(excerpt.lines[:MAX_LINES]):
        if (room := room - len(line.text.encode()) - 2) < 0:
            return excerpt.first(index)
    return excerpt.first(MAX_LINES)


def _diff(path: str, excerpt: Excerpt, links: Links | None, write: Writer) -> str:
    text = "".join(_hunk(lines) for lines in excerpt.hunks)
    return blocks(
        " · ".join(filter(None, [write.path(path), write.line(excerpt.about)])),
        text and escape.fence(text, "diff"),
        excerpt.missing and f"**{write.line(excerpt.missing)}** {_link(path, links)}".strip(),
    )


def _hunk(lines: Sequence[Line]) -> str:
    old, new = [line.old for line in lines if line.old], [line.new for line in lines if line.new]
    heading = f"@@ -{min(old, default=0)},{len(old)} +{min(new, default=0)},{len(new)} @@\n"
    return heading + "".join(f"{line.mark}{line.text}\n" for line in lines)


def _link(path: str, links: Links | None) -> str:
    return escape.link(wording.WHOLE_DIFF, links.diff(path)) if links else ""
