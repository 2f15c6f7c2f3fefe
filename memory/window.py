"""The sliding window: what the latest reviews of a repository came to, in a few capped lines."""

import re
from collections.abc import Sequence

from review.memory import Entry
from review.prompt.render import show_prose
from review.record import Review

REVIEWS = 5
MAX_FINDINGS = 3
MAX_CHARACTERS = 2_400
"""About 600 tokens."""


def entry(review: Review) -> Entry:
    assert review.verdict
    confirmed = [each for each in review.open_findings if each.ruled("confirmed")]
    return Entry(
        review=review.id,
        change=f"#{review.change.number}" if review.change.number else review.change.head[:7],
        verdict=review.verdict,
        findings=[f"{each.severity} in {_plain(each.path)}: {each.title[:100]}" for each in confirmed[:MAX_FINDINGS]],
        decisions=[f"{each.author} answered {each.answer}" for each in review.decisions[-2:]],
        at=review.created_at,
    )


def window(newest_first: Sequence[Entry]) -> str:
    text = "The latest reviews in this repository, as background only:"
    for each in newest_first[:REVIEWS]:
        lines = show_prose("\n- ".join([f"{each.change}: {each.verdict}", *each.findings, *each.decisions]), 1_200)
        if len(text) + len(lines) >= MAX_CHARACTERS:
            break
        text += f"\n{lines}"
    return text if newest_first else ""


def _plain(path: str) -> str:
    """A path can be a sentence, if its author wants it to be."""
    return path if re.fullmatch(r"[\w./-]{1,80}", path) else "a file"
