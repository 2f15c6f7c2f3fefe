"""What Tercet says in answer to a command, in Markdown."""

import re
from collections.abc import Iterable, Sequence

from reports import approval, escape
from reports.formats.markdown_writer import Writer, blocks
from reports.pull_request.comments import LIMIT
from review.change import Change
from review.finding import Finding
from review.memory import Lesson
from review.record import Review

MAX_LISTED = 12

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
FAILED = "Tercet could not act on that, and nothing was changed. Try again; the log has the cause."

NO_QUESTION = "What would you like to know? Write `/tercet ask` and your question."
OVERRIDE_ENDED = "The override has ended, and the gate follows the review again. Your request itself is not recorded:"
NOT_A_PERSONS = "No person set this finding aside, so there is nothing to undo. `/tercet review` looks at it afresh."
RESOLVED = "Resolved its thread."
"""The reason of a waiver that was given with the forge's button."""

_WORDS = {"request-changes": " what to change", "revise": " what to look at", "override": " reason"}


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


def wrong_commit(command: str, text: str, head: str) -> str:
    """The reply to a command that does not name the head. It keeps the note in `text`, so the fix can be copied."""
    named = re.match(r"`?([0-9a-f]{7,64}|sha)\b`?", text, re.IGNORECASE)
    word = text.split(maxsplit=1)[0] if text else ""
    note = escape.flat(text[named.end() :] if named else text.removeprefix(word if head.startswith(word) else ""))
    if named and named[1].lower() != "sha":
        why = f"`{named[1][:12]}` is not the head of this pull request. Look at `{head[:7]}`, and if your answer holds:"
    else:
        why = "A decision is about one commit, named by seven or more characters of its SHA. For the current head:"
    return blocks(why, command_for(command, head, note))


def name_the_target(change: Change, reason: str) -> str:
    why = (
        "This pull request's target has just changed, perhaps after you wrote. If your override holds for the new one:"
    )
    return blocks(why, command_for("override", change.head, f"into {change.target} {escape.flat(reason) or 'reason'}"))


def command_for(command: str, head: str, note: str = "") -> str:
    """A command about the head, ready to copy."""
    return escape.fence(f"/tercet {command} {head[:7]}{f' {note[:600]}' if note else _WORDS.get(command, '')}")


def how_to_hold(why_not: str, head: str) -> str:
    """Tells someone how to hold back a commit that another person has passed."""
    return f"{why_not} To hold it back all the same, write `/tercet review`, then `/tercet request-changes {head[:7]}`."


def unreviewed(head: str) -> str:
    return f"`{head[:7]}` has not been reviewed yet. Wait for the summary, or ask for it with `/tercet review`."


def under_way(head: str) -> str:
    return f"A review of `{head[:7]}` is already under way."


def which_finding(usage: str, review: Review) -> str:
    if not review.open_findings:
        return f"The review of `{review.change.head[:7]}` has no open findings."
    return _which(usage, review.open_findings)


def which_to_reopen(review: Review) -> str:
    aside = [finding for finding in review.findings if finding.dismissal]
    return _which("reopen ID", aside) if aside else "No finding here has been dismissed or waived."


def _which(usage: str, findings: Sequence[Finding]) -> str:
    return blocks(
        f"Which finding? Reply in its thread, or write `/tercet {usage}` with one of these:", listed(findings)
    )


def listed(findings: Sequence[Finding]) -> str:
    write = Writer(MAX_LISTED)
    return write.bullets(findings, lambda finding: f"{escape.code(finding.id)} {write.line(finding.label)}")


def also_passed(review: Review) -> str:
    """Names the findings that an approval of this review passes, though no question was about them."""
    asked = {question.finding for question in review.questions}
    findings = [
        finding
        for finding in approval.passed_by_approval(review)
        if finding.id not in asked and finding.key not in review.approved
    ]
    if not findings:
        return ""
    return blocks("Your approval also passes:", listed(findings))


def which_lesson(taught_here: Sequence[Lesson]) -> str:
    write = Writer(MAX_LISTED)
    lessons = write.bullets(taught_here, lambda lesson: f"{escape.code(lesson.id)} {write.line(lesson.text)}")
    how = "Name a lesson of this repository by its id: `/tercet forget LESSON`. The console's Memory page lists them."
    return blocks(how, lessons and "These were taught here:", lessons)


def forgotten(lesson: Lesson) -> str:
    return f"Forgot lesson `{lesson.id}`: {Writer(1).line(lesson.text)}"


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
| `/tercet override {sha} reason` | Passes this commit whatever its review says. For approvers |
| `/tercet dismiss reason` | The finding is wrong. Reply in its thread, or put its id first |
| `/tercet waive reason` | The finding is true, but can wait. Reply in its thread, or put its id first |
| `/tercet reopen` | Undoes either. Reply in its thread, or add its id |
| `/tercet remember text` | Teaches later reviews. Put a path or glob first to narrow it |
| `/tercet forget LESSON` | Takes a lesson back |
| `/tercet ask question` | Gets a short answer. So does a reply in a finding's thread |
| `/tercet explain` | Shows what is behind a finding. Reply in its thread, or add its id |
| `/tercet review` | Reads the whole change again |
| `/tercet pause`, `/tercet unpause` | Stops and restarts the reviews of this pull request |

Those above `ask` need write access or a place among the team's approvers."""
