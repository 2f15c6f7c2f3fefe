"""What Tercet says when one of the forge's own buttons does not do what a person may have hoped."""

from collections.abc import Iterable

from reports import approval, escape
from reports.formats.markdown_writer import blocks
from reports.pull_request import markers
from reports.pull_request.replies import command_for, how_to_hold, listed
from review.finding import Finding
from review.record import Answer, Review

_NOT_COUNTED = "Your review does not answer Tercet's question."
_STILL_OPEN = "Resolving a thread on your own change does not close its finding. These are still open:"


def not_counted(why: str) -> str:
    return f"{_NOT_COUNTED} {why}"


def not_an_approver(answer: Answer, head: str) -> str:
    why = "Only a review from one of the team's `approvers` does. You can answer with a comment:"
    return blocks(not_counted(why), command_for(answer, head))


def other_commit(answer: Answer, head: str) -> str:
    why = f"It is of an earlier commit. Look at `{head[:7]}` and review again, or comment:"
    return blocks(not_counted(why), command_for(answer, head))


def too_early(answer: Answer, review: Review) -> str:
    why = "It came before the question was put. Read that in the summary and review again, or comment:"
    # The mark tells this reply from the same one about an earlier question, which is not repeated.
    return blocks(not_counted(why), command_for(answer, review.change.head), markers.for_verdict(review))


def still_passed(review: Review) -> str:
    """The reply to a request for changes on a commit that a person has passed. Empty if none has."""
    head = review.change.head
    if review.override:
        why = f"Your review does not end the override by {escape.code(review.override.author[:100])}. This does:"
        return blocks(why, command_for("request-changes", head))
    if approvals := [decision for decision in review.decisions if decision.answer == "approve"]:
        return how_to_hold(f"Too late: {escape.code(approvals[-1].author[:100])} already approved.", head)
    return ""


def still_held(review: Review | None, head: str) -> str:
    """The reply to an approval of a commit that Tercet holds back without a question."""
    head = head[:7]
    override = f"`/tercet override {head} reason` passes the commit as it is."
    if review is None or review.is_undecided:
        why = "Tercet has not reviewed it" if review is None else "its review is waiting for the model or a budget"
        return f"Your approval does not pass `{head}`: {why}. If it cannot wait, {override}"
    if review.status == "failed":
        return f"Your approval does not pass `{head}`: its review failed. `/tercet review` tries again, and {override}"
    if refusal := review.refusal:
        why = f"the request for changes that {escape.code(refusal.author[:100])} gave Tercet stands"
        lift = "`/tercet review` lifts that and asks again"
        return f"Your approval does not pass `{head}`: {why}. {lift}, and {override}"
    return blocks(
        f"Your approval does not pass `{head}`: Tercet has put no question, and asks for a change to:",
        listed(_unaccepted(review)),
        f"`/tercet dismiss ID reason` drops a finding that is wrong, `/tercet waive ID reason` one that can wait, "
        f"and {override}",
    )


def still_open(review: Review) -> str:
    """The reply to an author who has resolved a thread."""
    return blocks(
        _STILL_OPEN,
        listed(_unaccepted(review)),
        "A push that fixes one closes it. If you think one is wrong, say why in its thread.",
    )


def has_named(told: Iterable[str], finding: Finding) -> bool:
    """Whether one of these replies has told the author that the finding is still open."""
    return any(reply.startswith(_STILL_OPEN) and escape.code(finding.id) in reply for reply in told)


def waived_unfixed(review: Review, finding: Finding) -> str:
    still = f"Resolving its thread has waived this finding, which is still there at `{review.change.head[:7]}`:"
    return blocks(still, listed([finding]), "Unresolve the thread if you did not mean that.")


def not_waived(why: str) -> str:
    return f"Resolving that thread does not waive its finding. {why}"


def takes_a_reason(finding: Finding) -> str:
    return _needs_command("It takes a reason to waive one that is critical, or that a person was asked about:", finding)


def open_again(finding: Finding) -> str:
    return _needs_command("The finding had been closed, and is open again:", finding)


def _needs_command(why: str, finding: Finding) -> str:
    return blocks(
        not_waived(why),
        listed([finding]),
        f"Write `/tercet waive {finding.id} reason` if it can wait, or `/tercet dismiss {finding.id} reason` "
        "if it is wrong.",
    )


def _unaccepted(review: Review) -> list[Finding]:
    return [finding for finding in approval.passed_by_approval(review) if finding.key not in review.approved]
