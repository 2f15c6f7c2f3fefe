"""A changed copy is held to the same rules as a new value."""

import pytest
from pydantic import ValidationError

from review.change import Change
from review.evaluation import Case
from review.record import Review
from service.settings import parse

REVIEW = Review(change=Change(repository="acme/shop", head="abc"))


@pytest.mark.parametrize(
    "changes",
    [{"staus": "done"}, {"usage": None}, {"status": "finished"}, {"reason": None}, {"findings": ("a title",)}],
)
def test_an_unknown_field_or_a_wrong_value_is_an_error(changes):
    with pytest.raises(ValidationError, match=next(iter(changes))):
        REVIEW.but(**changes)


def test_changes_are_converted_and_the_rest_is_kept():
    changed = REVIEW.but(notices=["a\0b"], status="done")
    assert (changed.notices, changed.status) == (("a\ufffdb",), "done")
    assert (changed.id, changed.created_at, changed.change) == (REVIEW.id, REVIEW.created_at, REVIEW.change)
    assert (REVIEW.notices, REVIEW.status) == ((), "queued")


def test_fields_that_depend_on_each_other_change_together():
    control = Case(id="1", repo="acme/shop", base="abc", head="def", kind="control")
    assert control.but(kind="bug", path="tax.py", line=1).kind == "bug"
    with pytest.raises(ValidationError, match="a bug needs"):
        control.but(kind="bug")


def test_settings_still_tell_a_default_from_a_choice():
    settings = parse({"provider": "openai"}, {}).but(repos=["acme/shop"], tier=None)
    assert (settings.model_fields_set, settings.repos) == ({"provider", "repos", "tier"}, ("acme/shop",))


@pytest.mark.parametrize(
    ("flags", "mode"), [({"mode": "gate"}, "advise"), ({"mode": "shadow", "send_approvals": True}, "shadow")]
)
def test_settings_without_a_model_vouch_for_nothing(flags, mode):
    settings = parse(flags, {})
    static = settings.without_model()
    assert (static.static_only, static.vouching, static.mode) == (True, None, mode)
