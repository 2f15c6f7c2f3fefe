"""Who may pass what, and how it is undone."""

import pytest

from reports.pull_request import replies
from tests.fakes.model import Error, report
from tests.stories import (
    BUG,
    BUGGY,
    FIXED,
    INJECTION,
    SOUND,
    VULNERABLE,
    gate,
    obeyed,
    summary,
    threads,
    told,
    verdicts,
)


@pytest.fixture(autouse=True)
def gating(daemon, model):
    daemon.env["TERCET_MODE"] = "gate"
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))


def lessons(daemon):
    return [item for item in daemon("memory", "list", "--json").json if "author" in item]


def test_an_approver_passes_a_hotfix_while_the_model_is_down(daemon, repo):
    repo.push({".tercet.yml": "approvers: [lead, author]\nauthor_may_approve: true\n"})
    daemon.poll()
    daemon.sql("INSERT INTO holds VALUES ('model', now() + '1 day', 1, 'Overloaded.', true, false)")
    pull = repo.open_pull(BUGGY)
    command = f"/tercet override {pull.head[:7]}"
    pull.comment(f"{command} Mine is fine", "author")
    pull.comment(f"{command} Trust me", "maintainer")
    pull.comment(command, "lead")
    pull.comment("/tercet override 0123abc Checkout is down", "lead")
    daemon.poll()

    assert (gate(pull)[-1], command in pull.statuses[-1].description) == ("pending", True)
    assert replies.OWN_OVERRIDE in told(pull, "author")[0]
    assert replies.APPROVERS_OVERRIDE in told(pull, "maintainer")[0]
    assert ["needs a reason" in (said := told(pull, "lead"))[0], command in said[1]] == [True, True]

    override = pull.comment(f"{command} Checkout is down, ask @ops", "lead")
    daemon.poll()

    assert (obeyed(override), gate(pull)[-1]) == (True, "success")
    assert "Checkout is down, ask `@ops`" in summary(pull)

    daemon.sql("DELETE FROM holds")
    daemon.poll()

    assert (gate(pull)[-1], verdicts(pull), len(threads(pull))) == ("success", [], 1)
    assert summary(pull).index("Override: `lead`") < summary(pull).index("Changes requested")
    assert "by lead · Checkout is down" in daemon("show", f"{repo.name}#{pull.number}", "--trace").out

    pull.push(SOUND)
    daemon.poll()

    assert ("success" in gate(pull), "Override: " in summary(pull)) == (False, False)


def test_a_request_for_changes_in_an_outage_ends_an_override_and_outlasts_the_review(daemon, repo):
    daemon.poll()
    daemon.sql("INSERT INTO holds VALUES ('model', now() + '1 day', 1, 'Overloaded.', true, false)")
    pull = repo.open_pull(SOUND)
    pull.review("maintainer", "approve")
    daemon.poll()
    assert "/tercet override" in told(pull, "maintainer")[0]
    pull.comment(f"/tercet override {pull.head} It cannot wait", "maintainer")
    pull.comment(f"/tercet request-changes {pull.head} This must not ship", "lead")
    daemon.poll()
    pull.edit(body="Please.")
    daemon.poll()

    daemon.sql("DELETE FROM holds")
    daemon.poll()
    daemon.poll()

    assert ("success" in gate(pull), gate(pull)[-1], "This must not ship" in summary(pull)) == (False, "failure", True)


def test_an_override_does_not_follow_a_retarget_that_came_before_it_was_heard(daemon, repo):
    repo.force_push(repo.push(SOUND), "release")
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.comment(f"/tercet override {pull.head[:7]} Checkout is down")
    pull.comment(f"/tercet override {pull.head[:7]} into main Checkout is down")
    pull.retarget("release")
    daemon.poll()

    cure = f"/tercet override {pull.head[:7]} into release Checkout is down"
    assert (gate(pull)[-1], [cure in reply for reply in told(pull, "maintainer")]) == ("failure", [True, True])

    pull.comment(f"/tercet override {pull.head[:7]} Checkout is still down")
    daemon.poll()
    assert gate(pull)[-1] == "success"

    pull.retarget("main")
    pull.comment(f"/tercet override {pull.head[:7]} into main It is the same")
    daemon.poll()
    assert (gate(pull)[-1], "Reason: It is the same" in summary(pull)) == ("success", True)


