"""Hidden marks by which Tercet knows its own comments again.

A marker counts only at the very start or end of a body, where neither a quotation nor a model's text can stand.
Anyone can type one there, so the caller must also check who wrote the comment.
"""

import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from review.finding import Finding
from review.record import Review
from review.value import digest

SUMMARY = "<!-- tercet:summary -->"
CLOSED = "<!-- tercet:closed -->"
MIN_LETTERS = 6


class Thread(NamedTuple):
    finding: str
    severity: str
    marks: frozenset[str]
    heading: str


def for_finding(finding: str) -> str:
    return _write("finding", finding)


def for_thread(finding: Finding) -> str:
    """Names a finding and its code, so that its thread can be known with no record of it."""
    return f"{for_finding(finding.id)}\n<!-- tercet:code {finding.severity} {' '.join(sorted(code_marks(finding)))} -->"


def for_review(review: str) -> str:
    return _write("review", review)


def for_verdict(review: Review) -> str:
    """Names one verdict of a review, which reaches a new one after each answer from a person."""
    return _write("verdict", f"{review.id}.{len(review.decisions)}.{review.verdict}")


def for_reminder(questions: str) -> str:
    return _write("reminder", questions)


def closes_thread(body: str) -> bool:
    return body.endswith(CLOSED)


def is_summary(body: str) -> bool:
    return body.startswith(SUMMARY)


def finding_id(body: str) -> str | None:
    return _read("finding", body)


def review_id(body: str) -> str | None:
    return _read("review", body)


def thread(body: str) -> Thread | None:
    finding, found = finding_id(body), re.match(r".*\n<!-- tercet:code (\w+) ([0-9a-f ]+) -->\s*(.*)", body)
    return Thread(finding, found[1], frozenset(found[2].split()), found[3]) if finding and found else None


def code_marks(finding: Finding) -> frozenset[str]:
    """A hash of each telling line that a finding quotes, since a model may quote more or less of the same code."""
    lines = ["".join(line.split()) for line in finding.quote.split("\n")]
    distinctive = [line for line in lines if sum(map(str.isalnum, line)) >= MIN_LETTERS] or ["".join(lines)]
    return frozenset(digest(finding.path, finding.side, line, length=8) for line in distinctive)


def _write(kind: str, name: str) -> str:
    return f"<!-- tercet:{kind} {quote(name, safe='')} -->"


def _read(kind: str, body: str) -> str | None:
    match = re.match(rf"<!-- tercet:{kind} (\S+) -->", body)
    return unquote(match[1]) if match else None
