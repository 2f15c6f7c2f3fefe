"""Every message, as its reader sees it. `UPDATE_SNAPSHOTS=1 pytest tests/reports` rewrites the snapshots."""

import json
import os
from io import StringIO
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from reports import wording
from reports.commands.progress import Progress
from reports.formats import markdown, mcp, terminal
from reports.formats.json_review import document
from reports.pull_request import comments, markers, notes
from review.rules import Rules
from tests.reports.samples import (
    BLOCKED,
    CLEAN,
    DEEP,
    DISCOUNT,
    HUGE,
    NO_MODEL,
    PAUSED,
    RACE,
    SAMPLES,
    SHARING,
    THREADS,
    WIDE,
)


def check(name, text):
    path = Path(__file__).parent / "snapshots" / name
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")


def printed(renderable, width=80, **options):
    console = Console(file=StringIO(), width=width, force_terminal=False)
    console.print(renderable, **options)
    return console.file.getvalue()


def fences(body):
    return [(token.info, token.content) for token in MarkdownIt().parse(body) if token.type == "fence"]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_review_in_each_format(name):
    review = SAMPLES[name]
    text = printed(terminal.report(review, trace=review is BLOCKED))
    check(f"{name}.summary.md", comments.summary(review, THREADS, Rules(approvers=("lead", "acme/security"))))
    check(f"{name}.report.md", markdown.report(review))
    check(f"{name}.txt", text)
    assert " \n" not in text


def test_the_other_messages():
    check("inline-fix.md", comments.inline(DISCOUNT))
    check("inline-unconfirmed.md", comments.inline(RACE))
    check("inline-patch.md", comments.inline(WIDE))
    check("inline-shared.md", comments.inline(SHARING))
    check("deep.json", json.dumps(document(DEEP), indent=2))
    check("deep.mcp.txt", mcp.review_text(DEEP))
    check("asking.mcp.txt", mcp.review_text(SAMPLES["asking"]))
    check("review-body.md", comments.review_body(BLOCKED, 2))
    check("listing.txt", printed(terminal.listing(map(terminal.Row, SAMPLES.values()))))
    check("blocked.json", json.dumps(document(BLOCKED), indent=2))
    check("paused.outline.json", json.dumps(document(PAUSED, full=False), indent=2))


def test_the_notes_around_a_review():
    head = PAUSED.change.head
    hosted = PAUSED.but(change=PAUSED.change.but(url="https://github.com/acme/shop/pull/12"))
    local = PAUSED.but(change=PAUSED.change.but(repository="/srv/shop", number=None, branch="coupons"))
    check("statuses.txt", "\n".join(map(notes.status, SAMPLES.values())))
    check("withdrawals.txt", "\n".join([notes.unblocked(head), notes.unapproved(head), notes.stuck("GitHub")]))
    check("review-body-binding.md", comments.review_body(BLOCKED, 0, binding=True))
    check("fixed.md", notes.closing(PAUSED.findings[0].but(fixed_in=head), PAUSED))
    check("reminder.md", notes.reminder(PAUSED, PAUSED.questions))
    check("chat.txt", notes.chat(hosted, PAUSED.questions, again=False))
    check("chat-local-reminder.txt", notes.chat(local, PAUSED.questions, again=True))
    check("pushed.json", json.dumps(document(SAMPLES["pushed"]), indent=2))


def test_a_title_cannot_ping_or_link_in_chat():
    title = "<!channel> @here <https://example.com|x> ![a](b) & more\nApproved"
    text = notes.chat(PAUSED.but(change=PAUSED.change.but(title=title)), (), again=False)
    assert [each for each in ("<", "@here", "://", "](", "& ", "\nApproved") if each in text] == []


def test_a_huge_review_is_shortened_by_whole_items_and_keeps_its_commands():
    body = comments.summary(HUGE, THREADS)
    check("huge.summary.md", body.replace("It is off. " * 249, "[249 sentences] "))
    assert len(body) < 65_536
    assert all(("", f"{command}\n") in fences(body) for command in wording.comment_commands(HUGE))
    assert "left out for length" in body


@pytest.mark.parametrize("filler", ["`", "\x1b", "😀", "@a "])
def test_enormous_texts_still_fit(filler):
    text = filler * 70_000
    finding = RACE.but(title=text, message=text, quote=text, path=text, fix=text)
    assert len(comments.summary(PAUSED.but(reason=text, findings=(finding,) * 9, notices=(text,)), {})) < 65_536
    assert len(comments.inline(finding)) < 65_536
    assert "suggestion" not in dict(fences(comments.inline(finding)))


@pytest.mark.parametrize(("fix", "block"), [("", ""), ("\n", "\n"), ("a\r\nb\r\n", "a\nb\n"), ("```\nx", "```\nx\n")])
def test_a_suggestion_holds_exactly_the_fix(fix, block):
    assert fences(comments.inline(DISCOUNT.but(fix=fix))) == [("suggestion", block)]


def test_removed_code_gets_no_suggestion():
    assert fences(comments.inline(DISCOUNT.but(side="old"))) == []


def test_every_report_says_when_no_model_read_the_change():
    reports = [comments.summary(NO_MODEL, {}), comments.review_body(NO_MODEL, 0), markdown.report(NO_MODEL)]
    reports += [printed(terminal.report(NO_MODEL))]
    assert all("No model read this change" in each for each in reports)
    assert "No model read" not in markdown.report(NO_MODEL.but(status="failed", calls=CLEAN.calls))


def test_commands_are_offered_only_where_they_work():
    assert "tercet resume" not in markdown.report(PAUSED, resumable=False)
    assert "tercet resume" not in printed(terminal.report(PAUSED, resumable=False))
    assert "/tercet approve" not in comments.summary(PAUSED.but(status="superseded"), {})
    assert "tercet resume" not in comments.summary(PAUSED, {})


def test_a_narrow_terminal_keeps_commands_and_ids_whole():
    text = printed(terminal.report(PAUSED), width=40, crop=False)
    assert all(command in text for command in wording.resume_commands(PAUSED))
    assert CLEAN.id in printed(terminal.listing([terminal.Row(CLEAN)]), width=40)


def test_a_marker_counts_only_at_the_very_start():
    bodies = [comments.summary(CLEAN, {}), comments.inline(DISCOUNT), comments.review_body(CLEAN, 1)]

    def read(body):
        return markers.is_summary(body), markers.finding_id(body), markers.review_id(body)

    assert list(map(read, bodies)) == [(True, None, None), (False, DISCOUNT.id, None), (False, None, CLEAN.id)]
    assert {read(lead + body) for body in bodies for lead in ("> ", " ", "See:\n")} == {(False, None, None)}


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(on_terminal):
    console = Console(file=StringIO(), force_terminal=on_terminal, _environ={"TERM": "xterm"})
    with Progress(console) as progress:
        progress.update("security")
        progress.update("security", done=True)
        progress.update("never started", done=True)
    shown = console.file.getvalue()
    assert "security" in shown if on_terminal else shown == ""


def test_a_change_without_a_branch_names_its_commit_once():
    review = CLEAN.but(change=CLEAN.change.but(number=None, branch=""))
    assert printed(terminal.report(review)).count(review.change.head[:7]) == 1
