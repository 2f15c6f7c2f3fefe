"""Who wrote a command, and what that lets them do."""

from typing import Literal

from integrations.github import access
from integrations.github.forge import GitHubForge
from integrations.rules.load import load_rules
from review.change import Change
from review.finding import Finding
from review.record import Review
from review.value import Value

Standing = Literal["member", "author", "stranger"]
"""A member has write access or is a named approver. `author` is an author who is no member."""


class Person(Value):
    login: str
    standing: Standing
    interested: bool = False
    """The change is their own, and the rules do not let an author clear it."""


async def identify(forge: GitHubForge, change: Change, login: str) -> Person:
    own = login.lower() == (change.author or "").lower()
    writes = await access.can_write(forge.github, forge.repository.name, login)
    if writes and not own:
        return Person(login=login, standing="member")
    async with forge.checkout(change) as (_, source):
        rules = await load_rules(source, [])
    member = writes or await access.is_named(forge.github, login, rules.approvers)
    standing = "member" if member else "author" if own else "stranger"
    return Person(login=login, standing=standing, interested=own and not rules.author_may_approve)


def needs_another(review: Review, finding: Finding) -> bool:
    """Whether dismissing it would clear what an author may not clear."""
    asked = any(question.finding == finding.id for question in review.questions)
    # An author could otherwise close the question with `request-changes`, and then dismiss what it was about.
    upheld = any(each.answer == "request-changes" and finding.key in each.covers for each in review.all_decisions)
    return finding.severity == "critical" or asked or upheld