def test_an_override_lifts_a_block_and_a_question_until_someone_ends_it(daemon, repo, model):
    blocked, asking = repo.open_pull(BUGGY), repo.open_pull(VULNERABLE)
    daemon.poll()
    name = f"{repo.name}#{blocked.number}"

    assert "is not the head" in daemon("override", name, asking.head, "--reason", "Release").err
    assert daemon("override", name, blocked.head[:7], "--reason", "Release").code == 0
    asking.comment(f"/tercet override {asking.head} Release", "lead")
    daemon.poll()

    assert [(gate(pull)[-1], verdicts(pull), pull.labels) for pull in (blocked, asking)] == [("success", [], [])] * 2
    assert daemon.show(blocked)["override"]["reason"] == "Release"

    blocked.comment(f"/tercet request-changes {blocked.head} Not this one", "maintainer")
    assert daemon("override", f"{repo.name}#{asking.number}", asking.head, "--end").code == 0
    daemon.poll()

    assert (gate(blocked)[-1], gate(asking)[-1], asking.labels) == ("failure", "pending", ["tercet:needs-human"])
    assert ("Override: " in summary(blocked), "has ended" in summary(asking)) == (False, True)


def test_only_another_persons_dismissal_teaches_and_reopen_undoes_it(daemon, repo):
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    [thread] = threads(pull)

    pull.reply(thread, "/tercet dismiss nah, no time", "author")
    daemon.poll()

    assert (gate(pull)[-1], lessons(daemon)) == ("success", [])

    pull.reply(thread, "/tercet reopen\n/tercet dismiss Carts are never empty", "lead")
    daemon.poll()

    assert [lesson["author"] for lesson in lessons(daemon)] == ["lead"]
    assert "Dismissed by `lead`" in summary(pull)

    pull.resolve(thread, "lead")  # Only to tidy up, so it must not waive what returns.
    pull.push(SOUND)
    daemon.poll()
    pull.comment(f"/tercet reopen {daemon.show(pull)['set_aside'][0]['id']}", "maintainer")
    daemon.poll()
    daemon.poll()

    [now] = threads(pull)
    assert (gate(pull)[-2:], lessons(daemon), now.body) == (["success", "failure"], [], thread.body)
    assert pull.is_resolved(now) == any("is open again" in reply for reply in told(pull, "lead"))


def test_a_lesson_is_forgotten_by_comment(daemon, repo):
    pull = repo.open_pull(FIXED)
    pull.comment("/tercet remember Money is in cents", "lead")
    pull.comment("/tercet forget", "lead")
    daemon.poll()
    [lesson] = lessons(daemon)
    assert lesson["id"] in told(pull, "lead")[1]

    pull.comment(f"/tercet forget {lesson['id'].upper()}", "lead")
    daemon.poll()

    assert lessons(daemon) == []


def test_the_rules_can_keep_decisions_to_approvers_and_from_authors(daemon, repo, model):
    model.on("tests", Error(400, message="No."))
    repo.push({".tercet.yml": "approvers: [lead, author]\nonly_approvers_decide: true\nauthor_may_dismiss: false\n"})
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    [thread] = threads(pull)

    pull.reply(thread, "/tercet waive Later", "author")
    pull.reply(thread, "/tercet dismiss It is fine", "maintainer")
    pull.resolve(thread, "maintainer")
    daemon.poll()

    assert (gate(pull)[-1], len(daemon.show(pull)["findings"])) == ("failure", 1)
    assert replies.OWN_DISMISSAL in told(pull, "author")[0]
    assert [replies.APPROVERS_ONLY in reply for reply in told(pull, "maintainer")] == [True, True]

    pull.reply(thread, "/tercet waive Later", "lead")
    daemon.poll()

    assert [finding["waived"] for finding in daemon.show(pull)["set_aside"]] == [True]
    assert "Who may answer: `lead`, `author`. The author cannot approve." in summary(pull)
