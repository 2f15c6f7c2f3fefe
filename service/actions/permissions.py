"""Who may do what, by comment and in the console alike. Each `refusal_*` returns why not, or None."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from integrations.forge import Host
from integrations.rules.default_branch import base_rules
from integrations.rules.load import load_rules
from reports.pull_request import replies
from review.authority import Authority
from review.change import Change
from review.errors import BadInput, TercetError
from review.finding import Finding
from review.record import Answer, Review
from review.value import Value
from service.store.commands import Role
from service.store.tokens import Token

FORGE_TIMEOUT_SECONDS = 5


class Person(Value):
    """Someone's role and rights on one change."""

    login: str
    role: Role
    is_author: bool = False
    is_approver: bool = False
    """The team names them or, where it names nobody, they are a member."""
    authority: Authority = Authority()

    @property
    def is_own_change(self) -> bool:
        """The change is their own, and the rules do not let an author clear it."""
        return self.is_author and not self.authority.author_may_approve


async def identify(host: Host, change: Change, login: str) -> Person:
    """Asks the forge and the team's rules what a person is to a change."""
    authority, is_author = await _authority(host, change), change.is_by(login)
    named = await _is_named(host, login, authority)
    is_member = named or await host.can_write(login)
    return Person(
        login=login,
        role="member" if is_member else "author" if is_author else "stranger",
        is_author=is_author,
        is_approver=named if authority.approvers else is_member,
        authority=authority,
    )


async def token_holder(token: Token, review: Review, host: Host | None, *, fresh: bool) -> Person:
    """Who holds a console token. On a forge, the token's name is taken for a login.

    With `fresh` the forge is asked. Without it, or if the forge does not answer, the review's copy of the rules serves.
    """
    if review.change.number is None:
        return Person(login=token.name, role="member", is_approver=True)
    return await _identify_token(token, review.change, review.authority, host, fresh=fresh)


async def refusal_to_forget(token: Token, known: Authority | None, host: Host | None, *, fresh: bool) -> str | None:
    """Why the token may not forget a lesson, by the default branch's rules or else the last that are `known`."""
    return refusal_to_decide(await _identify_token(token, None, known, host, fresh=fresh))


async def _identify_token(
    token: Token, change: Change | None, authority: Authority | None, host: Host | None, *, fresh: bool
) -> Person:
    # Only the forge knows who is in a team. A page gives them the benefit of the doubt, and an action does not.
    named = authority.names(token.name) or bool(authority.teams and not fresh) if authority else not fresh
    if fresh and host:
        with suppress(TercetError, TimeoutError):
            async with asyncio.timeout(FORGE_TIMEOUT_SECONDS):
                authority = await _authority(host, change and change.but(base=None))
                named = authority.names(token.name)
                named = await _is_named(host, token.name, authority)
    return Person(
        login=token.name,
        role="member",
        is_author=bool(change and change.is_by(token.name)),
        is_approver=named or bool(authority and not authority.approvers),
        authority=authority or Authority(),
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
    """Why they may not answer, set findings aside or teach. That is for members, or for the approvers alone."""
    if person.authority.only_approvers_decide and not person.is_approver:
        return replies.APPROVERS_ONLY
    return None if person.role == "member" else replies.MEMBERS_ONLY


def refusal_to_answer(person: Person, answer: Answer) -> str | None:
    is_barred = person.is_own_change and answer != "request-changes"
    return refusal_to_decide(person) or (replies.OWN_ESCALATION if is_barred else None)


def refusal_to_dismiss(person: Person, finding_id: str, reviews: Iterable[Review]) -> str | None:
    """Why they may not dismiss or waive the finding."""
    if refusal := refusal_to_decide(person):
        return refusal
    if person.is_author and not person.authority.author_may_dismiss:
        return replies.OWN_DISMISSAL
    is_barred = person.is_own_change and any(
        is_high_stakes(review, finding) for review in reviews if (finding := review.finding(finding_id))
    )
    return replies.OWN_FINDING if is_barred else None


def refusal_to_override(person: Person) -> str | None:
    """Why they may not override. No rule lets an author override their own change."""
    if person.is_author:
        return replies.OWN_OVERRIDE
    return None if person.is_approver else replies.APPROVERS_OVERRIDE


def refusal_to_review_again(person: Person, latest: Review) -> str | None:
    """Why they may not have the commit of `latest` read again. That costs money, so non-members may ask only once."""
    asked = latest.requested or (latest.recheck is not None and latest.recheck.after_request)
    return replies.ONCE_A_COMMIT if person.role != "member" and asked else None


async def _authority(host: Host, change: Change | None) -> Authority:
    if change:
        # Its target may be gone, or share no history with it. People must still be able to speak.
        with suppress(BadInput):
            async with host.checkout(change) as (_, source):
                return (await load_rules(source, [])).authority
    return (await base_rules(host)).authority


async def _is_named(host: Host, login: str, authority: Authority) -> bool:
    if authority.names(login):
        return True
    for team in authority.teams:
        if await host.in_team(login, team):
            return True
    return False


def is_high_stakes(review: Review, finding: Finding) -> bool:
    """Whether it is critical, put to a person or refused by one. Neither its author nor a bare click sets it aside."""
    asked = any(question.finding == finding.id for question in review.questions)
    # An author could otherwise close the question with `request-changes`, and then dismiss what it was about.
    refusals = (decision for decision in review.all_decisions if decision.answer == "request-changes")
    return finding.severity == "critical" or asked or any(finding.key in decision.covers for decision in refusals)
