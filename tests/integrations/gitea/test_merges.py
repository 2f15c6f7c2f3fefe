"""Real merges into a branch that requires Tercet's status."""

import re

import pytest

from tests.fakes.model import report
from tests.gitea.people import BOT
from tests.stories import BUG, BUGGY, FIXED, INJECTION, SOUND, VULNERABLE, gate, said, summary, threads, verdicts
from tests.tester import eventually

HELD = "required status checks"


@pytest.fixture(autouse=True)
def protected(daemon, repo, model):
    repo.protect(block_on_rejected_reviews=True)
    daemon.env["TERCET_MODE"] = "gate"
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))


@pytest.mark.parametrize("role", ["write", "admin"])
def test_a_flawed_change_cannot_merge_and_its_fix_can(daemon, repo, role):
    repo.grant(BOT, role)
    pull = repo.open_pull(BUGGY)
    assert HELD in pull.merge()
    daemon.poll()
    assert HELD in pull.merge()
    assert ["Changes requested" in review.body for review in pull.reviews].count(True) == 1

    pull.push(FIXED)
    assert HELD in pull.merge()
    daemon.poll()

    assert pull.merge() is None
    assert "**Fixed in" in threads(pull)[0].body


def test_a_paused_change_merges_after_a_lead_answers(daemon, repo):
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    pull.comment(f"/tercet approve {pull.head[:7]}", "author")
    daemon.poll()
    assert HELD in pull.merge()

    pull.comment(f"/tercet approve {pull.head[:7]}", "lead")
    daemon.poll()

    assert pull.merge() is None


@pytest.mark.parametrize(("verdict", "merges"), [("request-changes", False), ("approve", True)])
def test_a_pause_leaves_an_approvers_own_review_standing(daemon, repo, gitea, verdict, merges):
    rule = {"enable_status_check": False, "enable_push": True, "required_approvals": int(merges)}
    gitea("PATCH", f"{repo.api}/branch_protections/main", **rule)
    repo.push({".tercet.yml": "approvers: [Lead, maintainer]\n"})
    pull = repo.open_pull(VULNERABLE)
    pull.review("lead", verdict, "I have read it.")

    daemon.poll(TERCET_MODE="advise")

    assert (pull.merge() is None, pull.requested_reviewers) == (merges, ["maintainer"])


def test_a_push_after_a_pass_is_held_until_it_is_read(daemon, repo):
    pull = repo.open_pull(SOUND)
    daemon.poll()
    assert gate(pull)[-1] == "success"

    pull.push(BUGGY)

    assert HELD in pull.merge()


@pytest.mark.parametrize("writes", [2, 3, 4, 5])
def test_a_daemon_killed_after_any_write_repeats_nothing(daemon, repo, proxy, model, writes):
    pull = repo.open_pull(BUGGY)

    def kill_before_it_hears(_):
        if sum(bool(re.match("POST /api/", request)) for request in proxy.requests) == writes:
            process.kill()

    proxy.after = kill_before_it_hears
    process = daemon.start()
    assert process.wait(60) == -9
    calls = len(model.calls)

    eventually(lambda: daemon.poll(TERCET_STALL_SECONDS=2) and daemon.show(pull)["status"] == "done")

    assert (len(threads(pull)), len(said(pull)), len(model.calls)) == (1, 4, calls)
    assert (gate(pull), verdicts(pull)) == (["pending", "failure"], ["CHANGES_REQUESTED"])
    assert BUG["title"] in summary(pull)
    assert HELD in pull.merge()


def test_what_a_write_cut_short_left_as_a_draft_is_not_published(daemon, repo, gitea):
    pull = repo.open_pull(BUGGY)
    left = {"path": "stats.py", "new_position": 2, "body": "<!-- tercet:finding id=0a1b2c3d -->\nHalf a review"}
    gitea("POST", f"{pull.api}/reviews", BOT, event="PENDING", body="Half", comments=[left])

    daemon.poll()

    assert [BUG["title"] in comment.body for comment in pull.inline] == [True]
