"""A single run as the check on a commit: one that pull requests share, or one that a merge queue has built."""

import pytest

from tests.fakes.github.state import Status
from tests.fakes.model import Error, report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, said


@pytest.fixture
def run(online, model):
    model.on("quality", report(BUG))
    model.on("security", report(INJECTION, score=1))
    online.env["TERCET_MODE"] = "gate"
    return lambda pull, *options, **env: online("review", f"acme/shop#{pull.number}", "--post", *options, **env)


@pytest.fixture
def queued(online, repo):
    """Queues a pull request and runs on its commit. Returns the exit code and the commit's statuses."""

    def check(pull):
        commit = pull.enqueue()
        code = online("review", "acme/shop", "--merge-queue", commit, "--post").code
        return code, [status.state for status in repo.statuses.get(commit, [])]

    return check


@pytest.fixture
def twins(repo):
    """One commit with a bug, proposed to main, and to a branch that has the bug already."""
    blocked = repo.open_pull(BUGGY)
    repo.force_push(blocked.head, "has-the-bug")
    blocked.push(SOUND)
    return blocked, blocked.twin("has-the-bug")


def set_by_hand(pull, state):
    made = {"id": pull.github.next_id(), "created_at": pull.github.timestamp()}
    status = Status(**made, author="maintainer", state=state, context="tercet", description="I have read it")
    pull.repo.statuses.setdefault(pull.head, []).append(status)


@pytest.mark.parametrize("was_reviewed", [True, False])
def test_a_harmless_twin_does_not_turn_a_shared_head_green(run, twins, was_reviewed):
    blocked, harmless = twins
    if was_reviewed:
        run(blocked)
    before = said(blocked)

    result = run(harmless)

    assert (set(gate(blocked)), said(blocked)) == ({"failure"}, before)
    assert (result.code, "#1 has the same commit" in " ".join(result.out.split())) == (1, True)
    blocked.close()
    assert (run(harmless).code, gate(harmless)[-1]) == (0, "success")


def test_a_twins_green_is_taken_back_before_a_review_that_may_fail(run, twins, model):
    blocked, harmless = twins
    blocked.edit(draft=True)
    run(harmless)
    assert gate(blocked) == ["success"]
    blocked.ready()
    model.on("quality", Error(401))

    assert (run(blocked).code > 1, gate(blocked)[-1]) == (True, "pending")


def test_a_job_that_gates_fails_for_a_twin_and_one_that_does_not_pays_for_none(run, twins, model, tmp_path):
    _, harmless = twins
    assert run(harmless, "--reports", tmp_path, "--fail-on", "never", TERCET_MODE="").code == 0
    assert not [call for call in model.calls if "len(prices)" in call.text]

    assert run(harmless, "--reports", tmp_path, TERCET_MODE="").code == 1


def test_a_second_run_on_a_green_head_writes_nothing(run, repo, github):
    pull = repo.open_pull(SOUND)
    run(pull)

    assert (run(pull).code, gate(pull)) == (0, ["success"])


def test_a_verdict_is_not_reused_for_another_target_or_from_another_account(run, queued, repo, twins, model):
    blocked, harmless = twins
    blocked.close()
    run(harmless)
    calls = len(model.calls)
    assert (run(harmless, "--reuse").code, len(model.calls)) == (0, calls)

    harmless.retarget("main")
    assert queued(harmless) == (1, ["failure"])
    assert (run(harmless, "--reuse").code, gate(harmless)[-2:]) == (1, ["pending", "failure"])

    [summary] = harmless.comments
    summary.author, summary.body = "author", summary.body.replace("REQUEST_CHANGES failure", "APPROVE success")
    assert run(harmless, "--reuse").code == 1


def test_a_queue_passes_what_was_passed_though_a_second_reading_would_not(run, queued, repo, model):
    pull = repo.open_pull(BUGGY)
    model.on("quality", report())
    run(pull)
    model.on("quality", report(BUG))
    calls = len(model.calls)

    assert (queued(pull), len(model.calls)) == ((0, ["success"]), calls)


def test_a_queue_holds_a_commit_for_a_pull_request_ahead_until_a_person_signs_that_off(run, queued, repo):
    ahead, behind = repo.open_pull(VULNERABLE), repo.open_pull(SOUND)
    assert (run(ahead).code, run(behind).code) == (3, 0)
    ahead.enqueue()
    assert queued(behind) == (3, ["failure"])

    set_by_hand(ahead, "success")
    behind.dequeue()
    assert (queued(behind)[0], repo.statuses[behind.queue_commit][-1].state) == (0, "success")


def test_a_queue_obeys_a_veto_but_no_job_that_is_named_like_the_gate(run, queued, repo):
    vetoed, forged = repo.open_pull(SOUND), repo.open_pull(BUGGY, fork=True)
    run(vetoed)
    set_by_hand(vetoed, "failure")
    job = {"id": 1, "name": "tercet", "app": {"slug": "github-actions"}, "conclusion": "success"}
    repo.check_runs.append(job | {"head_sha": forged.head})

    assert queued(vetoed) == (1, ["failure"])
    vetoed.dequeue()
    assert (queued(forged), said(forged)) == ((1, ["failure"]), [])


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["acme/shop", "--merge-queue", "a" * 40], 4, "No merge queue of acme/shop holds the commit"),
        (["acme/shop", "--merge-queue", ""], 2, "the whole id"),
        (["--merge-queue", "a" * 40], 2, "needs a repository on GitHub"),
        (["acme/shop#1", "--reuse", "--format", "json"], 2, "Leave out --format"),
        (["--reuse"], 2, "needs a pull request"),
    ],
)
def test_a_wrong_commit_or_flag_passes_nothing(online, pull, monkeypatch, arguments, code, words):
    monkeypatch.setattr("service.oneshot.commit_check.QUEUE_PAUSES", (0,))

    result = online("review", *arguments)

    assert (result.code, words in result.err) == (code, True), result.err
