"""What a single run posts. No daemon reads the replies, so it offers no commands."""

from collections.abc import Mapping

from reports.formats.markdown_sections import Page
from reports.formats.markdown_writer import blocks
from reports.pull_request import comments, markers
from review.excerpt import Excerpts
from review.finding import Finding
from review.record import Review


def page(review: Review, threads: Mapping[str, str], excerpts: Excerpts | None = None) -> str:
    """The summary, short enough for a comment, and so for a job summary."""
    return comments.fitted(
        lambda write: blocks(markers.SUMMARY, Page(review, write, threads, resumable=False, excerpts=excerpts).render())
    )


def inline(finding: Finding, *, one_click: bool = True) -> str:
    return comments.thread_opening(finding, one_click=one_click)
