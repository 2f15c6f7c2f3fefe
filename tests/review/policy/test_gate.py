import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from review.authority import Override
from review.change import Change
from review.policy.gate import Candidate, gate
from review.record import Review, now

APPROVED = {"status": "done", "verdict": "APPROVE", "model": "a-model"}
OUTCOMES = [
    (APPROVED, "success"),
    ({"status": "skipped"}, "success"),
    (APPROVED | {"model": None}, "error"),
    (APPROVED | {"status": "failed"}, "error"),
    (APPROVED | {"status": "superseded"}, "pending"),
    ({"status": "done", "verdict": "REQUEST_CHANGES"}, "failure"),
    ({"status": "awaiting_human", "verdict": "NEEDS_HUMAN"}, "pending"),
    ({"status": "running"}, "pending"),
    (None, "pending"),
]


def candidate(number, outcome):
    change = Change(repository="acme/shop", number=number, head="a" * 40, target="main")
    return Candidate(change, outcome and Review(change=change, **outcome))


@pytest.mark.parametrize(("outcome", "state"), OUTCOMES)
def test_the_gate_fails_closed(outcome, state):
    assert gate([candidate(1, outcome)]).state == state


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(OUTCOMES), min_size=1, max_size=4))
def test_a_commit_is_green_only_if_every_change_at_it_is_in_any_order(outcomes):
    candidates = [candidate(number, outcome) for number, (outcome, _) in enumerate(outcomes)]

    wanted = gate(candidates)

    assert (wanted.state == "success") == all(state == "success" for _, state in outcomes)
    assert wanted.state == "success" or not wanted.approved
    assert gate(candidates[::-1]) == wanted


@pytest.mark.parametrize(("outcome", "state"), OUTCOMES)
def test_an_override_passes_its_own_change_in_any_state_and_no_other(outcome, state):
    override = Override(author="lead", reason="It cannot wait.", head="a" * 40, target="main", at=now())
    passed = candidate(1, outcome)._replace(override=override)

    alone = gate([passed])

    assert (alone.state, alone.labelled) == ("success", {"1": False})
    assert not alone.approved or passed.review.verdict == "APPROVE"
    assert gate([passed, candidate(2, outcome)]).state == state
