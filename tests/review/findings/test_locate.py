import pytest

from review.diff import FileDiff, Hunk, Line
from review.findings.locate import locate

LINES = (Line(" ", 1, 1, "begin()"), Line("-", 2, None, "check(user)"), Line("+", None, 2, "pay(a, b)"))
FILE = FileDiff("a.py", "modified", (Hunk((*LINES, Line(" ", 3, 3, "end()"))),))
TEXT = "begin()\npay(a, b)\nend()\nfar()\n"


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("pay( a,b )", (2, 2, "pay(a, b)", "new", "changed")),
        ("2+pay(a, b)\n3 end()", (2, 3, "pay(a, b)\nend()", "new", "changed")),
        ("check(user)", (2, 2, "check(user)", "old", "changed")),
        ("end()\nfar()", (3, 3, "end()", "new", "context")),
        ("far()", (4, 4, "far()", "new", "outside")),
        ("invented()", None),
        (" \n", None),
    ],
)
def test_the_quote_fixes_the_line_whatever_the_hint(quote, expected):
    assert locate(quote, 999, FILE, TEXT) == expected


@pytest.mark.parametrize(("hint", "expected"), [(2, "new"), (3, "new"), (7, "old"), (8, "old"), (99, "new")])
def test_a_line_that_is_added_here_and_removed_there_is_where_the_hint_says(hint, expected):
    steps = [Line(" ", old, old + 1, f"step_{old}()") for old in range(2, 7)]
    moved = Line("+", None, 2, "check(user)"), *steps, Line("-", 7, None, "check(user)")
    lines = (Line(" ", 1, 1, "begin()"), *moved, Line(" ", 8, 8, "end()"))
    text = "".join(f"{line.text}\n" for line in lines if line.new)

    assert locate("check(user)", hint, FileDiff("a.py", "modified", (Hunk(lines),)), text).side == expected
