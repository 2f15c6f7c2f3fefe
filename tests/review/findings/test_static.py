"""Findings about secrets that were stored without a fingerprint keep their threads and dismissals."""

import pytest

from review.change import Change
from review.finding import Dismissal, Finding, Leak, Ruling
from review.findings.static import follow_checks
from review.rules import Rules

CHANGE = Change(repository="shop", head="b" * 40)
STORED = Finding(
    id="old",
    specialist="security",
    severity="critical",
    path="keys.py",
    line=1,
    end_line=1,
    title="GitHub token committed",
    message="Revoke it.",
    quote='TOKEN = "[masked github-token 0a1b2c]"',
    check="secret/github-token",
    certain=True,
    ruling=Ruling(kind="confirmed"),
)
SEEN_NOW = STORED.but(id="new", leak=Leak(fingerprint="0a1b2c3d", identity="one"))
REVOKED = Dismissal(author="lead", reason="It is revoked")


@pytest.mark.parametrize("now", [SEEN_NOW, SEEN_NOW.but(quote=STORED.quote[:-1], place="outside", side="old")])
def test_the_same_secret_keeps_its_dismissal_at_the_head_and_in_the_history(now):
    [followed] = follow_checks([STORED.but(dismissal=REVOKED)], [now], CHANGE, Rules())
    assert (followed.id, followed.dismissal, followed.leak) == ("old", REVOKED, now.leak)


def test_another_secret_in_its_place_is_not_dismissed():
    other = SEEN_NOW.but(quote=STORED.quote.replace("0a1b2c", "ffeedd"))
    followed = follow_checks([STORED.but(dismissal=REVOKED)], [other], CHANGE, Rules())
    assert [(finding.id, finding.is_open) for finding in followed] == [("new", True), ("old", False)]


def test_one_that_is_gone_stays_open():
    [followed] = follow_checks([STORED], [], CHANGE, Rules())
    assert (followed.is_open, followed.place) == (True, "outside")
