"""A whole review as a Markdown file."""

from reports.formats.markdown_sections import Page
from reports.formats.markdown_writer import Writer
from review.excerpt import Excerpts
from review.record import Review


def report(review: Review, *, resumable: bool = True, excerpts: Excerpts | None = None) -> str:
    """The review as Markdown.

    One that is not `resumable` shows its questions without the commands that would answer them.
    """
    return Page(review, Writer(), resumable=resumable, excerpts=excerpts).render() + "\n"
