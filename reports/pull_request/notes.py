"""The short messages around a review: its status, its threads' last words, and the calls for a person."""

import html
import re
from collections.abc import Sequence
from urllib.parse import quote

from reports import escape, wording
from reports.formats.markdown_writer import Writer, blocks
from reports.pull_request import markers
from review.finding import Finding
from review.policy.gate import Gate
from review.record import Question, Review

LISTED_QUESTIONS = 5


def gate(wanted: Gate) -> str:
    """The description of a commit's status. It names the change that it is owed to, if there are several."""
    change, review, paused, override, stalled = wanted.worst
    if override:
        text = escape.flat(f"Overridden by {override.author}: {override.reason}")
    elif review is None:
        cure = "Reviews are paused." if paused else "A push or `/tercet review` starts one."
        text = "A draft gets its verdict when it is marked ready." if change.draft else f"Not reviewed. {cure}"
    elif stalled:
        text = f"Waiting for the model or a budget. An approver can pass it: /tercet override {change.head[:7]} reason"
    elif review.is_undecided:
        text = status(review.but(status="running", reason=""))
    else:
        text = status(review)
    return f"#{change.number}: {text}" if wanted.shared else text


def status(review: Review) -> str:
    """The gate's description: plain text, with what matters first, since a forge shows only the start."""
    unread = "No model read this change." if review.current_verdict and review.model is None else ""
    return escape.flat(f"{wording.headline(review)}. {unread} {review.reason}")


def closing(finding: Finding, review: Review) -> str:
    """The last reply in a finding's thread."""
    return blocks(_outcome(finding, review), markers.CLOSED)


def settled(opening: str, finding: Finding, review: Review) -> str:
    """A thread's first comment with its outcome on top, for a forge where Tercet cannot reply or resolve."""
    marks, _, text = opening.partition("\n\n")
    return blocks(marks, f"> **{_outcome(finding, review)}** You can resolve this conversation.", text, markers.CLOSED)


def _outcome(finding: Finding, review: Review) -> str:
    if finding.dismissal:
        return f"{finding.dismissal.kind.capitalize()} by {Writer(1).path(finding.dismissal.author)}."
    unpushed = finding.fixed_in == review.change.head == review.since
    if not finding.fixed_in or (unpushed and finding.fixed_by):
        return "Withdrawn after another look."
    if unpushed:
        return "No longer part of the change under review."
    return f"Fixed in {escape.code(finding.fixed_in[:7])}."


def stuck(forge: str) -> str:
    return (
        f"{forge} did not let Tercet dismiss its earlier review, which no longer applies. A maintainer can dismiss it."
    )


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
    """The call for a person, in Slack's markup."""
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
    """Makes text safe for a chat. A zero-width space stops the mentions and links that servers find in plain text."""
    short = Writer(1).clip(escape.flat(text), 300)
    return re.sub(r"@|:(?=//)|\](?=\()|www(?=\.)", "\\g<0>\u200b", html.escape(short, quote=False))
