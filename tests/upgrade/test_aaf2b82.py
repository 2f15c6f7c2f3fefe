"""What users stored with release aaf2b82 opens whole in this one.

The release left these pull requests in acme/shop:

1. Paused on a security finding. The author's own approval was refused, and the one reminder was sent.
2. An open finding, a lesson, and a second `/tercet remember` that a rate limit kept from being handled.
3. Approved after a maintainer dismissed its finding.
4. A draft, reviewed only by `tercet review`, so its review is in the history folder.
"""

import re

import httpx
import pytest

from tests.fakes.model import finding, report
from tests.upgrade.release import Release

PAUSED, OPEN, DISMISSED = 1, 2, 3


@pytest.fixture
def age_days():
    """How long ago the release stopped: past the wait for a reminder, and within retention."""
    return 2


@pytest.fixture
def release(github, age_days):
    return Release("aaf2b82", github, age_days)


def without_new_fields(current, old):
    """Returns `current` without the JSON fields, at any depth, that `old` does not have."""
    if isinstance(current, dict) and isinstance(old, dict):
        return {key: without_new_fields(value, old[key]) for key, value in current.items() if key in old}
    if isinstance(current, list) and isinstance(old, list) and len(current) == len(old):
        return list(map(without_new_fields, current, old))
    return current


def assert_prints_same_json(daemon, release, name):
    old = release.printed(name)
    assert without_new_fields(daemon(*release.command(name)).json, old) == old


def assert_explains_same_calls(daemon, release, name):
    """Checks the finding's title and the stored prompts and answers. The wording around them may change."""
    head, *prompts_and_answers = re.split(r"^── .+ ──$", release.printed(name), flags=re.MULTILINE)
    title = head.splitlines()[0].partition(": ")[2]
    result = daemon(*release.command(name))
    assert (result.code, len(prompts_and_answers)) == (0, 4), result.err
    assert [text for text in (title, *prompts_and_answers) if text.strip() not in result.out] == []


@pytest.mark.parametrize(
    "name", ["list.json", "show-paused.json", "show-open.json", "show-dismissed.json", "memory.json", "tokens.json"]
)
def test_the_database_reads_back_as_the_release_printed_it(daemon, release, name):
    assert_prints_same_json(daemon, release, name)


def test_old_reviews_are_searched_and_old_dismissals_counted(daemon, release):
    dismissed = release.printed("show-dismissed.json")
    assert [review["id"] for review in daemon("list", dismissed["head"][:7], "--json").json] == [dismissed["id"]]
    assert daemon("stats", "--days", 3_660, "--json").json["total"]["specialists"]["quality"]["dismissed"] == 1


def test_an_old_finding_is_remembered_for_its_file_unless_it_was_dismissed(daemon, release):
    listed = daemon("memory", "list", "--path", "stats.py", "--path", "mail.py", "--json").json
    remembered = [item["findings"] for item in listed if item["kind"] == "review"]
    assert remembered == [["warning in stats.py: An empty cart divides by zero"]]


def test_a_stored_finding_is_explained_with_its_old_prompts_and_answers(daemon, release):
    assert_explains_same_calls(daemon, release, "explain-dismissed.txt")


def test_the_review_in_the_history_folder_is_shown_and_explained(daemon, release):
    assert_prints_same_json(daemon, release, "show-single.json")
    assert_explains_same_calls(daemon, release, "explain-single.txt")


@pytest.mark.parametrize("age_days", [2, 400])
def test_a_poll_answers_the_waiting_command_but_repeats_nothing_and_pays_for_nothing(
    daemon, release, github, repo, model
):
    waiting = repo.pulls[OPEN].comments[-1]

    daemon.poll()

    assert sorted((write.method, write.path) for write in github.writes) == [
        ("POST", f"/repos/acme/shop/issues/{OPEN}/comments"),
        ("POST", f"/repos/acme/shop/issues/comments/{waiting.id}/reactions"),
    ]
    assert "We deploy daily" in daemon("memory", "list").out
    assert model.calls == []
    assert_prints_same_json(daemon, release, "list.json")


@pytest.mark.parametrize("age_days", [2, 400])
def test_the_paused_review_resumes_when_a_maintainer_answers(daemon, release, repo, model):
    """It goes on from its old checkpoint, or from its record once the graph's version is raised."""
    pull, paused = repo.pulls[PAUSED], release.printed("show-paused.json")
    summary = pull.comments[0]
    daemon.poll()

    pull.comment(f"/tercet approve {pull.head[:7]}")
    daemon.poll()

    review = daemon.show(pull)
    assert (review["id"], review["status"], review["verdict"]) == (paused["id"], "done", "APPROVE")
    assert [decision["author"] for decision in review["decisions"]] == ["maintainer"]
    assert without_new_fields(review["calls"], paused["calls"]) == paused["calls"]
    assert model.calls == []
    assert "Approved" in summary.body
    assert pull.labels == []


