"""What each mode lets through."""

from tests.fakes.model import Error, report
from tests.stories import BUG, BUGGY, FIXED, SOUND, blocked, gate, said, verdicts


def test_the_gate_holds_a_flaw_and_passes_its_fix(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll(TERCET_MODE="gate")
    assert (gate(pull), verdicts(pull)) == (["pending", "failure"], blocked(pull))

    pull.push(FIXED)
    daemon.poll(TERCET_MODE="gate")

    assert (gate(pull), verdicts(pull)) == (["pending", "success"], [])


def test_a_review_that_the_model_refuses_is_never_green(daemon, repo, model):
    model.on("security", Error(400, message="No."))
    pull = repo.open_pull(SOUND)

    daemon.poll(TERCET_MODE="gate")

    assert gate(pull)
    assert "success" not in gate(pull)


def test_an_approval_does_not_outlive_its_commit(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(SOUND)
    daemon.poll(TERCET_SEND_APPROVALS="yes")
    assert verdicts(pull) == ["APPROVED"]

    pull.push(BUGGY)
    daemon.poll(TERCET_SEND_APPROVALS="yes")

    assert verdicts(pull) == []


def test_a_change_cannot_loosen_its_own_rules(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY | {".tercet.yml": "exclude: [stats.py]\n"})

    daemon.poll(TERCET_MODE="gate")

    assert [finding["path"] for finding in daemon.show(pull)["findings"]] == ["stats.py"]
    assert "success" not in gate(pull)


def test_shadow_writes_nothing(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)

    daemon.poll(TERCET_MODE="shadow")

    assert (daemon.show(pull)["verdict"], said(pull), gate(pull)) == ("REQUEST_CHANGES", [], [])
