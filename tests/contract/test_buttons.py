"""What the forge's own buttons do: Approve, Request changes, Resolve, a reaction, Merge and Close."""

import pytest

from reports.pull_request import replies
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, forge_of, gate, obeyed, summary, threads, told

LABEL = "tercet:needs-human"


@pytest.fixture(autouse=True)
def gating(daemon, model):
    daemon.env["TERCET_MODE"] = "gate"
    model.on("security", report(INJECTION, score=1))
    model.on("quality", report(BUG))


def test_only_an_approvers_review_of_this_head_after_the_question_answers_it(daemon, repo):
    repo.push({".tercet.yml": "approvers: [lead]\n"})
    pull = repo.open_pull(VULNERABLE | BUGGY)
    first, on_gitlab = pull.head, forge_of(repo) == "gitlab"
    pull.push(SOUND)
    pull.review("lead", "approve")
    daemon.poll()
    pull.review("maintainer", "approve")
    pull.review("stranger", "approve")
    daemon.poll()

    assert gate(pull)[-1] == "pending"
    assert "came before the question" in told(pull, "lead")[0]
    assert f"/tercet approve {pull.head[:7]}" in told(pull, "maintainer")[0]
    assert [replies.MEMBERS_ONLY in reply for reply in told(pull, "stranger")] == ([] if on_gitlab else [True])

    if on_gitlab:  # It lets only members approve, and only the head. A push that follows at once voids it in silence.
        pull.review("lead", "approve")
        pull.push({"README.md": "A shop.\n"})
    else:
        pull.review("lead", "approve", commit=first)
    daemon.poll()

    explained = ["an earlier commit" in reply for reply in told(pull, "lead")[1:]]
    assert (gate(pull)[-1], explained) == ("pending", [] if on_gitlab else [True])

    pull.review("lead", "approve", "/tercet approve")
    pull.edit(body="A typo less.")
    daemon.poll()
    daemon.poll()

    assert (gate(pull)[-1], pull.labels) == ("success", [])
    assert BUG["title"] in told(pull, "lead")[2]
    if on_gitlab:  # A review's text is a comment of its own there, so a command in it must name the commit.
        assert f"/tercet approve {pull.head[:7]}" in told(pull, "lead")[1]

    pull.review("lead", "request-changes", "On second thoughts")
    daemon.poll()

    assert "To hold it back all the same" in told(pull, "lead")[3]
    counts = [len(told(pull, login)) for login in ("lead", "maintainer", "stranger")]
    assert counts == [4, 1, 0 if on_gitlab else 1]


def test_with_no_approvers_a_members_latest_word_answers(daemon, repo):
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()

    pull.review("lead", "approve")
    pull.review("lead", "request-changes", "Pass the term as a parameter")
    daemon.poll()

    assert (gate(pull)[-1], pull.labels) == ("failure", [])
    assert "lead requested changes" in summary(pull)
    assert ("Pass the term as a parameter" in summary(pull)) == (forge_of(repo) != "gitlab"), (
        "its verdicts have no text"
    )

    pull.review("lead", "approve")
    daemon.poll()

    assert gate(pull)[-1] == "failure"
    assert "`/tercet review` lifts that" in told(pull, "lead")[0]


def test_an_approval_passes_no_finding_unasked_but_a_command_in_its_body_does(daemon, repo):
    pull, sound = repo.open_pull(BUGGY), repo.open_pull(SOUND)
    daemon.poll()
    [found] = daemon.show(pull)["findings"]

    pull.review("lead", "approve")
    sound.review("lead", "approve")
    daemon.poll()

    assert (gate(pull)[-1], told(sound, "lead")) == ("failure", [])
    assert found["id"] in told(pull, "lead")[0]
    anchor = "note_" if forge_of(repo) == "gitlab" else "issuecomment-"
    assert pull.statuses[-1].url.startswith(f"{pull.url}#{anchor}")

    review = pull.review("lead", "approve", f"Fine for now.\n\n/tercet waive {found['id']} Next sprint")
    daemon.poll(TERCET_CONSOLE_URL="https://tercet.example")

    assert (obeyed(review), gate(pull)[-1], len(told(pull, "lead"))) == (True, "success", 1)
    assert pull.statuses[-1].url == f"https://tercet.example/reviews/{daemon.show(pull)['id']}"


def test_a_members_resolve_waives_a_warning_and_the_authors_does_not(daemon, repo):
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    [thread] = threads(pull)

    pull.resolve(thread, "author")
    daemon.poll()
    pull.unresolve(thread, "author")
    pull.resolve(thread, "lead")
    assert gate(pull)[-1] == "failure"
    daemon.poll()

    [still_open] = told(pull, "author")
    assert BUG["title"] in still_open
    assert (gate(pull)[-1], "Waived by `lead`" in summary(pull)) == ("success", True)
    assert [item for item in daemon("memory", "list", "--json").json if "author" in item] == []

    pull.unresolve(thread, "lead")
    daemon.poll()
    pull.resolve(thread, "author")
    daemon.poll()

    assert (gate(pull)[-1], len(told(pull, "author"))) == ("failure", 1)


def test_a_resolve_waives_nothing_critical_or_asked_about_and_a_close_ends_the_question(daemon, repo, model):
    model.on("security", report(INJECTION, BUG, score=1))
    pull = repo.open_pull(VULNERABLE | BUGGY)
    daemon.poll()

    for thread in threads(pull):
        pull.resolve(thread, "lead")
    daemon.poll()

    assert (gate(pull)[-1], pull.labels) == ("pending", [LABEL])
    assert ["It takes a reason" in reply for reply in told(pull, "lead")] == [True, True]

    pull.close()
    daemon.poll()

    assert (pull.labels, daemon.show(pull)["status"]) == ([], "superseded")
    assert "**Closed.** Tercet no longer waits" in summary(pull)


def test_a_merge_records_what_was_still_open_and_what_people_thought_of_it(daemon, repo):
    daemon.env["TERCET_MODE"] = "advise"
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    for login, content in {"lead": "+1", "maintainer": "+1", "author": "-1"}.items():
        pull.react(threads(pull)[0], login, content)

    assert pull.merge() is None
    daemon.poll()

    assert (pull.labels, "**Merged with 1 finding still open.**" in summary(pull)) == ([], True)
    assert daemon.sql("SELECT specialist, up, down FROM reactions") == [("security", 2, 1)]
    trail = daemon("show", f"{repo.name}#{pull.number}", "--trace").out
    assert f"still open: {INJECTION['title']}" in " ".join(trail.split())
