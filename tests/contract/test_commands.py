"""What people can tell Tercet, and who may."""

import pytest

from reports.pull_request import replies
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, obeyed, said, summary, threads


@pytest.fixture(autouse=True)
def gating(daemon, model):
    daemon.env["TERCET_MODE"] = "gate"
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))


def test_a_pause_asks_the_approvers_and_ends_with_their_answer(daemon, repo):
    repo.push({".tercet.yml": "approvers: [lead]\n"})
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    assert (gate(pull)[-1], pull.labels, pull.requested_reviewers) == ("pending", ["tercet:needs-human"], ["lead"])
    assert f"/tercet approve {pull.head[:7]}" in summary(pull)

    answer = pull.comment(f"Only staff can search.\r\n/Tercet approve {pull.head[:7]}", "lead")
    daemon.poll()

    assert (obeyed(answer), gate(pull)[-1], pull.labels) == (True, "success", [])


def test_neither_the_author_nor_a_reader_can_answer_and_each_is_told_once(daemon, repo):
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    answers = [pull.comment(f"/tercet approve {pull.head}", login) for login in ("author", "stranger")]

    daemon.poll()
    daemon.poll()

    assert ([obeyed(answer) for answer in answers], gate(pull)[-1]) == ([False, False], "pending")
    assert ["".join(said(pull)).count(why) for why in (replies.OWN_ESCALATION, replies.STRANGER)] == [1, 1]


def test_an_answer_about_an_older_commit_passes_nothing(daemon, repo):
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    stale = pull.comment(f"/tercet approve {pull.head}", "lead")
    pull.push(SOUND)

    daemon.poll()

    assert (obeyed(stale), gate(pull)[-1]) == (False, "pending")


def test_a_reply_in_a_thread_explains_or_dismisses_its_finding(daemon, repo):
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    [thread] = threads(pull)

    pull.reply(thread, "/tercet explain", "author")
    daemon.poll()
    assert len([body for body in said(pull) if "@author" in body and "Confirmed" in body]) == 1

    dismissal = pull.reply(thread, "/tercet dismiss Carts are never empty", "lead")
    daemon.poll()
    assert (obeyed(dismissal), gate(pull)[-1]) == (True, "success")
    assert [lesson["author"] for lesson in daemon("memory", "list", "--json").json if "author" in lesson] == ["lead"]


def test_a_paused_pull_request_is_not_reviewed_until_it_is_unpaused(daemon, repo, model):
    pull = repo.open_pull(SOUND)
    daemon.poll()
    pull.comment("/tercet pause", "lead")
    daemon.poll()
    calls = len(model.calls)

    pull.push(BUGGY)
    daemon.poll()
    assert (len(model.calls), "success" in gate(pull)) == (calls, False)

    pull.comment("/tercet unpause", "lead")
    daemon.poll()
    daemon.poll()
    assert gate(pull)[-1] == "failure"


def test_the_console_links_to_a_pause_and_takes_a_leads_answer_but_not_the_authors(daemon, repo, console):
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    review = f"/reviews/{daemon.show(pull)['id']}"
    author, lead = (console.signed_in(console.token(login)) for login in ("author", "lead"))

    assert pull.url in lead.get(review).text
    assert author.submit(f"{review}/answer", answer="approve", pause=0).status_code == 403
    assert lead.submit(f"{review}/answer", answer="approve", pause=0).status_code == 200
    daemon.poll()

    assert gate(pull)[-1] == "success"
