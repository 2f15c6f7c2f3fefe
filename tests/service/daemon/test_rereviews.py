"""A pull request's life over many pushes."""

from reports.pull_request import markers
from tests.fakes.model import finding, report, rule
from tests.stories import AVERAGE, BUG, BUGGY, FIXED, GUARDED, INJECTION, SOUND, VULNERABLE, threads

RETRY = "def send(mail):\n    while not mail.deliver():\n        pass\n"
SPIN = finding("mail.py", "while not mail.deliver():", line=2, title="Spins for ever", message="No pause or limit.")
REWORDED = SPIN | {"title": "Unbounded retry pegs a core", "message": "An outage of the relay hangs the worker."}
REFUND = "def refund(order):\n    return -order.total * 2\n"
DOUBLE = finding("refund.py", "return -order.total * 2", line=2, title="Refunds twice the total", message="Drop the 2.")


def test_six_pushes_never_repeat_a_comment_and_the_new_bug_is_reported(daemon, repo, model):
    model.on("quality", report(BUG, SPIN, DOUBLE))
    pull = repo.open_pull(BUGGY | {"mail.py": RETRY})

    def reviewed():
        daemon.poll()
        review = daemon.show(pull)
        assert review["head"] == pull.head
        return review["verdict"], [(each["id"], each["line"]) for each in review["findings"]]

    _, [(spin, _), _] = reviewed()
    mail, average = sorted(threads(pull), key=lambda each: each.path)

    pull.push(FIXED)
    assert reviewed() == ("REQUEST_CHANGES", [(spin, 2)])
    assert (average.resolved, mail.resolved) == (True, False)

    pull.push({"mail.py": f"import os\n\n\n{RETRY}"})
    assert reviewed() == ("REQUEST_CHANGES", [(spin, 5)])

    model.on("quality", report(REWORDED, DOUBLE))
    pull.push({"mail.py": f"import os\nimport sys\n\n\n{RETRY}"})
    assert reviewed() == ("REQUEST_CHANGES", [(spin, 6)])

    pull.reply(mail, "/tercet dismiss deliver() sleeps and gives up by itself")
    pull.push({"mail.py": f"import sys\n\n\n{RETRY}"})
    assert reviewed() == ("APPROVE", [])

    repo.push({"NEWS": "Unrelated.\n"})
    pull.rebase()
    calls = len(model.calls)
    assert reviewed() == ("APPROVE", [])
    assert len(model.calls) == calls

    pull.push({"refund.py": REFUND, "mail.py": RETRY})
    verdict, [(double, _)] = reviewed()
    assert (verdict, double != spin) == ("REQUEST_CHANGES", True)

    assert sorted(each.path for each in threads(pull)) == ["mail.py", "refund.py", "stats.py"]
    assert len([each for each in pull.comments if markers.is_summary(each.body)]) == 1
    bodies = [each.body for each in (*pull.inline, *pull.comments)]
    assert len(bodies) == len(set(bodies))


def test_a_moved_and_reworded_finding_keeps_its_thread_even_when_its_line_is_edited(daemon, repo, model):
    model.on("quality", report(SPIN))
    pull = repo.open_pull({"mail.py": RETRY})
    daemon.poll()
    [first] = daemon.show(pull)["findings"]

    model.on("quality", None)
    model.on("verifier", rule("confirmed", evidence="while not letter.deliver():"))
    pull.push({"mail.py": "import os\n" + RETRY.replace("mail", "letter")})
    daemon.poll()

    [second] = daemon.show(pull)["findings"]
    assert (second["id"], second["line"], second["quote"]) == (first["id"], 3, "    while not letter.deliver():")
    assert len(pull.inline) == 1


