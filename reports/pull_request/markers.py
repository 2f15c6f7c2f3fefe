"""Hidden marks by which Tercet knows its own comments again.

A marker counts only at the very start or end of a body, where neither a quotation nor a model's text can stand.
Anyone can type one there, so the caller must also check who wrote the comment.
"""

import re
from urllib.parse import quote, unquote

from review.record import Review

SUMMARY = "<!-- tercet:summary -->"
CLOSED = "<!-- tercet:closed -->"


def for_finding(finding: str) -> str:
    return _write("finding", finding)


def for_review(review: str) -> str:
    return _write("review", review)


def for_verdict(review: Review) -> str:
    """One review can reach a verdict again after each answer from a person."""
    return _write("verdict", f"{review.id}.{len(review.decisions)}.{review.verdict}")


def for_reminder(questions: str) -> str:
    return _write("reminder", questions)


def states_verdict(body: str, review: Review) -> bool:
    return body.endswith(for_verdict(review))


def closes_thread(body: str) -> bool:
    return body.endswith(CLOSED)


def is_summary(body: str) -> bool:
    return body.startswith(SUMMARY)


def finding_id(body: str) -> str | None:
    return _read("finding", body)


def review_id(body: str) -> str | None:
    return _read("review", body)


def _write(kind: str, name: str) -> str:
    return f"<!-- tercet:{kind} {quote(name, safe='')} -->"


def _read(kind: str, body: str) -> str | None:
    match = re.match(rf"<!-- tercet:{kind} (\S+) -->", body)
    return unquote(match[1]) if match else None
