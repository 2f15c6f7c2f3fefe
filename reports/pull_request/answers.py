"""What Tercet says in answer to a person's own words, in Markdown. What became of a finding is always said by code."""

import re
from typing import Literal

from reports import escape
from reports.formats.markdown_writer import Writer, blocks
from review.english import count
from review.finding import Finding, Ruling

WhyKept = Literal["certain", "critical", "asked", "refused", "moved"]
"""Why an objection cannot withdraw a finding, whatever the verifier makes of it."""

NO_MODEL = "Tercet runs without a model here, so it cannot answer in words. `/tercet help` lists what still works."
TURNED_OFF = "Answers in words are turned off here. `/tercet help` lists what still works."
FAILED = "I could not work out an answer, and nothing was changed. Try a new comment; Tercet's log has the cause."
NO_EVIDENCE = "I found no code that supports this. Comments, documents and tests do not count."
CHECKED_BEFORE = "Your objection has been checked against this code already, and that is done once."

_WHY_KEPT: dict[WhyKept, str] = {
    "certain": "a static check is certain of it, and no reply withdraws that",
    "critical": "it is critical, and your reply alone cannot withdraw it",
    "asked": "it was put to a person, and your reply alone cannot withdraw it",
    "refused": "a person has requested changes over it",
    "moved": "the review moved on while I looked, so say it again if it still applies",
}
_MARKER = re.compile(r"<!-- tercet:answer (\S+) -->")


def marker(comment: str) -> str:
    return f"<!-- tercet:answer {comment} -->"


def answered_comment(body: str) -> str | None:
    """The key of the comment that one of Tercet's answers is to."""
    return match[1] if (match := _MARKER.match(body)) else None


def comment(key: str, login: str, answer: str) -> str:
    # A fence is one only at the start of a line.
    gap = "\n\n" if answer.startswith("```") else " "
    return blocks(marker(key), f"@{login}{gap}{answer}")


def comment_about(key: str, login: str, answer: str, finding: Finding, thread_url: str | None) -> str:
    """An answer that stands outside its finding's thread."""
    label = Writer(1).line(finding.label)
    return blocks(marker(key), f"@{login}, on {escape.link(label, thread_url) if thread_url else label}:", answer)


def answer(text: str, code: str | None, finding: Finding | None) -> str:
    """The model's words, above a footer that is true whatever they claim."""
    write = Writer(1)
    fix = escape.fence(write.clip(code.strip("\n"), 4_000)) if code and code.strip() else ""
    state = _state(finding) if finding else "An answer changes no finding or verdict"
    untried = " · This code has not been run" if fix else ""
    return blocks(write.prose(text), fix, f"<sub>Tercet · {state}{untried}</sub>")


def withdrawn(ruling: Ruling) -> str:
    return blocks(refutation(ruling), "**The finding is withdrawn.**")


def refutation(ruling: Ruling) -> str:
    write = Writer(1)
    return blocks(
        write.prose(ruling.reason), f"In {write.path(ruling.evidence_path or '')}:", write.code(ruling.evidence)
    )


def reasoning(text: str) -> str:
    return Writer(1).prose(text)


def upheld(found: str, finding: Finding, why_kept: WhyKept | None, *, may_dismiss: bool, in_thread: bool) -> str:
    """The answer that keeps a finding open. `found` is Markdown. It offers only commands that this person may use."""
    stays = f"**The finding stays open:** {_WHY_KEPT[why_kept]}." if why_kept else "**The finding stays open.**"
    named = "" if in_thread else f" {finding.id}"
    if may_dismiss:
        cure = f"If it is wrong, write `/tercet dismiss{named} reason`; if it can wait, `/tercet waive{named} reason`."
    else:
        cure = "Push a fix, or ask a reviewer who may decide on this pull request to dismiss it."
    return blocks(found, f"{stays} {cure}")


def change_capped(limit: int) -> str:
    return (
        f"I have read {count(limit, 'comment')} on this pull request, which is the limit (`TERCET_MAX_REPLIES`), "
        "so I will answer no more here. Commands still work."
    )


def thread_capped(limit: int) -> str:
    return f"I have read {limit} of your comments here, so I will stop until the next push. Commands still work."


def unpaid(cause: str, setting: str) -> str:
    return f"I cannot answer: {escape.line(cause)}. Tercet's operator can raise `{setting}`. Commands still work."


def _state(finding: Finding) -> str:
    return f"{escape.code(finding.id)} is {'still open' if finding.is_open else 'closed'}"
