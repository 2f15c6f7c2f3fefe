"""Proofs in a daemon: across pushes, a kill, forks, and beside other reviews."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.fakes.model import report, rule
from tests.stories import BUG, BUGGY, EMPTY_CART_TEST, GUARDED, REPAIR, SOUND, summary, threads
from tests.tester import eventually

SLEEP = ["sleep", "99"]


@pytest.fixture(autouse=True)
def proving(daemon, repo, model, venv):
    daemon.env["TERCET_PROOF_ENVS"] = f"{repo.name.upper()}={venv}"
    model.on("quality", report(BUG))
    model.on("prover", {"test": EMPTY_CART_TEST})
    model.on("fixer", {"replacement": REPAIR})


def calls(model, role):
    return sum(call.role == role for call in model.calls)


def test_a_finding_is_not_fixed_while_its_test_fails_and_returns_when_it_fails_again(daemon, repo, model):
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    [first] = daemon.show(pull)["findings"]
    model.on("quality", report())
    model.on("verifier", rule("refuted", "The push guards it.", "total = sum(prices)"))
    model.on("fixer", {"replacement": None})
    reworded = "def average(prices):\n    total = sum(prices)\n    return total / len(prices)\n"
    elsewhere = {"stats.py": "from means import average\n", "means.py": reworded}

    pull.push(SOUND)
    daemon.poll(TERCET_PROOF_ENVS="")
    assert daemon.show(pull)["findings"][0]["proof"]["why"] == "The test was not run on this commit."

    for push in ({"stats.py": reworded}, elsewhere):
        pull.push(push)
        daemon.poll()
        review = daemon.show(pull)
        assert [(found["id"], found["proof"]["head"]) for found in review["findings"]] == [(first["id"], "failed")]
        assert review["verdict"] == "REQUEST_CHANGES"
    assert "The test fails on this change." in threads(pull)[0].body

    pull.push({"means.py": GUARDED})
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "APPROVE"

    pull.push({"means.py": reworded})
    daemon.poll()
    review = daemon.show(pull)
    assert (review["verdict"], review["findings"][0]["proof"]["state"]) == ("REQUEST_CHANGES", "reproduced")
    assert calls(model, "prover") == 1


def test_a_change_from_a_fork_is_run_only_if_the_operator_says_so(daemon, repo, model):
    pull = repo.open_pull(BUGGY, fork=True)
    daemon.poll()
    assert summary(pull).count("Changes from forks are not run") == 1
    assert calls(model, "prover") == 0

    pull.push(SOUND)
    daemon.poll(TERCET_PROVE_FORKS="true")
    assert daemon.show(pull)["findings"][0]["proof"]["head"] == "failed"


def test_a_slow_test_holds_up_no_other_review_and_a_killed_daemon_does_not_pay_for_it_again(daemon, repo, model):
    def sleepers():
        ours = psutil.Process().children(recursive=True)
        return [each for each in psutil.process_iter(["cmdline"]) if each in ours and each.info["cmdline"] == SLEEP]

    model.on("prover", [{"test": "import os\nos.system('sleep 99')\n"}, {"test": EMPTY_CART_TEST}])
    slow = repo.open_pull(BUGGY)
    process = daemon.start("serve", TERCET_CONCURRENCY=1)
    [sleeper] = eventually(sleepers)

    other = repo.open_pull(SOUND)
    eventually(lambda: any("Tercet: Approved" in comment.body for comment in other.comments))
    assert sleeper.is_running()
    process.kill()
    eventually(lambda: not sleeper.is_running(), seconds=20)

    daemon.sql("DELETE FROM procrastinate_workers")
    with ThreadPoolExecutor() as elsewhere:
        elsewhere.submit(lambda: eventually(sleepers)[0].kill())
        daemon.poll()
    assert daemon.show(slow)["findings"][0]["proof"]["state"] == "reproduced"
    assert calls(model, "prover") == 2
