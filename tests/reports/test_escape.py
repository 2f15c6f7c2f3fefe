import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reports import escape, wording
from reports.formats import terminal
from reports.pull_request import comments
from review.assessment import Assessment
from review.finding import Ruling
from review.fix import Edit
from review.intent import Intent, Requirement, RequirementsCheck
from review.record import Decision, FileState, Question
from tests.reports.samples import DISCOUNT, PAUSED, dependency
from tests.reports.test_messages import printed

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"`\\*_[]()<>!|~#@&-+=:.1a \t\n\r\x1b\u202e",
    *["```", "\n\n", "    ", "@team", "#12", "GH-3", "https://example.com", "www.example.com", "&#64;", "&commat;"],
    *["![a](b)", "[a]: b", "</details>", "<!-- tercet:summary -->", "\n```suggestion\nx\n```\n", "/tercet approve"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def tokens(body):
    return [token for block in PARSER.parse(body) for token in (block, *(block.children or ()))]


def saying(text):
    finding = DISCOUNT.but(title=text, message=text, path=text, quote=f"x{text}", fix=None)
    edits = (Edit(path="a.py", line=1, old=(text,), new=("```",)),)
    lowered = Ruling(kind="confirmed", reason=text, lowered_from="critical")
    stated = [Requirement(text=f"x{text}", source=text, state=state, reason=text) for state in wording.STATES]
    return PAUSED.but(
        status="running",
        reason=text,
        overview=text,
        intent=Intent(failing_checks=(text,)),
        purpose=RequirementsCheck(requirements=stated, failure=f"x{text}"),
        dependencies=[dependency(text, kind, text, text, path=kind + text) for kind in ("up", "source", "hash")],
        assessments=(Assessment(specialist="quality", patches={text: ""}, lean=True),),
        notices=(f"y{text}",),
        findings=(finding, finding.but(id="inline"), finding.but(id="wide", edits=edits, ruling=lowered)),
        files=(FileState(path=text, state="excluded", reason=text), FileState(path=text, state="reviewed")),
        questions=(Question(kind="sensitive", text=f"x{text}", why=text, paths=(text,)),),
        decisions=(Decision(answer="revise", author=text, note=text),),
    )


@seeded
@given(texts)
def test_any_text_stays_text(text):
    for token in tokens(escape.prose(text)):
        assert token.type in {
            "paragraph_open",
            "paragraph_close",
            "inline",
            "text",
            "softbreak",
            "code_inline",
            "fence",
        }
        assert token.type != "fence" or token.info == ""
        assert token.type != "text" or not re.search(r"@\w|#\d|GH-\d|://|www\.\w|/tercet", token.content)


@seeded
@given(texts.map(lambda text: text.replace("`", "")))
def test_nothing_is_lost(text):
    shown = "".join(token.content for token in tokens(escape.line(text)) if token.type != "inline")
    assert shown == escape.flat(text)


@settings(seeded, max_examples=100)
@given(texts)
def test_no_text_changes_the_structure_of_a_summary(text):
    def structure(text):
        body = comments.summary(saying(text), {"inline": "https://example.com/1"})
        kinds = ("html", "link", "image", "heading", "table", "bullet", "ordered", "blockquote", "hr")
        return [
            (token.type, token.content.strip(), token.attrs) for token in tokens(body) if token.type.startswith(kinds)
        ]

    assert structure(text) == structure("plain")
    for token in tokens(comments.summary(saying(text), {})):
        assert token.type != "text" or not re.search(r"@\w|#\d|GH-\d|://|www\.\w|/tercet", token.content)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("`total()` skips max_items (see cart.py:12), so a > b & c.", None),
        ("Ask @maintainer about #12.", "Ask `@maintainer` about `#12`."),
        ("1. <b>", r"1\. \<b>"),
    ],
)
def test_prose_stays_readable(text, source):
    assert escape.line(text) == (source or text)


def test_a_terminal_shows_controls_and_markup_as_text():
    shown = printed(terminal.report(saying("[red]:smile:\x1b[2J\x9b\u202e\r")))
    assert r"[red]:smile:\x1b[2J\x9b\u202e\r" in shown
    assert not set(shown) & set("\x1b\x9b\u202e\r")
