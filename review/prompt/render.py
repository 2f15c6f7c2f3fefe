"""Code as a model sees it. Every line starts with a number or a mark, so no line can pose as our markup."""

import json

from review.diff import FileDiff, Hunk, Line


def show_path(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)


def show_header(file: FileDiff) -> str:
    facts = [f"renamed from {show_path(file.old_path)}" if file.old_path else file.status, file.mode]
    facts.append("a symbolic link" if file.content == "symlink" else None)
    return f"=== {show_path(file.path)} ({', '.join(filter(None, facts))})"


def show_hunk(hunk: Hunk) -> list[str]:
    return [f"@@ {hunk.heading}".rstrip(), *map(_show_line, hunk.lines)]


def show_hunk_near(file: FileDiff, number: int, side: str, reach: int = 40) -> str:
    """The hunk that is nearest to a line, less what lies more than `reach` lines away."""
    _, index, hunk = min(
        (
            (abs(found - number), index, hunk)
            for hunk in file.hunks
            for index, line in enumerate(hunk.lines)
            if (found := getattr(line, side) or line.old or line.new)
        ),
        key=lambda candidate: candidate[0],
    )
    return "\n".join(show_hunk(Hunk(hunk.lines[max(index - reach, 0) : index + reach], hunk.heading)))


def show_lines(text: str, first: int, last: int) -> str:
    """Lines `first` to `last` of a whole file."""
    first = max(first, 1)
    lines = text.removesuffix("\n").split("\n")[first - 1 : last]
    return "\n".join(f"{number} {line}" for number, line in enumerate(lines, first))


def show_prose(text: str, limit: int) -> str:
    """Quotes somebody's own words line by line, shortened to `limit` characters."""
    shortened = text if len(text) <= limit else text[:limit] + " [shortened]"
    return "\n".join(f"> {line}" for line in shortened.strip().splitlines())


def _show_line(line: Line) -> str:
    return f"{line.new or ''}{line.mark}{line.text}"
