import pytest

from tests.fakes.model import report
from tests.stories import BUG, BUGGY, SOUND


def test_shadow_reviews_and_writes_nothing(daemon, repo, model, github):
    repo.push({".tercet.yml": "sensitive: [tax.py]\napprovers: [maintainer]\n"})
    pull = repo.open_pull(SOUND)

    daemon.poll(TERCET_MODE="shadow", TERCET_SEND_APPROVALS="yes")

    assert (daemon.show(pull)["verdict"], github.writes) == ("NEEDS_HUMAN", [])


def test_a_finished_review_outlasts_a_502_and_a_pause(daemon, repo, model, github):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    github.fail("POST", "/reviews$", 502, stored=True)
    github.fail("POST", "/issues/1/comments$", 403, headers={"Retry-After": "60"})
    daemon.poll()
    calls = len(model.calls)

    daemon.wake()
    daemon.poll()
    assert github.requests[-1].status == 403
    daemon.wake()
    daemon.poll()

    assert (daemon.show(pull)["status"], len(model.calls)) == ("done", calls)
    assert ([each.state for each in pull.reviews], len(pull.inline), len(pull.comments)) == (["COMMENTED"], 1, 1)
    assert pull.statuses == []


def test_the_gate_clears_its_block_when_everything_is_fixed(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY | SOUND)
    daemon.poll(TERCET_MODE="gate")
    [block] = pull.reviews
    assert (block.state, [each.state for each in pull.statuses]) == ("CHANGES_REQUESTED", ["pending", "failure"])

    pull.push({"stats.py": None})
    daemon.poll(TERCET_MODE="gate")

    assert (block.state, [each.state for each in pull.statuses]) == ("DISMISSED", ["pending", "success"])
    assert pull.inline[0].resolved
    assert "1 fixed, 0 still open, 0 new" in pull.comments[0].body


def test_on_the_tokens_own_pull_request_it_comments(daemon, repo, model, github):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY, author=github.login)

    daemon.poll(TERCET_MODE="gate")

    assert ([each.state for each in pull.reviews], pull.statuses[-1].state) == (["COMMENTED"], "failure")
    assert [each for each in github.writes if each.status >= 400] == []


@pytest.mark.parametrize("setting", [{"TERCET_MODE": "gate"}, {"TERCET_SEND_APPROVALS": "true"}])
def test_nothing_vouches_for_a_change_without_a_model(tercet, setting):
    static = tercet("serve", "--once", "--model", "none", **setting)
    keyless = tercet("review", "acme/shop#1", "--post", ANTHROPIC_API_KEY="", GITHUB_TOKEN="unused", **setting)

    for refused in (static, keyless):
        assert refused.code == 2
        assert next(iter(setting)) in refused.err
        assert "needs a model" in refused.err
