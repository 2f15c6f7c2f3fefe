"""What every report holds: each fact once, a patch whole or not at all, and no suggestion that failed verification."""

import html as entities
import json
import re

import pytest
from markdown_it import MarkdownIt

from reports import finding_text, wording
from reports.commands import explain
from reports.contents import Contents
from reports.formats import annotations, markdown, mcp, sarif, terminal
from reports.formats.json_review import document
from reports.pull_request import comments, notes, oneshot
from reports.web import html
from review.finding import Dismissal
from review.fix import Edit, as_diff
from review.intent import Requirement, RequirementsCheck
from review.policy import questions
from review.record import Decision, Question
from tests.reports.samples import (
    ADVICE,
    ASKING,
    CLEAN,
    DEEP,
    SAMPLES,
    SHARING,
    THREADS,
    WIDE,
    asking,
    dependency,
)
from tests.reports.test_messages import fences, printed


def read(page):
    return entities.unescape(re.sub(r"<style>.*</style>|<[^>]*>", "", page, flags=re.DOTALL))


def rendered(body):
    return read(MarkdownIt().render(body))


REPORTS = {
    "summary": lambda review: rendered(comments.summary(review, THREADS)),
    "single run": lambda review: rendered(oneshot.page(review, {})),
    "markdown": lambda review: rendered(markdown.report(review)),
    "terminal": lambda review: printed(terminal.report(review), width=2_000, crop=False),
    "html": lambda review: read(html.report(review)),
}
WITH_MCP = REPORTS | {"mcp": lambda review: mcp.capped(mcp.review_text(review))}


def facts(review):
    """What a reader must be told."""
    findings, stated = review.open_findings, review.purpose.requirements
    unread = [file for file in review.files if file.state == "unreviewed"]
    return {
        *(finding.title for finding in findings),
        *(f"ID {finding.id}" for finding in findings),
        *(finding_text.open_question(finding) for finding in findings),
        *(finding.ruling.reason for finding in findings if finding_text.lowered(finding)),
        *(file.path for file in review.files if file in unread or file.sensitive),
        *(file.reason for file in unread),
        *review.failures.values(),
        *(requirement.text.rstrip(".") for requirement in stated),
        *(requirement.reason for requirement in stated),
        *(question.why for question in review.questions if question.kind in ("security", "rules", "sensitive")),
        *(decision.note for decision in review.all_decisions),
        *(change.name for change in review.dependencies),
        *review.intent.failing_checks,
        *review.notices,
        review.overview,
        review.purpose.failure,
    } - {"", None}


@pytest.mark.parametrize("report", REPORTS)
def test_each_fact_stands_exactly_once(report):
    for name, review in SAMPLES.items():
        text = REPORTS[report](review).replace("`", "")
        counts = {fact: text.count(fact.replace("`", "")) for fact in facts(review)}
        # What an approval would pass unasked is named again, where people are told how to approve.
        again = {finding.title: 2 for finding in Contents(review).also_passed if report not in ("single run", "html")}
        assert {fact: times for fact, times in counts.items() if times != 1} == again, name


@pytest.mark.parametrize("report", sorted(WITH_MCP.keys() - {"html"}))
def test_an_approval_names_all_that_it_passed(report):
    files = [file.but(sensitive=file.path == "cart.py") for file in ASKING.files]
    asked = asking(ASKING.but(files=files), *questions.about_sensitive(files), *questions.about_unread(ASKING))
    passed = asked.but(status="done", verdict="APPROVE", questions=(), decisions=[asked.decision("approve", "lead")])
    told = re.split("By approving|Passed by", WITH_MCP[report](passed), maxsplit=1)[1]
    names = ["Warning: Discount is applied twice (cart.py:12)", "The sensitive change to cart.py", "files unreviewed: "]
    assert [name for name in names if name not in told] == []
    assert document(passed)["decisions"][0]["passed"] == ["5a11b0c2", "5ec0nd01", "7ace0001", "d15c0a17"]
    refused = passed.but(decisions=[asked.decision("request-changes", "lead")])
    assert not re.search("By approving|Passed by", WITH_MCP[report](refused))


def test_what_a_question_left_out_for_length_is_about_stays_in_its_own_section():
    whole, short = Contents(ASKING), Contents(ASKING, max_questions=1)
    assert (len(whole.findings), whole.unread, whole.unmet) == (1, [], [])
    assert (len(short.findings), len(short.unread), len(short.unmet)) == (3, 1, 1)


def test_requirements_that_hold_one_another_are_each_asked_about_once():
    stated = [("Log it", "#1"), ("Log it as JSON", "#1"), ("Log it", "#12"), ("Log it", "description")]
    unmet = [Requirement(text=text, source=source, state="not_met") for text, source in stated]
    review = CLEAN.but(purpose=RequirementsCheck(requirements=unmet))
    contents = Contents(review.but(verdict="NEEDS_HUMAN", questions=questions.about_requirements(review)))
    assert ([list(topic.requirements) for topic in contents.topics], contents.unmet) == ([unmet], [])


def test_a_notice_that_a_question_gives_as_its_reason_is_not_repeated():
    gap = "`rates.py` could not be parsed."
    review = asking(CLEAN.but(notices=(gap,)), Question(kind="callers", text="Do the callers work?", why=gap))
    assert comments.summary(review, {}).count(gap) == 1