def test_buttons_count_from_the_upgrade_on_and_an_old_dismissal_is_undone_with_its_lesson(daemon, repo):
    paused, unfixed, dismissed = (repo.pulls[number] for number in (PAUSED, OPEN, DISMISSED))
    paused.review("maintainer", "approve")
    unfixed.resolve(unfixed.inline[0], "maintainer")
    assert "Dismissed the finding" in daemon("memory", "list").out
    daemon.poll()
    daemon.poll()
    assert [daemon.show(pull)["verdict"] for pull in (paused, unfixed)] == ["NEEDS_HUMAN", "REQUEST_CHANGES"]

    paused.review("maintainer", "approve")
    dismissed.reply(dismissed.inline[0], "/tercet reopen")
    daemon.poll()

    assert [daemon.show(pull)["verdict"] for pull in (paused, dismissed)] == ["APPROVE", "REQUEST_CHANGES"]
    assert "Dismissed the finding" not in daemon("memory", "list").out


def test_the_dismissal_holds_after_a_push(daemon, repo, model):
    pull = repo.pulls[DISMISSED]
    posted = pull.comments + pull.inline
    model.on("quality", report(finding("mail.py", "while not mail.deliver():", line=2, title="Retries without end")))

    pull.push({"mail.py": "def send(mail):\n    while not mail.deliver():  # Blocks.\n        pass\n"})
    daemon.poll()

    review = daemon.show(pull)
    assert "quality" in [call.role for call in model.calls]
    assert (review["head"], review["verdict"], review["findings"]) == (pull.head, "APPROVE", [])
    assert [(aside["id"], aside["dismissal"]["author"]) for aside in review["set_aside"]] == [
        ("a95c7950", "maintainer")
    ]
    assert pull.comments + pull.inline == posted


def test_the_dismissal_does_not_cover_a_worse_flaw_on_its_line(daemon, repo, model):
    pull = repo.pulls[DISMISSED]
    worse = finding("mail.py", "while not mail.deliver():", line=2, severity="critical", title="Retries without end")
    model.on("quality", report(worse))

    pull.push({"mail.py": "def send(mail):\n    while not mail.deliver():\n        mail.charge()\n"})
    daemon.poll()

    review = daemon.show(pull)
    assert review["verdict"] != "APPROVE"
    assert [found["severity"] for found in review["findings"]] == ["critical"]


@pytest.mark.parametrize(("field", "value"), [("{since}", "0" * 40), ("{files,0,reason}", "binary")])
def test_a_pass_on_reused_work_or_an_unread_binary_is_read_again_once_and_keeps_its_dismissal(
    daemon, repo, model, field, value
):
    pull = repo.pulls[DISMISSED]
    posted = pull.comments + pull.inline
    daemon.sql("UPDATE reviews SET record = jsonb_set(record::jsonb, %s, to_jsonb(%s::text))::json", field, value)
    model.on("quality", report(finding("mail.py", "while not mail.deliver():", line=2, title="Retries without end")))

    daemon.poll()
    daemon.poll()

    review = daemon.show(pull)
    assert [call.role for call in model.calls].count("quality") == 1
    assert (review["verdict"], [aside["id"] for aside in review["set_aside"]]) == ("APPROVE", ["a95c7950"])
    assert pull.comments + pull.inline == posted


def test_the_dismissed_finding_cannot_be_dismissed_a_second_time(daemon, repo):
    pull = repo.pulls[DISMISSED]
    again = pull.reply(pull.inline[0], "/tercet dismiss It is fine")

    daemon.poll()

    assert "maintainer already dismissed" in pull.inline[-1].body
    assert again.reactions == []


def test_a_push_that_fixes_the_open_finding_closes_its_thread_and_edits_the_summary(daemon, repo):
    pull = repo.pulls[OPEN]
    summary, [thread] = pull.comments[0], pull.inline
    daemon.poll()
    comments = list(pull.comments)

    pull.push({"stats.py": "import statistics\n\n\ndef average(prices):\n    return statistics.fmean(prices or [0])\n"})
    daemon.poll()

    assert daemon.show(pull)["verdict"] == "APPROVE"
    assert thread.resolved
    assert [comment.reply_to for comment in pull.inline] == [None, thread]
    assert "Approved" in summary.body
    assert pull.head[:7] in summary.body
    assert pull.comments == comments


def test_the_lesson_reaches_the_prompt_of_a_new_review(daemon, repo, model):
    repo.open_pull({"tax.py": "def tax(amount):\n    return amount * 8 // 100\n"})

    daemon.poll()

    assert {"Money is always in cents" in call.text for call in model.calls} == {True}


def test_the_token_still_opens_the_api(daemon, release):
    paused = release.printed("show-paused.json")
    url = daemon.address(daemon.launch("serve"))

    with httpx.Client(base_url=f"{url}/api/reviews", trust_env=False, timeout=60) as api:
        assert api.get(paused["id"]).status_code == 401
        api.headers["Authorization"] = f"Bearer {release.token}"
        review = api.get(paused["id"]).raise_for_status().json()
        answered = api.post(f"{paused['id']}/answer", json={"answer": "approve", "pause": review["pause"]})

    assert without_new_fields(review, paused) == paused
    assert answered.status_code == 202
