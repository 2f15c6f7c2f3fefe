"""Keeps a file's indentation: repairs an edit where only one reading makes sense, and refuses it otherwise."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from review.fixes.document import Document, InvalidFix, Splice
from review.languages import dialect_of

TAB_WIDTHS = (4, 2, 8)
PYTHON_QUOTES = re.compile(r"\"{3}|'{3}")
ANY_QUOTES = re.compile(rf"`|{PYTHON_QUOTES.pattern}")
PYTHON_BLOCK = re.compile(r"\s*(?:async )?(for|while|with|try|except|finally|if|elif|else|def|class)\b")
IF_MEANT = "If that is the fix, set `reindents`."

Lines = Sequence[str]


def indented(document: Document, splice: Splice, *, reindents: bool = False) -> Splice:
    """The splice with the file's tabs or spaces, at the depth of what it replaces unless it `reindents` on purpose."""
    old = document.lines[splice.start : splice.end]
    if not (_margins(old) and _margins(splice.new)):
        return splice
    styled = list(_in_style(splice.new, old, document))
    if not styled:
        raise InvalidFix(
            f"it must be indented with {'tabs' if _uses_tabs(old, document) else 'spaces'}, as the file is."
        )
    if reindents:
        return splice._replace(new=tuple(styled[0]))
    fitting = (lines for lines in styled if _is_level(lines, old))
    restored = (lines for lines in (_with_margin(lines, old) for lines in styled) if _is_level(lines, old))
    if (new := next(fitting, None) or next(restored, None)) is None:
        raise InvalidFix(f"it is not indented as deep as the lines that it replaces. {IF_MEANT}")
    splice = splice._replace(new=tuple(new))
    if dialect_of(document.path) == "python" and (block := _block_left(document, splice)):
        raise InvalidFix(f"its indentation moves a statement out of its `{block}` block. {IF_MEANT}")
    return splice


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _margins(lines: Lines) -> list[str]:
    return [_margin(line) for line in lines if line.strip()]


def _is_level(new: Lines, old: Lines) -> bool:
    ours, theirs = _margins(new), _margins(old)
    return ours[0] == theirs[0] or min(ours, key=len) == min(theirs, key=len)


def _with_margin(new: Lines, old: Lines) -> Lines:
    """Puts back the indent that a model dropped from all its lines, or from the first alone."""
    ours, theirs = _margins(new), _margins(old)
    if all(ours):
        return new
    if len(ours) > 1 and new[0].strip() and not ours[0] and all(ours[1:]):
        opens = new[0].rstrip().endswith((":", "{", "(", "["))
        if len(ours[1]) >= len(theirs[0]) + opens:
            return [theirs[0] + new[0], *new[1:]]
    margin = min(theirs, key=len)
    code = _code_rows(new)
    return [margin + line if row in code else line for row, line in enumerate(new)]


def _code_rows(lines: Lines, quotes: re.Pattern[str] = ANY_QUOTES) -> set[int]:
    """The rows whose indent is layout: not blank, and not inside a string that began on an earlier row."""
    rows, inside = set(), False
    for row, line in enumerate(lines):
        if line.strip() and not inside:
            rows.add(row)
        inside ^= len(quotes.findall(line)) % 2 == 1
    return rows


def _uses_tabs(old: Lines, document: Document) -> bool | None:
    """What the replaced lines are indented with, or else most of the file. None if nothing tells."""
    for lines in (old, document.lines):
        if kinds := Counter(margin[0] for margin in _margins(lines) if margin not in ("", " ")):
            return kinds["\t"] >= kinds[" "]
    return dialect_of(document.path) == "go" or None


def _in_style(new: Lines, old: Lines, document: Document) -> Iterator[Lines]:
    """Each way to write the lines with the file's kind of indent, the likeliest first."""
    tabs = _uses_tabs(old, document)
    # One space aligns the stars of a comment, in files with tabs too.
    foreign = re.compile(r" (?!\*)" if tabs else r" *\t")
    rows = {row for row in _code_rows(new) if foreign.match(new[row]) and new[row] not in old}
    if tabs is None or not rows:
        yield new
    elif not tabs:
        yield _remargined(new, {row: _margin(new[row]).expandtabs(_step(document.lines)) for row in rows})
    else:
        sizes = {row: len(_margin(new[row])) for row in rows}
        for width in TAB_WIDTHS:
            if all(_margin(new[row]) == " " * size and size % width == 0 for row, size in sizes.items()):
                lines = _remargined(new, {row: "\t" * (size // width) for row, size in sizes.items()})
                if all(len(inner) <= len(outer) + 1 for outer, inner in pairwise(_margins(lines))):
                    yield lines


def _remargined(lines: Lines, margins: dict[int, str]) -> Lines:
    return [margins[row] + line.lstrip(" \t") if row in margins else line for row, line in enumerate(lines)]


def _step(lines: Lines) -> int:
    """How many spaces most blocks of a file are indented by."""
    steps = Counter(len(inner) - len(outer) for outer, inner in pairwise(_margins(lines)) if len(inner) > len(outer))
    return max(steps, key=steps.__getitem__, default=TAB_WIDTHS[0])


def _block_left(document: Document, splice: Splice) -> str | None:
    """The keyword of a Python block that the splice keeps, but takes one of its lines or the next line out of."""
    before, after = document.lines, document.applied([splice])
    following = next((row + 1 for row in range(splice.end, len(before)) if _is_statement(before[row])), splice.end)
    old = _statements(before[:following], splice.start)
    new = _statements(after[: following + len(after) - len(before)], splice.start)
    removed = _keywords([line for line, _ in old]) - _keywords([line for line, _ in new])
    matcher = SequenceMatcher(None, [line for line, _ in old], [line for line, _ in new], autojunk=False)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        were, are = ([blocks for _, blocks in rows] for rows in (old[old_start:old_end], new[new_start:new_end]))
        if kind == "replace" and len(were) != len(are):
            written = [line for line, _ in new[new_start:new_end]]
            edited = [get_close_matches(line, written, n=1) for line, _ in old[old_start:old_end]]
            if all(edited):  # The other statements are new, and may stand at any depth.
                are = [are[written.index(line)] for [line] in edited]
            else:
                were = [min(were, key=Counter.total)] * len(are)
        for was, now in zip(were, are, strict=False):
            if left := was - now - removed:
                return next(iter(left))
    return None


def _statements(lines: Lines, start: int) -> list[tuple[str, Counter[str]]]:
    """Each statement from `start` on, with the keywords of the blocks around it."""
    found: list[tuple[str, Counter[str]]] = []
    parents: list[str] = []
    for row in sorted(_code_rows(lines, PYTHON_QUOTES)):
        if _is_statement(line := lines[row]):
            parents = [parent for parent in parents if len(_margin(parent)) < len(_margin(line))]
            if row >= start:
                found.append((line.strip(), _keywords(parents)))
            parents.append(line)
    return found


def _is_statement(line: str) -> bool:
    return line.lstrip()[:1] not in "#)]}"


def _keywords(lines: Lines) -> Counter[str]:
    return Counter(header[1] for line in lines if (header := PYTHON_BLOCK.match(line)))
