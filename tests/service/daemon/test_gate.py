"""The gate's upkeep, and merge queues."""

from functools import partial

from integrations.postgres import queue
from service.daemon.gatekeeper import LABEL
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, obeyed, summary, verdicts


def queued(repo, pull):
    return [status.state for status in repo.statuses.get(pull.queue_commit, [])][-1:]


def test_a_queues_commit_has_the_worst_verdict_of_the_changes_in_it(daemon, repo, model):
    model.on("quality", report(BUG))
    sound, buggy, behind = (repo.open_pull(files) for files in (SOUND, BUGGY, {"NOTES.md": "Soon.\n"}))
    daemon.poll(TERCET_MODE="gate")
    model.calls.clear()

    for pull in (sound, buggy, behind):
        pull.enqueue()
    daemon.poll(TERCET_MODE="gate")
    assert [queued(repo, pull) for pull in (sound, buggy, behind)] == [["success"], ["failure"], ["failure"]]

    buggy.dequeue()
    daemon.poll(TERCET_MODE="gate")
    assert (queued(repo, behind), model.calls) == (["success"], [])


def test_a_queues_commit_waits_for_a_person_and_follows_their_answer(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    pull.enqueue()
    daemon.poll(TERCET_MODE="gate")
    assert queued(repo, pull) == ["pending"]

    pull.comment(f"/tercet approve {pull.head}")
    daemon.poll(TERCET_MODE="gate")

    assert queued(repo, pull) == ["success"]


def test_an_override_is_heard_though_threads_cannot_be_read_and_reaches_the_queues_commit(daemon, github, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll(TERCET_MODE="gate")
    github.fail("POST", "/graphql", 502)

    pull.comment(f"/tercet override {pull.head} It cannot wait")
    assert "threads were not read" in daemon.poll(TERCET_MODE="gate").err
    assert gate(pull)[-1] == "success"

    pull.enqueue()
    daemon.poll(TERCET_MODE="gate")

    assert queued(repo, pull) == ["success"]


def test_a_reopened_finding_closes_the_gate_before_any_worker_is_free(daemon, repo, model, monkeypatch):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll(TERCET_MODE="gate")
    pull.reply(pull.inline[0], "/tercet waive Later")
    daemon.poll(TERCET_MODE="gate")
    monkeypatch.setattr("integrations.postgres.queue.enqueue", partial(queue.enqueue, delay=3_600))

    pull.reply(pull.inline[0], "/tercet reopen")
    daemon.poll(TERCET_MODE="gate")

    assert gate(pull)[-2:] == ["success", "pending"]


def test_a_status_that_could_not_be_written_is_written_at_the_next_poll(daemon, github, repo):
    pull = repo.open_pull(SOUND)
    daemon.poll(TERCET_MODE="gate")
    repo.push({"NEWS": "Old.\n"}, "release")
    pull.comment("/tercet pause")
    daemon.poll(TERCET_MODE="gate")
    pull.retarget("release")
    github.fail("POST", "/statuses/", 422)
    daemon("serve", "--once", TERCET_MODE="gate")
    assert gate(pull)[-1] == "success"

    daemon.poll(TERCET_MODE="gate")

    assert gate(pull)[-1] == "pending"


def test_a_label_that_is_taken_off_returns_while_the_question_is_open(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()

    pull.edit(labels=[])
    daemon.poll()

    assert pull.labels == [LABEL]


def test_an_approval_that_a_person_dismissed_is_not_given_again(daemon, repo):
    pull = repo.open_pull(SOUND)
    daemon.poll(TERCET_SEND_APPROVALS="yes")
    pull.reviews[0].state = "DISMISSED"

    daemon.poll(TERCET_SEND_APPROVALS="yes", TERCET_MODE="gate")

    assert [review.state for review in pull.reviews] == ["DISMISSED"]


def test_a_draft_on_the_same_commit_holds_nothing_back(daemon, repo):
    repo.push({"NEWS": "Old.\n"}, "release")
    pull = repo.open_pull(SOUND)
    pull.twin("release").edit(draft=True)

    daemon.poll(TERCET_MODE="gate")

    assert gate(pull)[-1] == "success"


def test_a_cancelled_review_keeps_to_the_teams_limit_on_comments(daemon, repo, model):
    repo.push({".tercet.yml": "max_comments: 0\n"})
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll(TERCET_MODE="gate")

    assert daemon("cancel", daemon.show(pull)["id"]).code == 0
    daemon.poll(TERCET_MODE="gate")

    assert (gate(pull)[-1], pull.inline, pull.labels) == ("error", [], [])


def test_after_the_database_is_lost_a_reworded_finding_keeps_its_thread(daemon, repo, model, empty_database_url):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    model.on("quality", report(BUG | {"title": "Checkout crashes with no prices"}))
    daemon.env["TERCET_DATABASE_URL"] = empty_database_url

    daemon.poll()

    [finding] = daemon.show(pull)["findings"]
    assert (finding["title"], len(pull.inline)) == ("Checkout crashes with no prices", 1)
    assert finding["id"] in pull.inline[0].body


def test_a_token_that_may_not_set_statuses_still_comments_and_obeys(daemon, github, repo):
    pull = repo.open_pull(SOUND)
    asked = pull.comment("/tercet help")
    token = github.issue_token(github.login, lacks=["statuses=write"])

    result = daemon("serve", "--once", TERCET_MODE="gate", GITHUB_TOKEN=token)

    assert "statuses: write" in result.out + result.err
    assert (gate(pull), obeyed(asked), "Approved" in summary(pull)) == ([], True, True)


def test_a_block_that_the_tokens_owner_wrote_is_not_lifted_by_an_approval(daemon, github, repo):
    pull = repo.open_pull(SOUND)
    pull.add_review("Not before the release.", "CHANGES_REQUESTED", author=github.login)

    daemon.poll(TERCET_SEND_APPROVALS="yes")

    assert verdicts(pull) == ["CHANGES_REQUESTED"]
