"""What the verifier may do to a finding, and what it needs for that."""

import re

import pytest

from tests.fakes.model import Tools, finding, report
from tests.stories import AVERAGE, BUG, BUGGY, threads

DIVISION = BUG["quote"]


def opinion(ruling="confirmed", **more):
    def answer(call):
        ids = re.findall(r'<finding id="([^"]+)"', call.task)
        return {"rulings": [{"id": id_, "ruling": ruling, "reason": "Carts are never empty."} | more for id_ in ids]}

    return answer


@pytest.mark.parametrize(
    ("reported", "answer", "posted", "verdict"),
    [
        ("suggestion", opinion(), ["suggestion"], "APPROVE"),
        ("suggestion", opinion("refuted"), [], "APPROVE"),
        ("suggestion", opinion("uncertain"), [], "APPROVE"),
        ("suggestion", {"rulings": []}, [], "APPROVE"),
        ("suggestion", opinion(severity="critical"), ["suggestion"], "APPROVE"),
        ("warning", opinion("advice"), [], "APPROVE"),
        ("warning", opinion(severity="suggestion"), ["suggestion"], "APPROVE"),
        ("warning", opinion(severity="suggestion", reason=""), ["warning"], "REQUEST_CHANGES"),
        ("critical", opinion(severity="suggestion"), ["critical"], "REQUEST_CHANGES"),
        ("critical", opinion(severity="suggestion", evidence="never written"), ["critical"], "REQUEST_CHANGES"),
        ("critical", opinion(severity="warning", evidence=DIVISION), ["warning"], "REQUEST_CHANGES"),
        ("critical", opinion("advice"), ["critical"], "NEEDS_HUMAN"),
    ],
)
def test_what_is_posted_after_a_ruling(tercet, model, shop, reported, answer, posted, verdict):
    model.on("quality", report(BUG | {"severity": reported}))
    model.on("verifier", answer)
    shop.commit(BUGGY)
    review = tercet.review(shop.path)
    assert ([one["severity"] for one in review["findings"]], review["verdict"]) == (posted, verdict)


def test_the_verifier_sees_the_purpose_and_each_line_once_and_may_correct_and_join_findings(tercet, model, shop):
    second = finding("stats.py", "def average(prices):", title="A generator has no length", message="It raises.")
    caller = finding("page.py", "print(average([]))", title="The page passes no prices", message="So it fails.")
    model.on("quality", report(BUG, second, caller))

    def verifier(call):
        ids = {title: id_ for id_, title in re.findall(r'<finding id="(\w+)".*\n> (.*)', call.task)}
        extra = {caller["title"]: {"same_as": ids[BUG["title"]]}, second["title"]: {"message": "It is a TypeError."}}
        return {"rulings": [{"id": id_, "ruling": "confirmed"} | extra.get(title, {}) for title, id_ in ids.items()]}

    model.on("verifier", verifier)
    shop.commit(BUGGY | {"page.py": "from stats import average\n\nprint(average([]))\n"}, "Show the mean price")

    messages = [one["message"] for one in tercet.review(shop.path)["findings"]]

    [call] = [call for call in model.calls if call.role == "verifier"]
    assert "> Show the mean price" in call.task
    assert call.task.count(DIVISION) == 1
    assert len(messages) == 2
    assert "It is a TypeError." in messages


def test_a_lowered_finding_is_said_once_and_weighed_again_when_its_evidence_goes(daemon, repo, model):
    guard = "assert prices, 'a cart is never empty'"

    def verifier(call):
        if not call.results:
            return Tools(("read_file", {"path": "guard.py"}))
        return opinion(severity="suggestion" if guard in call.results[0] else None)

    model.on("quality", report(BUG))
    model.on("verifier", verifier)
    pull = repo.open_pull(BUGGY | {"guard.py": f"def check(prices):\n    {guard}\n"})
    daemon.poll()
    pull.push({"stats.py": f"{AVERAGE}\n\nLIMIT = 3\n"})
    daemon.poll()
    review = daemon.show(pull)
    assert (review["verdict"], [one["ruling"]["lowered_from"] for one in review["findings"]]) == (
        "APPROVE",
        ["warning"],
    )

    pull.push({"guard.py": "def check(prices):\n    pass\n"})
    daemon.poll()

    assert daemon.show(pull)["verdict"] == "REQUEST_CHANGES"
    assert len(threads(pull)) == 1
