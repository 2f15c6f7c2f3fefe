import re

from reports.pull_request import replies
from tests.fakes.model import report
from tests.service.commands.test_commands import refused
from tests.stories import INJECTION, VULNERABLE, obeyed, summary

PAGES = {f"page_{number}.py": f"WORDS_{number} = '{'some words ' * 9}'\n" * 50 for number in range(3)}
"""Each is a batch of its own."""


def states(review):
    return [file["state"] for file in review["files"]]


def readings(model):
    return [(call.role, *re.findall(r"WORDS_\d", call.shared)[:1]) for call in model.calls if call.shared]


def test_continue_reads_only_the_rest_and_approves_nothing(daemon, repo, model):
    daemon.env |= {"TERCET_CONTEXT_TOKENS": 8_000, "TERCET_REVIEW_BUDGET_USD": 0.12}
    model.thinking_tokens = 1_700
    pull = repo.open_pull(PAGES)
    daemon.poll()
    [question] = daemon.show(pull)["questions"]
    assert f"would cost about ${question['cost_usd']:.2f}" in question["text"]
    assert states(daemon.show(pull)).count("unreviewed") == 2
    first = model.cost()

    own, stale = pull.comment("/tercet continue", "author"), pull.comment("/tercet continue 0123abc")
    go_on = pull.comment("/tercet Continue please")
    daemon.poll(TERCET_PULL_REQUEST_BUDGET_USD=first)

    assert (refused(own, replies.OWN_ESCALATION), refused(stale, "is not the head"), obeyed(go_on)) == (True,) * 3
    assert (daemon.show(pull)["verdict"], model.cost()) == ("NEEDS_HUMAN", first)
    assert "operator raises TERCET_PULL_REQUEST_BUDGET_USD" in summary(pull).replace("\\", "")

    assert daemon("resume", "acme/shop#1", "continue").code == 0
    daemon.poll()

    review = daemon.show(pull)
    assert (review["verdict"], states(review)) == ("APPROVE", ["reviewed"] * 3)
    assert "approved" not in review["reason"]
    assert len(set(readings(model))) == len(readings(model)) == 9
    assert model.cost() > 0.12
    assert daemon.sql("SELECT count(*) FROM lessons") == [(0,)]


def test_a_revision_that_cannot_be_paid_for_leaves_what_was_read_and_ruled(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    before = daemon.show(pull)
    assert "nothing to continue" in daemon("resume", before["id"], "continue").err

    daemon("resume", before["id"], "revise", "--note", "Look again.")
    daemon.poll(TERCET_PULL_REQUEST_BUDGET_USD=model.cost())

    after = daemon.show(pull)
    kept = ("verdict", "files", "scores", "findings", "questions")
    assert [after[name] for name in kept] == [before[name] for name in kept]
    assert "Round 2 left 1 file as read before" in summary(pull)
