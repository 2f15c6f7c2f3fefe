"""A status is a job in a pipeline. Tercet's must hold the merge, and never pass for the project's own CI."""

import pytest

from integrations.forge import NoStatus
from review.errors import Outage, Superseded
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, SOUND, gate

CI = {".gitlab-ci.yml": "test:\n  script: pytest\n"}


@pytest.fixture(autouse=True)
def protected(repo):
    repo.protect()


async def show(host, pull, state, description="Words", url=None):
    """Returns the reason, if there is no place for the status."""
    try:
        return await host.discussion(pull.number).set_status(pull.head, state, description, url)
    except NoStatus as reason:
        return str(reason)


@pytest.mark.parametrize("old_server", [False, True])
@pytest.mark.parametrize("kind", ["branch", "merge_request", "merged_results"])
async def test_a_merge_needs_both_the_pipeline_and_tercet(gitlab, repo, host, kind, old_server):
    gitlab.external_pipelines_win = old_server
    pull = repo.open_pull(SOUND)
    pipeline = pull.run_pipeline(kind, {"test": "failed"})

    await show(host, pull, "success")
    assert (pull.obstacle, repo.pipelines) == ("ci_must_pass", [pipeline])

    pipeline.run("test", "success")
    assert pull.obstacle is None

    await show(host, pull, "failure")
    assert (pull.obstacle, await host.discussion(1).status(pull.head)) == ("ci_must_pass", ("failure", "Words"))


@pytest.mark.parametrize("kind", ["branch", "merged_results"])
@pytest.mark.parametrize("files", [SOUND, dict.fromkeys(CI)], ids=["late", "deleted"])
async def test_a_success_does_not_stand_in_for_a_pipeline_that_has_not_come(repo, host, kind, files):
    repo.push(CI)
    pull = repo.open_pull(BUGGY)
    earlier = pull.run_pipeline(kind, {"test": "success"})
    pull.push(files)

    await show(host, pull, "success")

    assert (pull.obstacle, repo.pipelines, earlier.postings) == ("ci_must_pass", [earlier], [])


async def test_a_ci_file_that_is_switched_off_is_not_waited_for(repo, host):
    repo.push(CI)
    repo.jobs_enabled = False
    pull = repo.open_pull(SOUND)

    await show(host, pull, "success")

    assert pull.obstacle is None


async def test_a_success_waits_for_a_ci_system_that_has_reported_on_the_target(repo, host):
    repo.add_pipeline(repo.branches["main"], "main", "external").run("jenkins", "success")
    pull = repo.open_pull(SOUND)

    await show(host, pull, "success")
    assert pull.obstacle == "ci_must_pass"

    pull.report("jenkins", "success")
    await show(host, pull, "success")
    assert (gate(pull), pull.obstacle) == (["success"], None)


async def test_a_job_with_tercet_s_name_is_not_the_gate_and_does_not_keep_it_out(repo, host):
    pull = repo.open_pull(BUGGY)
    pull.run_pipeline("merged_results", {"tercet": "success", "tercet 2": "success", "lint": "failed"})
    assert await host.discussion(1).status(pull.head) is None

    for state in ("pending", "failure"):
        await show(host, pull, state)
    assert await host.failing_checks(await host.change(1)) == {"lint"}
    pull.pipeline.run("lint", "success")

    assert ({status.context for status in pull.statuses}, pull.obstacle) == ({"tercet 3"}, "ci_must_pass")


async def test_a_failure_reaches_a_merge_train(repo, host):
    repo.push(CI)
    pull = repo.open_pull(BUGGY)
    train = pull.run_pipeline("merged_results", {"test": "running"})
    train.ref = train.ref.removesuffix("merge") + "train"

    await show(host, pull, "failure")
    train.run("test", "success")

    assert train.state == "failed"


@pytest.mark.parametrize("kind", ["branch", "merge_request"])
async def test_a_pipeline_is_not_left_running_by_a_review_that_a_push_ends(repo, host, kind):
    pull = repo.open_pull(SOUND)
    for files in (BUGGY, CI):
        pull.push(files)
        pull.run_pipeline(kind, {"test": "success"})
        await show(host, pull, "pending")

    assert [pipeline.state in ("pending", "running") for pipeline in repo.pipelines] == [False, True]


@pytest.mark.parametrize("state", ["failed", "skipped"])
async def test_a_success_does_not_turn_an_invalid_or_skipped_pipeline_green(repo, host, state):
    pull = repo.open_pull(SOUND)
    pull.run_pipeline(when_empty=state)

    for step in ("pending", "success"):
        await show(host, pull, step)

    assert (pull.obstacle, pull.pipeline.state) == ("ci_must_pass", state)


async def test_each_new_description_of_a_pending_status_shows_and_none_opens_the_gate(gitlab, repo, host):
    pull = repo.open_pull(SOUND)

    for words in ["Reviewing", "Reviewing", "Needs a person", "Deciding again", "Paused", "x " * 200]:
        await show(host, pull, "pending", words, "https://tercet.example/" + "a" * 250)
        assert (pull.statuses[-1].description[:50], pull.obstacle) == (words[:50], "ci_still_running")

    assert (len(pull.statuses), {request.status for request in gitlab.writes}) == (5, {201})


