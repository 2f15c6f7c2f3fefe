import pytest

from review.findings.duplicates import merge
from tests.review.samples import found


def test_three_reports_of_one_thing_become_the_worst_of_them():
    reported = [
        found("quality", title="SQL injection through the search term"),
        found("security", "critical", title="The search term allows SQL injection"),
        found("tests", title="SQL injection"),
    ]
    [kept], ids = merge([], reported)
    assert (kept.specialist, kept.severity, kept.also) == ("security", "critical", ("quality", "tests"))
    assert ids == {each.id: kept.id for each in reported}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Missing timeout", "Missing test"),
        ("`prices` may be empty", "`prices` is mutated"),
        ("fetch(prices) leaks the token", "fetch(prices) is untested"),
    ],
)
def test_different_things_on_one_line_stay_apart(one, other):
    assert len(merge([], [found("quality", title=one), found("tests", title=other)])[0]) == 2


def test_one_title_merges_on_one_line_only():
    first, second = found("quality", title="fetch(prices)"), found("tests", title="fetch(prices)")
    assert len(merge([], [first, second])[0]) == 1
    assert len(merge([], [first, second.but(line=9, end_line=9)])[0]) == 2
