"""What a single run posts. No daemon reads the replies, so it offers no commands, and nothing is stored,
so each comment carries the marks by which the next run knows it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from reports.formats.markdown_sections import Page
from reports.formats.markdown_writer import blocks
from reports.pull_request import comments, markers
from review.finding import Finding
from review.record import Review
from review.value import digest

MIN_LETTERS = 6


class Thread(NamedTuple):
    finding: str
    severity: str
    marks: frozenset[str]
    heading: str


def page(review: Review, threads: Mapping[str, str]) -> str:
    """The summary, short enough for a comment, and so for a job summary."""
    return comments.fitted(
        lambda write: blocks(markers.SUMMARY, Page(review, write, threads, resumable=False).render())
    )


def inline(finding: Finding, *, one_click: bool = True) -> str:
    quoted = f"<!-- tercet:code {finding.severity} {' '.join(sorted(marks(finding)))} -->"
    return comments.thread_opening(finding, f"{markers.for_finding(finding.id)}\n{quoted}", one_click=one_click)


def thread(body: str) -> Thread | None:
    finding, found = markers.finding_id(body), re.match(r".*\n<!-- tercet:code (\w+) ([0-9a-f ]+) -->\s*(.*)", body)
    return Thread(finding, found[1], frozenset(found[2].split()), found[3]) if finding and found else None


def marks(finding: Finding) -> frozenset[str]:
    """A hash of each telling line that a finding quotes, since a model may quote more or less of the same code."""
    lines = ["".join(line.split()) for line in finding.quote.split("\n")]
    telling = [line for line in lines if sum(map(str.isalnum, line)) >= MIN_LETTERS] or ["".join(lines)]
    return frozenset(digest(finding.path, finding.side, line, length=8) for line in telling)