def test_the_question_about_unread_files_keeps_all_but_its_causes():
    [question] = questions.about_unread(ASKING)
    [topic] = Contents(asking(ASKING, question.but(why=f"{question.why} Raise the cap."))).topics
    assert topic.why == "Tercet passes nothing that it has not read. Raise the cap."


def with_patch(*new):
    finding = WIDE.but(edits=(Edit(path="rates.py", line=1, old=("\told",), new=new),))
    return finding, DEEP.but(findings=(finding,))


@pytest.mark.parametrize("report", WITH_MCP)
def test_a_patch_can_be_copied_exactly(report):
    finding, review = with_patch("\t<b>&amp; ``` @lead  ", "x" * 300, *map(str, range(40)))
    assert as_diff(finding.edits) in WITH_MCP[report](review)


@pytest.mark.parametrize("report", WITH_MCP)
def test_a_patch_says_when_it_is_shown_without_its_carriage_returns(report):
    text = WITH_MCP[report](with_patch("new\r", "lines")[1])
    assert ("+new\n+lines" in text, "CRLF" in text, "git apply" in text) == (True, True, False)


@pytest.mark.parametrize("new", [["a \u202e b"], ["a\x1b[2J"]])
@pytest.mark.parametrize("report", WITH_MCP)
def test_a_patch_that_would_be_altered_is_not_shown(report, new):
    text = WITH_MCP[report](with_patch(*new)[1])
    assert ("rates.py" in text, "cannot be shown here whole" in text) == (False, True)


def test_a_long_patch_is_left_out_whole_where_room_is_short():
    finding, review = with_patch(*(f"rate_{number} = 0" for number in range(6_000)))
    for text in (comments.summary(review, {}), comments.inline(finding), WITH_MCP["mcp"](review)):
        assert ("rates.py" in text, finding_text.PATCH_ELSEWHERE.caption in text) == (False, True)
    assert as_diff(finding.edits) in markdown.report(review)
    assert document(review)["findings"][0]["patch"] == as_diff(finding.edits)


def test_a_patch_is_never_a_one_click_suggestion():
    assert [kind for kind, _ in fences(comments.inline(WIDE.but(fix="pass")))] == ["diff"]


def test_no_finding_points_to_the_fix_of_one_that_was_dismissed():
    review = DEEP.but(findings=(WIDE.but(dismissal=Dismissal(author="lead", reason="Intended.")), SHARING))
    assert "fixes this too" in comments.summary(DEEP, {})
    assert "fixes this too" not in comments.summary(review, {})


def test_a_suggestion_that_failed_verification_is_only_in_the_json():
    for advice in (ADVICE, ADVICE.but(fixed_in=CLEAN.change.head)):
        review = CLEAN.but(findings=(advice,))
        assert [name for name, report in WITH_MCP.items() if advice.title in report(review)] == []
        assert [finding["title"] for finding in document(review)["set_aside"]] == [advice.title]


def test_thousands_of_dependencies_hide_neither_a_rare_change_nor_a_finding():
    many = [dependency(f"p{n}", kind, "1" * 999, "2" * 999) for n in range(3_000) for kind in ("up", "source")]
    review = DEEP.but(dependencies=(*many, dependency("urllib3", "down", "2.2.3", "1.26.4")))
    assert len(comments.summary(review, {}).encode()) < comments.LIMIT
    for report in ("summary", "terminal", "mcp"):
        text = WITH_MCP[report](review)
        assert [part for part in ("urllib3", "3,000 routine", WIDE.title, SHARING.title) if part not in text] == []


def test_reading_the_rest_is_offered_first_and_only_when_money_is_what_lacks():
    reminder = notes.reminder(ASKING, ASKING.questions)
    assert fences(reminder)[0] == ("", "/tercet continue\n")
    assert wording.resume_commands(ASKING)[0] == f"tercet resume {ASKING.id} continue"
    assert "continue" not in comments.summary(SAMPLES["paused"], {}) + oneshot.page(ASKING, {})


def test_sarif_annotations_and_explain_tell_of_purpose_and_lowered_severity():
    for text in (json.dumps(sarif.log(DEEP)), annotations.annotations(DEEP)):
        told = ("The receipt names the coupon", "less surrounding code", "Lowered from critical", "fixes this too")
        assert [part for part in told if part not in text] == []
    assert sarif.log(DEEP)["runs"][0]["results"][0]["properties"]["patch"] == as_diff(WIDE.edits)
    text = explain.text(explain.Explanation(finding=WIDE, review_id=DEEP.id))
    assert ("Lowered from: critical" in text, as_diff(WIDE.edits) in text) == (True, True)


def test_the_summary_links_to_the_console_where_there_is_one():
    url = "https://tercet.example.com/reviews/3f9a1c07be"
    assert f"[Open in the console]({url})" in comments.summary(CLEAN, {}, console=url)
    assert "console" not in comments.summary(CLEAN, {})


def test_a_request_that_was_made_again_is_listed_once():
    asked = [Decision(answer="continue", author=author, round=n) for n, author in enumerate(["lead", "lead", "ops"])]
    assert Contents(SAMPLES["asking"].but(decisions=asked)).decisions == asked[1:]