def test_a_dismissal_decides_a_finished_review_again_and_outlasts_a_rebase(daemon, repo, model):
    model.on("quality", report(SPIN))
    pull = repo.open_pull({"mail.py": RETRY})
    daemon.poll()
    first = daemon.show(pull)
    pull.comment(f"/tercet dismiss {first['findings'][0]['id']} it gives up by itself")
    daemon.poll()
    again = daemon.show(pull)
    assert (again["id"], again["verdict"], again["scores"]["quality"]) == (first["id"], "APPROVE", 10)

    model.on("quality", report(REWORDED))
    repo.push({"AGENTS.md": "Mind the mail.\n"})
    pull.rebase()
    model.calls.clear()
    daemon.poll()

    assert "Mind the mail." in model.calls[0].text
    assert (daemon.show(pull)["verdict"], len(threads(pull))) == ("APPROVE", 1)


def test_only_changed_files_are_read_again_and_untouched_lines_get_no_new_nits(daemon, repo, model):
    pull = repo.open_pull(SOUND | {"mail.py": RETRY})
    daemon.poll()
    old = SPIN | {"severity": "suggestion"}
    new = finding("mail.py", "LIMIT = 3", line=4, severity="suggestion", title="Never used")
    model.on("quality", report(old, new, score=7))
    model.calls.clear()

    pull.push({"mail.py": f"{RETRY}LIMIT = 3\n"})
    daemon.poll()

    assert [each["title"] for each in daemon.show(pull)["findings"]] == ["Never used"]
    assert [("cents" in call.text) for call in model.calls] == [False] * 5


def test_a_vulnerable_second_commit_is_read(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(SOUND)
    daemon.poll()
    pull.push(VULNERABLE)
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "NEEDS_HUMAN"


def test_silence_does_not_prove_a_fix_but_quoted_code_does(daemon, repo, model):
    model.on("quality", [report(BUG), None])
    pull = repo.open_pull(BUGGY)
    daemon.poll()

    model.on("verifier", rule("refuted", evidence="nothing like this"))
    pull.push({"stats.py": f"{AVERAGE}\n\nZERO = 0\n"})
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "REQUEST_CHANGES"

    model.on("verifier", rule("refuted", evidence="prices = prices or [0]"))
    pull.push({"stats.py": AVERAGE.replace(":\n", ":\n    prices = prices or [0]\n")})
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "APPROVE"


def test_a_bug_that_comes_back_is_reported_again(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    for text in (AVERAGE, FIXED["stats.py"], AVERAGE):
        pull.push({"stats.py": text})
        daemon.poll()
    assert daemon.show(pull)["verdict"] == "REQUEST_CHANGES"
    assert [each.resolved for each in threads(pull)] == [True, False]


def test_an_answered_question_is_asked_again_only_when_its_code_changes(daemon, repo, model):
    repo.push({".tercet.yml": "sensitive: [orders.py]\n"})
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    daemon("resume", "acme/shop#1", "approve")

    pull.push(SOUND)
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "APPROVE"

    pull.push({"orders.py": VULNERABLE["orders.py"] + "LIMIT = 5\n"})
    daemon.poll()
    assert [each["kind"] for each in daemon.show(pull)["questions"]] == ["sensitive"]


def test_an_edit_to_a_line_that_is_also_part_of_a_removed_one_is_not_taken_for_a_fix(daemon, repo, model):
    model.on("quality", report(BUG))
    repo.push({"stats.py": GUARDED})
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    model.on("quality", report())
    model.on("verifier", rule("confirmed", evidence="return total / len(prices)"))

    pull.push({"stats.py": "def average(prices):\n    total = sum(prices)\n    return total / len(prices)\n"})
    daemon.poll()

    assert [found["quote"] for found in daemon.show(pull)["findings"]] == ["    return total / len(prices)"]


def test_a_rebase_does_not_ask_a_person_about_a_doubt_that_has_had_its_second_look(daemon, repo, model):
    model.on("quality", report(BUG))
    model.on("verifier", rule("uncertain"))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "APPROVE"

    repo.push(SOUND)
    pull.rebase()
    daemon.poll()

    assert (daemon.show(pull)["head"], daemon.show(pull)["verdict"]) == (pull.head, "APPROVE")
