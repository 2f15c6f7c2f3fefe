import pytest

from review.assessment import Assessment
from review.finding import Ruling
from review.intent import Requirement, RequirementsCheck
from review.policy.coverage import unassessed
from review.policy.decide import decide
from review.policy.fallback import with_earlier_readings, with_earlier_rulings
from review.policy.questions import about_requirements
from review.policy.revision import reopen_all, reopen_doubts, reopen_unread
from review.record import FileState
from review.rules import Specialist, Thresholds
from tests.review.samples import found, reviewed

NO_MONEY = "the review's budget of $0.5 ran out"


def assessed(paths, score=None, failure=None, name="quality"):
    return Assessment(specialist=name, patches=dict.fromkeys(paths, "patch"), score=score, failure=failure)


def having(*assessments):
    files = [FileState(path=path, state="reviewed") for path in "abcd"]
    return reviewed((9, 9, 9)).but(assessments=assessments, files=files)


def revised(review):
    return reopen_all(review, review.decision("revise", "ann", "Look again."))


def outcomes(review):
    return sorted((path, one.score or 0) for one in review.assessments for path in one.patches)


def test_only_a_whole_earlier_reading_stands_in_for_one_that_failed():
    # `c` spans two batches, of which the first round read one.
    review = revised(having(assessed("abc", 8), assessed("cd", failure=NO_MONEY)))
    review = with_earlier_readings(review.but(assessments=(assessed("a", 10), assessed("bcd", failure=NO_MONEY))))
    assert outcomes(review) == [("a", 10), ("b", 8), ("c", 0), ("d", 0)]
    assert review.notices == (f"Round 2 left 1 file as read before: {NO_MONEY}.",)


def test_an_automatic_revision_that_fails_leaves_its_doubt_and_is_not_tried_again():
    review = reopen_doubts(having(assessed("ab", 5)), 7)
    review = with_earlier_readings(review.but(assessments=(assessed("ab", failure=NO_MONEY),)))
    outcome = decide(with_earlier_rulings(review), Thresholds(), may_revise=True)
    assert (outcome.verdict, [question.kind for question in outcome.questions]) == ("NEEDS_HUMAN", ["unexplained"])


@pytest.mark.parametrize(
    ("in_the_round", "expected"),
    [
        ({}, ("suggestion", "confirmed")),
        ({"ruling": Ruling(kind="uncertain")}, ("warning", "uncertain")),
        ({"severity": "critical"}, ("critical", None)),
    ],
)
def test_an_earlier_ruling_stands_unless_there_is_a_new_one_or_the_finding_got_worse(in_the_round, expected):
    lowered = found("quality", "suggestion").but(ruling=Ruling(kind="confirmed", lowered_from="warning"))
    review = revised(reviewed((9, 9, 9), [lowered]))
    [finding] = with_earlier_rulings(review.with_findings([review.findings[0].but(**in_the_round)])).findings
    assert (finding.severity, finding.ruling and finding.ruling.kind) == expected


def test_continuing_reopens_what_money_alone_left_unread_and_every_part_of_such_a_file():
    quality = assessed("ab", 9), assessed("bc", failure=NO_MONEY), assessed("d", failure="the model refused")
    review = reopen_unread(having(*quality, assessed("abcd", 9, name="tests")))
    wanted = [unassessed(review, Specialist(name=name, brief="Judge it.")) for name in ("quality", "tests")]
    assert wanted == [{"b", "c"}, set()]


def test_a_requirement_is_asked_about_by_its_words_whatever_the_check_rests_on():
    unmet = Requirement(text="Export as CSV.", source="#1", state="not_met", reason="No exporter is added")
    review = reviewed((9, 9, 9)).but(purpose=RequirementsCheck(requirements=[unmet], basis="then"))
    [question] = about_requirements(review)
    assert question.text == "May this merge without “Export as CSV”, which #1 asks for?"
    assert question.why.startswith("No exporter is added. A push")

    failed = RequirementsCheck(basis="then", failure=NO_MONEY)
    assert about_requirements(with_earlier_rulings(revised(review).but(purpose=failed))) == [question]
    assert about_requirements(review.but(purpose=review.purpose.but(basis="now")))[0].keys == question.keys
    assert "were not checked" in about_requirements(review.but(purpose=failed))[0].text