async def test_an_error_is_a_failure_that_is_not_written_twice(repo, host):
    pull = repo.open_pull(SOUND)

    for _ in range(2):
        await show(host, pull, "error")

    assert gate(pull) == ["failure"]


async def test_a_status_for_an_earlier_head_is_refused(repo, host):
    pull = repo.open_pull(SOUND)
    first = pull.head
    pull.push(BUGGY)

    with pytest.raises(Superseded):
        await host.discussion(pull.number).set_status(first, "failure", "Words")


async def test_a_status_that_is_locked_or_on_a_protected_branch_says_so(gitlab, repo, host):
    pull = repo.open_pull(SOUND, branch="develop")
    gitlab.fail("POST", "/statuses/", 409)
    with pytest.raises(Outage, match="Try again"):
        await show(host, pull, "pending")

    repo.protected.add("develop")
    assert "source branch is protected" in await show(host, pull, "pending")
    assert ["cannot hold this merge" in comment.body for comment in pull.comments] == [True]


def test_a_draft_or_an_old_change_with_a_green_pipeline_cannot_merge_unread(daemon, repo):
    old, draft = repo.open_pull(BUGGY), repo.open_pull(SOUND, draft=True)
    for pull in (old, draft):
        pull.run_pipeline("merge_request", {"test": "success"})

    daemon.poll(TERCET_MODE="gate", TERCET_BACKLOG=0)
    draft.ready()

    assert [pull.merge() for pull in (old, draft)] == ["ci_still_running"] * 2


def test_a_new_pipeline_and_a_second_branch_at_the_commit_get_the_verdict_too(daemon, repo, model):
    daemon.env["TERCET_MODE"] = "gate"
    model.on("quality", report(BUG))
    repo.push(CI)
    pull, twin = repo.open_pull(BUGGY), repo.open_pull(SOUND)
    twin.force_push(pull.head)
    daemon.poll()
    assert repo.pipelines == []

    for _ in range(2):
        for one in (pull, twin):
            one.run_pipeline("merge_request", {"test": "success"})
        daemon.poll()
        assert [(gate(one), one.obstacle) for one in (pull, twin)] == [(["failure"], "ci_must_pass")] * 2


def test_a_fork_is_reviewed_and_people_are_told_once_until_its_pipeline_runs_here(daemon, repo, model):
    daemon.env["TERCET_MODE"] = "gate"
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY, fork=True, branch="main")
    pull.run_pipeline("merge_request", {"test": "success"})

    daemon.poll()

    assert sum("cannot hold this merge" in comment.body for comment in pull.comments) == 1
    assert (len(pull.inline), repo.pipelines) == (1, []), "nothing may land on this project's own main"

    pull.run_pipeline("merge_request", {"test": "success"}, in_target=True)
    daemon.poll()

    assert (gate(pull), pull.obstacle) == (["failure"], "ci_must_pass")
    assert [comment.body for comment in pull.comments if "cannot hold" in comment.body] == []


async def test_people_are_told_of_a_hidden_fork_before_its_pipeline_comes(repo, host):
    repo.push(CI)
    pull = repo.open_pull(BUGGY, fork=True)

    assert "in a fork" in await show(host, pull, "pending")
    assert ["cannot hold this merge" in comment.body for comment in pull.comments] == [True]


def test_a_status_that_is_refused_holds_back_no_other_status_or_approval(daemon, repo):
    repo.protected.add("develop")
    pull, protected = repo.open_pull(SOUND), repo.open_pull(BUGGY, branch="develop")
    protected.force_push(pull.head)
    for one in (pull, protected):
        one.run_pipeline("branch", {"test": "success"})

    result = daemon.poll(TERCET_MODE="gate", TERCET_SEND_APPROVALS=True)

    assert (gate(pull)[-1], gate(protected), "poll failed" in result.err) == ("success", [], False)
    assert [[*one.approvals] for one in (pull, protected)] == [[repo.bot]] * 2


def test_a_draft_with_a_pipeline_of_its_own_does_not_share_another_s_pass(daemon, repo):
    repo.push(BUGGY, "base")
    pull = repo.open_pull(SOUND, target="base")
    draft = pull.twin("main")
    draft.edit(title="Draft: All of it")
    for one in (pull, draft):
        one.run_pipeline("merge_request", {"test": "success"})

    daemon.poll(TERCET_MODE="gate")

    assert (gate(pull)[-1], {*gate(draft)}) == ("success", {"pending"})


def test_a_single_run_that_fails_leaves_the_gate_shut_and_one_with_no_pipeline_says_so(daemon, repo):
    repo.push(CI)
    pull = repo.open_pull(SOUND)
    review = "review", pull.url, "--post", "--mode", "gate"
    assert "waits for a pipeline" in " ".join(daemon(*review).out.split())

    pull.push(BUGGY)
    pull.run_pipeline("branch", {"test": "success"})

    assert (daemon(*review, ANTHROPIC_API_KEY="wrong").code, pull.obstacle) == (2, "ci_still_running")
