"""The sliding window: what the latest reviews found in a change's files, and what people decided, in a few lines."""

import re
from collections.abc import Collection, Sequence

from review.finding import Finding
from review.memory import Entry, Note
from review.prompt.render import show_prose
from review.record import Decision, Review

MAX_REVIEWS = 5
MAX_CHARACTERS = 2_400
"""About 600 tokens."""
MAX_SHOWN_FINDINGS, MAX_STORED_FINDINGS, MAX_DECISIONS, MAX_DECISION_PATHS = 3, 30, 2, 50
"""Of one review."""
HEADING = (
    "What earlier reviews of other changes confirmed in these files, and what people decided. "
    "It is background: report only what the code before you shows."
)
VERBS = {"approve": "approved the change", "request-changes": "requested changes"}


def entry(review: Review) -> Entry:
    """What memory keeps of a finished review.

    Leaves out dismissed findings and people's notes, which are lessons, so that `forget` is the end of them.
    """
    assert review.verdict
    confirmed = [finding for finding in review.findings if finding.ruled("confirmed") and not finding.dismissal]
    confirmed.sort(key=lambda finding: finding.order)
    decisions = [decision for decision in review.all_decisions if decision.answer in VERBS]
    return Entry(
        review=review.id,
        change=f"#{review.change.number}" if review.change.number else review.change.head[:7],
        verdict=review.verdict,
        findings=[_finding_note(finding) for finding in confirmed[:MAX_STORED_FINDINGS]],
        decisions=[_decision_note(review, decision, confirmed) for decision in decisions[-MAX_DECISIONS:]],
        at=review.created_at,
    )


def window(newest_first: Sequence[Entry], paths: Collection[str]) -> str:
    """What these entries say about these files, under the cap. Empty if they say nothing."""
    text = HEADING
    for past in (entry.about(paths) for entry in newest_first):
        notes = [f"- {note.text}" for note in (*past.findings[:MAX_SHOWN_FINDINGS], *past.decisions)]
        lines = show_prose("\n".join([f"{past.change}, {past.at:%Y-%m-%d}:", *notes]), MAX_CHARACTERS // 2)
        if notes and len(text) + len(lines) < MAX_CHARACTERS:
            text += f"\n{lines}"
    return "" if text == HEADING else text


def _finding_note(finding: Finding) -> Note:
    outcome = " (since fixed)" if finding.fixed_in else ""
    return Note(
        text=f"{finding.severity} in {_safe_path(finding.path)}: {_title(finding)}{outcome}", paths=[finding.path]
    )


def _decision_note(review: Review, decision: Decision, confirmed: Sequence[Finding]) -> Note:
    """A note on a decision. It concerns the files that gave cause to ask, or else the whole change."""
    seen = [finding for finding in review.findings if finding.key in decision.covers and not finding.dismissal]
    sensitive = [file.path for file in review.files if file.sensitive]
    paths = [finding.path for finding in seen] + sensitive
    paths = paths or [file.path for file in review.files if file.state != "excluded"]
    text = f"{decision.author} {VERBS[decision.answer]}"
    if worst := next((finding for finding in confirmed if finding in seen), None):
        text += f" {'despite' if decision.answer == 'approve' else 'over'} “{_title(worst)}”"
    elif sensitive:
        text += f", when asked about the sensitive path {_safe_path(sensitive[0])}"
    return Note(text=text, paths=list(dict.fromkeys(paths))[:MAX_DECISION_PATHS])


def _title(finding: Finding) -> str:
    return " ".join(finding.title.split())[:100]


def _safe_path(path: str) -> str:
    """The path if it is a plain one, or else "a file": an author can make a path read as a sentence."""
    return path if re.fullmatch(r"[\w./-]{1,80}", path) else "a file"
