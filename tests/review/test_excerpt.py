from review import excerpt
from review.diff import FileDiff, Hunk, Line
from review.outline import Block
from tests.reports.samples import DISCOUNT

TEXT = "".join(f"line {number}\n" for number in range(1, 301))
GUARD = Line("-", 200, None, "check(user)")
FILE = FileDiff(
    "cart.py", "modified", (Hunk((Line(" ", 199, 199, "line 199"), GUARD, Line(" ", 201, 200, "line 200"))),)
)


def numbers(shown):
    return [(hunk[0].new, hunk[-1].new) for hunk in shown.hunks]


def test_a_long_function_keeps_its_opening_and_what_is_near_the_finding():
    finding = DISCOUNT.but(line=200, end_line=200)
    shown = excerpt.MarkedFile(FILE, TEXT, "new").around(finding, Block(10, 290, "total", is_function=True))
    assert (numbers(shown), GUARD in shown.lines) == ([(10, 11), (161, 239)], True)
    assert shown.missing == "Cut for length: 200 more lines not shown."


def test_removed_code_outside_any_function_has_its_neighbours_under_their_new_numbers():
    finding = DISCOUNT.but(line=200, end_line=200, side="old")
    shown = excerpt.MarkedFile(FILE, TEXT, "old").around(finding, None)
    assert (numbers(shown), shown.missing) == ([(195, 204)], "")
    assert [line for line in shown.lines if excerpt.is_flagged(line, finding)] == [GUARD]
    assert excerpt.MarkedFile(FILE, "", "old").around(finding.but(line=9, end_line=9), None) is None
