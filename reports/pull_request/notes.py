"""The short messages around a review: its status, its threads' last words, and the calls for a person."""

import html
import re
from collections.abc import Sequence
from urllib.parse import quote

from reports import escape, wording
from reports.formats.markdown_writer import Writer, blocks
from reports.pull_request import markers
from review.record import Question, Review

STUCK = "GitHub did not let Tercet dismiss its earlier review, which no longer applies. A maintainer can dismiss it."
LISTED_QUESTIONS = 5


def status(review: Review) -> str:
    """Plain text, with what matters first, since GitHub shows only the start."""
    unread = "No model read this change." if review.current_verdict and review.model is None else ""
    return escape.flat(f"{wording.headline(review)}. {unread} {review.reason}")


def fixed(head: str) -> str:
    return blocks(f"Fixed in {escape.code(head[:7])}.", markers.CLOSED)


def unblocked(head: str) -> str:
    return f"Tercet no longer blocks this pull request as of {head[:7]}. See its summary."


def unapproved(head: str) -> str:
    return f"Tercet's approval does not hold for {head[:7]}."


def reminder(review: Review, questions: Sequence[Question]) -> str:
    write = Writer(LISTED_QUESTIONS)
    return blocks(
        "**Tercet is still waiting for a person.** This is the only reminder.",
        write.bullets(questions, lambda question: write.line(question.text)),
        "The summary above has the details. To answer, comment with one of these:",
        *map(escape.fence, wording.comment_commands(review)),
    )


def chat(review: Review, questions: Sequence[Question], *, again: bool) -> str:
    """In Slack's markup."""
    change = review.change
    name = f"<{quote(change.url, safe=':/')}|{_inert(change.label)}>" if change.url else _inert(change.label)
    title = f": {_inert(change.title)}" if change.title else ""
    left = len(questions) - LISTED_QUESTIONS
    return "\n".join(
        [
            f"Tercet {'is still waiting for' if again else 'needs'} a person on {name}{title}",
            *(f"• {_inert(question.text)}" for question in questions[:LISTED_QUESTIONS]),
            *([f"• and {left:,} more"] if left > 0 else []),
            f"`tercet show {review.id}` prints the details and the commands that answer."
            if change.number is None
            else "Answer on the pull request, where the summary has the details and the commands.",
        ]
    )


def _inert(text: str) -> str:
    """A zero-width space stops the mentions and links that chat servers find in plain text."""
    short = Writer(1).clip(escape.flat(text), 300)
    return re.sub(r"@|:(?=//)|\](?=\()|www(?=\.)", "\\g<0>\u200b", html.escape(short, quote=False))
