"""A whole review as a Markdown file."""

from reports.page import Page
from reports.writer import Writer
from review.record import Review


def report(review: Review, *, resumable: bool = True) -> str:
    """A review that is not `resumable` shows its questions without the commands that would answer them."""
    return Page(review, Writer(), resumable=resumable).render() + "\n"
