"""The sliding window: what the latest reviews of a repository came to, in a few capped lines."""

import re
from collections.abc import Sequence

from review.memory import Entry
from review.prompt.render import show_prose
from review.record import Review

MAX_REVIEWS = 5
MAX_FINDINGS = 3
MAX_CHARACTERS = 2_400
"""About 600 tokens."""


def entry(review: Review) -> Entry:
    assert review.verdict
    confirmed = [finding for finding in review.open_findings if finding.ruled("confirmed")]
    return Entry(
        review=review.id,
        change=f"#{review.change.number}" if review.change.number else review.change.head[:7],
        verdict=review.verdict,
        findings=[
            f"{finding.severity} in {_safe_path(finding.path)}: {finding.title[:100]}"
            for finding in confirmed[:MAX_FINDINGS]
        ],
        decisions=[f"{decision.author} answered {decision.answer}" for decision in review.decisions[-2:]],
        at=review.created_at,
    )


def window(newest_first: Sequence[Entry]) -> str:
    text = "The latest reviews in this repository, as background only:"
    for past in newest_first[:MAX_REVIEWS]:
        lines = show_prose("\n- ".join([f"{past.change}: {past.verdict}", *past.findings, *past.decisions]), 1_200)
        if len(text) + len(lines) >= MAX_CHARACTERS:
            break
        text += f"\n{lines}"
    return text if newest_first else ""


def _safe_path(path: str) -> str:
    """The path if it is a plain one, or else "a file": an author can make a path read as a sentence."""
    return path if re.fullmatch(r"[\w./-]{1,80}", path) else "a file"
