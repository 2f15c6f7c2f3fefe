"""A change is read against what it says it is for, and among the other checks on its head."""

from tests.fakes.model import report
from tests.stories import BUG, BUGGY, SOUND, gate, said, summary, threads

TAX, REFUSAL = "Tax is 8% of the price, rounded down.", "A negative price is refused with ValueError."
CLAIM = "The tax is shown on the receipt."
EVIDENCE = {TAX: "cents * 8 // 100", REFUSAL: "raise ValueError", CLAIM: "def receipt"}


def judge(call):
    """Knows a requirement only from what the prompt quotes, and finds it met only if it is shown its code."""
    requirements = [
        {
            "text": text,
            "source": "description" if text == CLAIM else "#1",
            "state": "met" if code in call.text else "not_met",
            "reason": "The code does so." if code in call.text else "No changed line does that.",
        }
        for text, code in EVIDENCE.items()
        if text in call.shared
    ]
    return {"score": 9, "findings": [], "requirements": requirements}


def test_a_change_that_leaves_out_part_of_its_issue_is_told_so_and_an_edit_is_cheap(daemon, repo, model):
    model.on("quality", judge)
    repo.open_issue("Add tax", f"- {TAX}\n- {REFUSAL}")
    pull = repo.open_pull(SOUND, body="Fixes #1")

    daemon.poll(TERCET_MODE="gate")

    assert {one["text"]: one["state"] for one in daemon.show(pull)["requirements"]} == {TAX: "met", REFUSAL: "not_met"}
    assert (REFUSAL.rstrip(".") in summary(pull), gate(pull)[-1]) == (True, "pending")
    assert daemon.show(pull)["verdict"] == "NEEDS_HUMAN"

    model.calls.clear()
    pull.edit(body=TAX)
    daemon.poll(TERCET_MODE="gate")
    assert [call.role for call in model.calls] == ["quality"]
    assert (REFUSAL.rstrip(".") in summary(pull), gate(pull)[-1]) == (False, "success")

    model.calls.clear()
    pull.edit(body=f"{TAX} {CLAIM}")
    daemon.poll(TERCET_MODE="gate")
    assert [call.role for call in model.calls] == ["quality", "verifier"]
    assert (CLAIM.rstrip(".") in summary(pull), gate(pull)[-1], len(said(pull))) == (True, "pending", 1)


def test_the_summary_follows_a_new_head_and_names_the_checks_that_failed_meanwhile(daemon, repo, model):
    daemon.env["TERCET_CONSOLE_URL"] = "https://tercet.example.com/"
    model.on("quality", report(BUG))
    pull, seen = repo.open_pull(BUGGY), []
    pull.report("ci/lint", "failure")
    daemon.poll()
    earlier = summary(pull)
    assert ("ci/lint" in model.calls[0].text, "ci/lint" in earlier) == (True, True)

    def meanwhile(call):
        seen.append(summary(pull))
        pull.report("ci/unit", "failure")

    model.on("security", meanwhile)
    pull.push(SOUND)
    daemon.poll()

    marker, line, rest = seen[0].split("\n\n", 2)
    assert (f"**Reviewing `{pull.head[:7]}`.**" in line, f"{marker}\n\n{rest}") == (True, earlier)
    review, now = daemon.show(pull), summary(pull)
    assert (review["failing_checks"], "ci/unit" in now, "Reviewing" in now) == (["ci/unit"], True, False)
    assert (f"https://tercet.example.com/reviews/{review['id']}" in now, len(threads(pull))) == (True, 1)

    model.calls.clear()
    pull.report("ci/unit", "success")
    daemon.poll()
    assert (model.calls, daemon.show(pull)["id"]) == ([], review["id"])
