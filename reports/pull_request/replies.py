"""What Tercet says in answer to a command, in Markdown."""

import re
from collections.abc import Iterable

from reports import escape
from reports.formats.markdown_writer import Writer, blocks
from reports.pull_request.comments import LIMIT
from review.memory import Lesson
from review.record import Answer, Review

STRANGER = "Commands are for this pull request's author, people with write access and the team's approvers."
MEMBERS_ONLY = "Deciding, dismissing and remembering need write access, or a place among `approvers` in `.tercet.yml`."
APPROVERS_ONLY = "This team lets only its `approvers` in `.tercet.yml` decide. Ask one of them."
APPROVERS_OVERRIDE = (
    "An override needs a place among `approvers` in `.tercet.yml` or, where that names nobody, write access."
)
OWN_OVERRIDE = "This is your own change, so another approver must override it."
OWN_DISMISSAL = "This team does not let authors set aside findings on their own change. Push a fix, or ask a reviewer."
OWN_ESCALATION = "This is your own change, so someone else with write access, or an approver, must answer."
OWN_FINDING = (
    "This is your own change, and the finding is critical or was put to a person. "
    "Push a fix, or ask someone else with write access, or an approver, to dismiss it."
)
CLOSED = "This pull request is closed. Reopen it, and it is reviewed again."
DRAFT = "Drafts are not reviewed. Mark this one as ready, and the review starts."
ONCE_A_COMMIT = "This commit has been reviewed again already. Push a change, or ask someone with write access."
PAUSED = "Paused: pushes to this pull request are not reviewed until `/tercet unpause`."
NOT_PAUSED = "This pull request is not paused. For a fresh review, write `/tercet review`."
ALL_PAUSED = "The whole repository is paused. Only Tercet's operator can lift that, with `tercet unpause`."
FAILED = "That command could not be carried out, and nothing was changed. Try a new comment; the log has the cause."

_WORDS: dict[Answer, str] = {"request-changes": " what to change", "revise": " what to look at"}


def marker(comment: str) -> str:
    return f"<!-- tercet:reply {comment} -->"


def addressed(login: str, reply: str) -> str:
    return f"@{login} {reply}"


def joined(replies: Iterable[str]) -> str:
    """The replies to the commands of one comment, each once, for as long as they fit."""
    whole = ""
    for reply in dict.fromkeys(replies):
        if len((longer := blocks(whole, reply)).encode()) > LIMIT - 500:
            return blocks(whole, "The rest is too long for one comment. `tercet explain` prints a finding in full.")
        whole = longer
    return whole


def refused(cause: str) -> str:
    return Writer(max_items=1).line(cause)


def unknown(name: str, nearest: str) -> str:
    return f"There is no command {escape.code(name[:40])}. Did you mean `/tercet {nearest}`? `/tercet help` lists them."


def wrong_commit(answer: Answer, text: str, head: str) -> str:
    """`text` is what followed the command's name. Its note is kept, so that the cure is ready to copy."""
    named = re.match(r"`?([0-9a-f]{7,64}|sha)\b`?", text, re.IGNORECASE)
    word = text.split(maxsplit=1)[0] if text else ""
    note = escape.flat(text[named.end() :] if named else text.removeprefix(word if head.startswith(word) else ""))
    if named and named[1].lower() != "sha":
        why = f"`{named[1][:12]}` is not the head of this pull request. Look at `{head[:7]}`, and if your answer holds:"
    else:
        why = "A decision is about one commit, named by seven or more characters of its SHA. For the current head:"
    return blocks(
        why, escape.fence(f"/tercet {answer} {head[:7]}{f' {note[:600]}' if note else _WORDS.get(answer, '')}")
    )


def unreviewed(head: str) -> str:
    return f"`{head[:7]}` has not been reviewed yet. Wait for the summary, or ask for it with `/tercet review`."


def under_way(head: str) -> str:
    return f"A review of `{head[:7]}` is already under way."


def which_finding(usage: str, review: Review) -> str:
    if not review.open_findings:
        return f"The review of `{review.change.head[:7]}` has no open findings."
    write = Writer(max_items=12)
    listed = write.bullets(
        review.open_findings, lambda finding: f"{escape.code(finding.id)} {write.line(finding.label)}"
    )
    return blocks(f"Which finding? Reply in its thread, or write `/tercet {usage}` with one of these:", listed)


def remembered(lesson: Lesson) -> str:
    scope = ", ".join(escape.code(glob.removeprefix("/")[:300]) for glob in lesson.paths) or "the whole repository"
    return f"Remembered for {scope}, as lesson `{lesson.id}`."


def manual(head: str) -> str:
    sha = head[:7]
    return f"""Write a command at the start of a line, in a new comment.

| Command | What it does |
|---|---|
| `/tercet approve {sha}` | Answers Tercet's question: this commit may merge |
| `/tercet request-changes {sha} reason` | Answers it: this commit must change |
| `/tercet revise {sha} note` | Has the specialists look again, with your note |
| `/tercet continue` | Pays for reading the files that the budget left unread |
| `/tercet dismiss reason` | Drops a finding for good. Reply in its thread, or put its id first |
| `/tercet remember text` | Teaches later reviews. Put a path or glob first to narrow it |
| `/tercet explain` | Shows what is behind a finding. Reply in its thread, or add its id |
| `/tercet review` | Reads the whole change again |
| `/tercet pause`, `/tercet unpause` | Stops and restarts the reviews of this pull request |

The first six need write access or a place among the team's approvers."""
