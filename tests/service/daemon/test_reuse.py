"""What a re-review takes over, and what voids it."""

import pytest

from tests.fakes.model import Tools, finding, report, rule
from tests.stories import BUG, BUGGY, SOUND, threads

STEPS = "".join(f"    step_{n}()\n" for n in range(12))
JOBS = f"@locked\ndef first():\n{STEPS}\n\ndef second():\n    pass\n"
EDITED = JOBS.replace("step_11()", "step_11(fast=True)")


@pytest.mark.parametrize(
    ("main", "is_read_again"),
    [
        (f"import os\n\n\n{JOBS}", False),
        (JOBS.replace("pass", "return 2"), False),
        (JOBS.replace("step_0()", "begin()"), True),
        (JOBS.replace("@locked\n", ""), True),
    ],
    ids=["lines above", "another function", "its function", "its decorator"],
)
def test_a_rebase_costs_nothing_unless_it_touches_the_edited_definition(daemon, repo, model, main, is_read_again):
    padded = "".join(f"\n\ndef filler_{n}():\n    pass\n" for n in range(2))
    texts = [text.replace("\n\ndef second", f"{padded}\n\ndef second") for text in (JOBS, EDITED, main)]
    repo.push({"jobs.py": texts[0]})
    pull = repo.open_pull({"jobs.py": texts[1]})
    daemon.poll()
    model.calls.clear()
    daemon.sql("DELETE FROM answers")  # The diff reads the same, so the cache would answer.

    repo.push({"jobs.py": texts[2]})
    pull.rebase()
    daemon.poll()

    assert (daemon.show(pull)["head"], bool(model.calls)) == (pull.head, is_read_again)


@pytest.mark.parametrize(("rate", "is_read_again"), [("8", False), ("80", True)])
def test_an_assessment_rests_on_the_code_that_it_looked_up(daemon, repo, model, rate, is_read_again):
    repo.push({"rates.py": "def rate():\n    return 8\n"})
    model.on("quality", lambda call: None if call.results else Tools(("definition", {"name": "rate"})))
    pull = repo.open_pull(SOUND)
    daemon.poll()
    model.calls.clear()

    repo.push({"rates.py": f"import os\n\n\ndef rate():\n    return {rate}\n"})
    pull.rebase()
    daemon.poll()

    assert {call.role for call in model.calls} == ({"quality"} if is_read_again else set())


@pytest.mark.parametrize("role", ["quality", "verifier"])
@pytest.mark.parametrize(("ruling", "verdict"), [("refuted", "APPROVE"), ("confirmed", "REQUEST_CHANGES")])
def test_an_open_finding_is_checked_once_more_when_the_target_changes_what_was_looked_up(
    daemon, repo, model, role, ruling, verdict
):
    answers = {"quality": lambda _: report(BUG), "verifier": rule("confirmed")}

    def answer(call):
        if call.role == role and not call.results:
            return Tools(("definition", {"name": "before"}))
        return answers.get(call.role)

    def rulings_after(files):
        model.calls.clear()
        repo.push(files)
        pull.rebase()
        daemon.poll()
        return sum(call.role == "verifier" and not call.results for call in model.calls)

    model.on("*", answer)
    repo.push({"guard.py": "def before(prices):\n    pass\n"})
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    assert rulings_after({"NOTES.md": "One.\n"}) == 0

    answers |= {"quality": lambda _: report(), "verifier": rule(ruling, evidence=BUG["quote"])}
    assert rulings_after({"guard.py": "def before(prices):\n    assert len(prices) > 0\n"}) == 1
    assert rulings_after({"NOTES.md": "Two.\n"}) == 0
    assert (daemon.show(pull)["verdict"], len(threads(pull))) == (verdict, 1)


def test_a_refutation_lapses_with_its_evidence(daemon, repo, model):
    repo.push({"guard.py": "def before(prices):\n    assert len(prices) > 0\n"})
    model.on("quality", report(BUG))
    proof = {"evidence": "assert len(prices) > 0", "evidence_path": "guard.py"}
    model.on("verifier", lambda call: {"rulings": [one | proof for one in rule("refuted")(call)["rulings"]]})
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "APPROVE"

    model.on("verifier", None)
    repo.push({"guard.py": "def before(prices):\n    pass\n"})
    pull.rebase()
    daemon.poll()

    assert daemon.show(pull)["verdict"] == "REQUEST_CHANGES"


@pytest.mark.parametrize(
    ("severity", "differs", "verdict"),
    [("warning", False, "APPROVE"), ("warning", True, "REQUEST_CHANGES"), ("critical", False, "REQUEST_CHANGES")],
    ids=["reworded", "different", "worse"],
)
def test_a_dismissal_covers_one_failure_at_its_severity(daemon, repo, model, severity, differs, verdict):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    pull.reply(threads(pull)[0], "/tercet dismiss Carts are never empty.")
    daemon.poll()

    other = finding(BUG["path"], BUG["quote"], line=2, severity=severity, title="Floats lose cents", message="Round.")
    model.on("quality", report(other))
    model.on(
        "verifier", lambda call: {"rulings": [r | {"differs": differs} for r in rule("confirmed")(call)["rulings"]]}
    )
    pull.push({"stats.py": BUGGY["stats.py"] + "\n\nZERO = 0\n"})
    daemon.poll()

    assert (daemon.show(pull)["verdict"], len(threads(pull))) == (verdict, 1 if verdict == "APPROVE" else 2)


def test_a_low_score_stands_while_its_finding_does(daemon, repo, model):
    repo.push({".tercet.yml": "thresholds: {passing: 5}\n"})
    model.on("quality", [report(BUG, score=4), None])
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    assert daemon.show(pull)["verdict"] == "REQUEST_CHANGES"

    pull.push({"stats.py": BUGGY["stats.py"] + "\n\nZERO = 0\n"})
    daemon.poll()

    assert daemon.show(pull)["verdict"] == "REQUEST_CHANGES"
