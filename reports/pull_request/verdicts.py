"""The outcomes of single runs. They have no database, so each records its verdict in the summary for the next."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple, cast

from reports import escape, wording
from reports.formats import annotations as commands
from reports.formats.markdown_writer import Writer, blocks
from reports.pull_request import notes, oneshot
from review.change import Change
from review.policy.gate import WORST_FIRST, State, state_of
from review.record import Review
from review.value import digest

MAX_STATUS_TEXT = 115
"""It leaves room for the run's mark within GitHub's 140 characters."""
WORDS: dict[str, str] = {str(verdict): words for verdict, words in wording.VERDICTS.items()} | {"SKIPPED": "Skipped"}
_RECORD = re.compile(rf"<!-- tercet:judged (\w+) (\w+) ({'|'.join(WORDS)}) ({'|'.join(WORST_FIRST)}) -->\s*\Z")


class Outcome(NamedTuple):
    """How one pull request has fared."""

    number: int
    state: State
    verdict: str | None
    text: str
    review: Review | None = None
    """None if it was judged before this run."""


class Recorded(NamedTuple):
    head: str
    target_hash: str
    outcome: Outcome

    def is_about(self, change: Change) -> bool:
        return (self.head, self.target_hash) == (change.head, _target_hash(change))


def of(review: Review) -> Outcome:
    return Outcome(review.change.pull_number, state_of(review), review.current_verdict, notes.status(review), review)


def worst(outcomes: Sequence[Outcome]) -> Outcome:
    """The outcome with the worst state. Of equals, the first."""
    return min(outcomes, key=lambda outcome: WORST_FIRST.index(outcome.state))


def record(review: Review) -> str:
    """The hidden end of a summary. Empty if the review has decided nothing."""
    word = "SKIPPED" if review.status == "skipped" else review.current_verdict
    change = review.change
    return f"<!-- tercet:judged {change.head} {_target_hash(change)} {word} {state_of(review)} -->" if word else ""


def recorded(summary: str, number: int) -> Recorded | None:
    if not (found := _RECORD.search(summary)):
        return None
    head, target_hash, word, state = found.groups()
    unread = " No model read this change." if state == "error" else ""
    text = f"{WORDS[word]} at {head[:7]}.{unread}"
    return Recorded(head, target_hash, Outcome(number, cast("State", state), None if word == "SKIPPED" else word, text))


def status(outcome: Outcome) -> str:
    return f"{textwrap.shorten(outcome.text, MAX_STATUS_TEXT, placeholder='…')} (run on #{outcome.number})"


def is_a_runs_status(description: str) -> bool:
    """Whether a single run set the status, and not a daemon or a person."""
    return bool(re.search(r" \(run on #\d+\)$", description))


def shared(outcome: Outcome) -> str:
    return (
        f"#{outcome.number} has the same commit, and a check belongs to the commit. #{outcome.number}: {outcome.text}"
    )


def line(outcome: Outcome) -> str:
    return escape.flat(f"#{outcome.number}: {outcome.text}")


def page(outcomes: Sequence[Outcome]) -> str:
    """A job summary, with the whole of each review that this run had to make."""
    lines = "\n".join(f"- {Writer(1).line(line(outcome))}" for outcome in outcomes)
    return blocks("## Tercet", lines, *(oneshot.page(outcome.review, {}) for outcome in outcomes if outcome.review))


def annotations(outcomes: Sequence[Outcome]) -> str:
    return "".join(
        commands.annotations(outcome.review)
        if outcome.review
        else commands.command("notice", line(outcome), title="Tercet")
        for outcome in outcomes
    )


def _target_hash(change: Change) -> str:
    return digest(change.target or "", change.base or "")
