"""No text becomes a quick action, and making sure of that changes nothing that people see or apply."""

from hypothesis import given, seed, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from integrations.gitlab import markdown
from reports import escape
from reports.pull_request import markers

PIECES = ["/merge", "/close ", "//", "\n", "\n", "\r", "```", "````", "~~~", "\t", " ", "a", "<b>", ">>>", "suggestion"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(message=texts, fix=texts, above=st.integers(0, 2))
def test_a_comment_holds_no_quick_action_and_reads_as_it_was_written(message, fix, above):
    parts = markers.for_finding("a1"), escape.prose(message), escape.fence(fix, "suggestion")
    body = "\n\n".join(parts)

    sent = markdown.without_quick_actions(markdown.for_range(body, above))

    assert [line for line in sent.replace("\r", "").split("\n") if line.startswith("/")] == []
    assert (markdown.as_written(sent), markdown.lines_above(sent)) == (body, above)
    assert MarkdownIt().render(markdown.without_quick_actions(body)) == MarkdownIt().render(body)


def test_text_that_was_never_escaped_holds_none_either():
    assert markdown.without_quick_actions("\n/merge\r/close\n```\n/approve") == "\\/merge\n /close\n ```\n /approve"


def test_a_range_that_gitlab_would_cut_short_gets_no_button():
    assert "suggestion" not in markdown.for_range(f"Title\n\n{escape.fence('x', 'suggestion')}", 101)


def test_references_to_milestones_and_epics_are_text():
    assert escape.line("%1, %release and &2 rose 5%") == r"\%1, \%release and \&2 rose 5%"
