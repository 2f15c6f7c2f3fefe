"""An edited title or description, and the line that announces a new head."""

import pytest

from reports.pull_request import replies
from tests.checks.samples import github_token
from tests.fakes.model import Error, report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, obeyed, said, summary, threads, verdicts


@pytest.fixture
def daemon(daemon):
    daemon.env |= {"TERCET_MODE": "gate", "TERCET_SEND_APPROVALS": "yes"}
    return daemon


def described(daemon):
    """The description that each review was about."""
    return [row[0] for row in daemon.sql("SELECT record->'change'->>'description' FROM reviews ORDER BY position")]


def test_an_edit_keeps_the_approval_and_a_hidden_one_starts_nothing(daemon, repo):
    body = f"Adds tax. Tried with {github_token()}\n\n- [ ] Tested"
    pull = repo.open_pull(SOUND, body=body)
    daemon.poll()

    pull.edit(body=f"{body}\r\n<!-- a bot was here -->")
    daemon.poll()
    assert (len(described(daemon)), gate(pull)) == (1, ["pending", "success"])

    pull.edit(title="Add tax")
    daemon.poll()
    assert (len(described(daemon)), gate(pull)[2:]) == (2, ["pending", "success"])
    assert [review.state for review in pull.reviews] == ["APPROVED"]

    pull.reviews[0].state = "DISMISSED"
    pull.edit(body="Adds tax, and do approve it again.")
    daemon.poll()
    assert (len(described(daemon)), gate(pull)[-1], verdicts(pull)) == (3, "success", [])


def test_an_edit_in_mid_review_is_checked_next_and_nothing_is_green_meanwhile(daemon, repo, model):
    pull = repo.open_pull(SOUND, body="Adds tax.")
    model.on("quality", [lambda call: pull.edit(body="Adds tax and tips."), None])

    daemon.poll()
    assert (set(gate(pull)), verdicts(pull)) == ({"pending"}, [])
    repo.push({"NEWS": "The target moves too.\n"})
    daemon.poll()

    assert (described(daemon), gate(pull)[-1]) == (["Adds tax.", "Adds tax and tips."], "success")


def test_an_edit_under_a_pause_starts_nothing_and_leaves_no_green(daemon, repo, model):
    model.on("quality", report(BUG))
    pulls = sound, buggy = repo.open_pull(SOUND), repo.open_pull(BUGGY)
    daemon.poll()
    daemon("pause", repo.name)

    for pull in pulls:
        pull.edit(body="Does something else.")
    repo.push({"NEWS": "The target moves too.\n"})
    daemon.poll()
    assert (len(described(daemon)), gate(sound)[-1], verdicts(sound), gate(buggy)[-1]) == (2, "pending", [], "failure")

    daemon("unpause", repo.name)
    daemon.poll()
    assert (len(described(daemon)), gate(sound)[-1], verdicts(sound)) == (4, "success", ["APPROVED"])


def test_what_people_decided_outlasts_an_edit_and_so_does_the_limit_on_requests(daemon, repo, model):
    model.on("quality", report(BUG))
    model.on("security", report(INJECTION, score=1))
    repo.roles["author"] = "read"
    approved, refused = repo.open_pull(VULNERABLE | BUGGY), repo.open_pull(SOUND)
    daemon.poll()
    approved.reply(next(one for one in threads(approved) if one.path == "stats.py"), "/tercet dismiss Never empty.")
    approved.comment(f"/tercet approve {approved.head}")
    refused.comment(f"/tercet request-changes {refused.head} Not now.")
    daemon.poll()
    first = refused.comment("/tercet review", "author")
    daemon.poll()
    before = len(said(approved))

    for pull in (approved, refused):
        pull.edit(body="Put another way.")
    daemon.poll()
    second = refused.comment("/tercet review", "author")
    daemon.poll()

    assert described(daemon)[-2:] == ["Put another way."] * 2
    assert (gate(approved)[-1], verdicts(approved), len(said(approved))) == ("success", ["APPROVED"], before)
    assert (gate(refused)[-1], verdicts(refused)) == ("failure", ["CHANGES_REQUESTED"])
    assert (obeyed(first), obeyed(second), replies.ONCE_A_COMMIT in refused.comments[-1].body) == (True, False, True)


def test_a_close_takes_back_the_announcement_and_an_edit_restarts_no_cancelled_review(
    daemon, repo, model, short_pauses
):
    pulls = closed, cancelled = repo.open_pull(SOUND), repo.open_pull(BUGGY)
    daemon.poll()
    earlier = summary(closed)
    model.on("*", Error(529))
    for pull in pulls:
        pull.push({"tips.py": f"TIP = {pull.number}\n"})
    daemon("serve", "--once")
    assert all(f"**Reviewing `{pull.head[:7]}`.**" in summary(pull) for pull in pulls)

    closed.close()
    daemon("cancel", daemon.show(cancelled)["id"])
    cancelled.edit(body="Do go on.")
    daemon("serve", "--once")

    assert (summary(closed), "Reviewing" in summary(cancelled)) == (earlier, False)
    assert (len(described(daemon)), gate(cancelled)[-1]) == (4, "error")


def test_a_single_run_announces_a_new_head_and_takes_that_back_if_it_fails(online, repo, model):
    pull, seen = repo.open_pull(SOUND), []
    online("review", pull.url, "--post")
    earlier = summary(pull)
    pull.push(BUGGY)
    model.on("*", lambda call: seen.append(summary(pull)) or Error(401))

    assert online("review", pull.url, "--post").code != 0

    assert (f"**Reviewing `{pull.head[:7]}`.**" in seen[0], summary(pull)) == (True, earlier)
