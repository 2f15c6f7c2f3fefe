"""Who may do what, by comment and in the console alike. Each `refusal_*` returns why not, or None."""

from collections.abc import Iterable

from integrations.forge import Host
from integrations.rules.load import load_rules
from reports.pull_request import replies
from review.change import Change
from review.finding import Finding
from review.record import Answer, Review
from review.value import Value
from service.store.commands import Role
from service.store.tokens import Token


class Person(Value):
    login: str
    role: Role
    is_own_change: bool = False
    """The change is their own, and the rules do not let an author clear it."""


async def identify(host: Host, change: Change, login: str) -> Person:
    """Asks the forge and the team's rules what a person is to a change."""
    is_author = _wrote(login, change)
    writes = await host.can_write(login)
    if writes and not is_author:
        return Person(login=login, role="member")
    async with host.checkout(change) as (_, source):
        rules = await load_rules(source, [])
    is_member = writes or await _is_named(host, login, rules.approvers)
    role = "member" if is_member else "author" if is_author else "stranger"
    return Person(login=login, role=role, is_own_change=is_author and not rules.author_may_approve)


def token_holder(token: Token, change: Change) -> Person:
    """Who holds a console token, under the strictest rules. On a forge, the token's name is taken for a login."""
    return Person(
        login=token.name, role="member", is_own_change=change.number is not None and _wrote(token.name, change)
    )


def refusal_of_token(token: Token) -> str | None:
    return (
        None
        if token.role == "decide"
        else "This token may only view. Ask the operator for one made with `--role decide`."
    )


def refusal_to_command(person: Person) -> str | None:
    return replies.STRANGER if person.role == "stranger" else None


def refusal_to_decide(person: Person) -> str | None:
    """Answering, dismissing and teaching are for members."""
    return None if person.role == "member" else replies.MEMBERS_ONLY


def refusal_to_answer(person: Person, answer: Answer) -> str | None:
    is_barred = person.is_own_change and answer != "request-changes"
    return refusal_to_decide(person) or (replies.OWN_ESCALATION if is_barred else None)


def refusal_to_dismiss(person: Person, finding_id: str, reviews: Iterable[Review]) -> str | None:
    is_barred = person.is_own_change and any(
        _needs_another(review, finding) for review in reviews if (finding := review.finding(finding_id))
    )
    return refusal_to_decide(person) or (replies.OWN_FINDING if is_barred else None)


def refusal_to_review_again(person: Person, latest: Review) -> str | None:
    """`latest` is of the same commit. Reading it again costs money, so others may ask only once."""
    asked = latest.requested or (latest.recheck is not None and latest.recheck.after_request)
    return replies.ONCE_A_COMMIT if person.role != "member" and asked else None


def _wrote(login: str, change: Change) -> bool:
    return login.lower() == (change.author or "").lower()


async def _is_named(host: Host, login: str, names: tuple[str, ...]) -> bool:
    """`names` holds logins, and teams as `org/team`."""
    plain = [name.removeprefix("@").lower() for name in names]
    if login.lower() in plain:
        return True
    for team in plain:
        if "/" in team and await host.in_team(login, team):
            return True
    return False


def _needs_another(review: Review, finding: Finding) -> bool:
    """Whether dismissing it would clear what an author may not clear."""
    asked = any(question.finding == finding.id for question in review.questions)
    # An author could otherwise close the question with `request-changes`, and then dismiss what it was about.
    refusals = (decision for decision in review.all_decisions if decision.answer == "request-changes")
    return finding.severity == "critical" or asked or any(finding.key in decision.covers for decision in refusals)
