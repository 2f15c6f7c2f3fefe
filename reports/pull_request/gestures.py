"""What Tercet says when one of the forge's own buttons does not do what a person may have hoped."""

from reports import approval, escape
from reports.formats.markdown_writer import blocks
from reports.pull_request.replies import command_for, listed
from review.finding import Finding
from review.record import Answer, Review

_NOT_COUNTED = "Your review does not answer Tercet's question."


def not_counted(why: str) -> str:
    return f"{_NOT_COUNTED} {why}"


def not_an_approver(answer: Answer, head: str) -> str:
    why = "Only a review from one of the team's `approvers` does. You can answer with a comment:"
    return blocks(not_counted(why), command_for(answer, head))


def other_commit(answer: Answer, head: str) -> str:
    why = f"It is of an earlier commit. Look at `{head[:7]}` and review again, or comment:"
    return blocks(not_counted(why), command_for(answer, head))


def too_early(answer: Answer, head: str) -> str:
    why = "It came before the question was put. Read that in the summary and review again, or comment:"
    return blocks(not_counted(why), command_for(answer, head))


def still_held(review: Review) -> str:
    """For an approval of a commit that Tercet holds back without a question."""
    head = review.change.head[:7]
    override = f"`/tercet override {head} reason` passes the commit as it is."
    if review.status == "failed":
        return f"Your approval does not pass `{head}`: its review failed. `/tercet review` tries again, and {override}"
    if refusal := review.refusal:
        who = escape.code(refusal.author[:100])
        lift = "`/tercet review` lifts that and asks again"
        return f"Your approval does not pass `{head}`: {who} has requested changes. {lift}, and {override}"
    return blocks(
        f"Your approval does not pass `{head}`: Tercet has put no question, and asks for a change to:",
        listed(_unaccepted(review)),
        f"`/tercet dismiss ID reason` drops a finding that is wrong, `/tercet waive ID reason` one that can wait, "
        f"and {override}",
    )


def still_open(review: Review) -> str:
    """For an author who has resolved a thread."""
    return blocks(
        "Resolving a thread on your own change does not close its finding. These are still open:",
        listed(_unaccepted(review)),
        "A push that fixes one closes it. If you think one is wrong, say why in its thread.",
    )


def not_waived(why: str) -> str:
    return f"Resolving that thread does not waive its finding. {why}"


def critical_stays(finding: Finding) -> str:
    return blocks(
        not_waived("A critical one takes a reason:"),
        listed([finding]),
        f"Write `/tercet waive {finding.id} reason` if it can wait, or `/tercet dismiss {finding.id} reason` "
        "if it is wrong.",
    )


def _unaccepted(review: Review) -> list[Finding]:
    return [finding for finding in approval.passed_by_approval(review) if finding.key not in review.approved]
