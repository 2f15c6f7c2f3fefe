"""What a change says it is for, and whether it does that."""

from typing import Literal

from review.change import Change
from review.finding import Lookup
from review.statement import references, visible_words
from review.value import Text, Value, digest


class Issue(Value):
    """An issue of the same repository that the change refers to."""

    number: int
    title: Text
    body: Text = ""
    closes: bool = False
    """The change says that it fixes or closes it, and does not only mention it."""


class Intent(Value):
    """What stands around a change besides its description. It is masked and capped when it is gathered."""

    commits: tuple[Text, ...] = ()
    """Their messages, oldest first."""
    issues: tuple[Issue, ...] = ()
    failing_checks: tuple[Text, ...] = ()
    """The names of other CI checks that fail at the head. Nothing that is paid for rests on them."""


class Requirement(Value):
    text: Text
    source: Text = ""
    """`#N` for an issue, or else `description`."""
    state: Literal["met", "not_met", "not_checkable"]
    reason: Text = ""
    verified: bool = False
    """The verifier has agreed that it is not met."""


class RequirementsCheck(Value):
    """The stated requirements, and what the answers rest on."""

    requirements: tuple[Requirement, ...] = ()
    basis: str = ""
    """A hash of the statements and of the change. Empty until they have been checked."""
    lookups: tuple[Lookup, ...] = ()
    failure: Text | None = None
    """Why they could not be checked."""

    @property
    def unmet(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.state == "not_met"]


class Recheck(Value):
    """Marks a review that only an edit of the title or description started, with what it keeps of those before it."""

    after_request: bool = False
    """Someone has asked for this commit to be read again already."""
    verdict: str | None = None
    """That of the review before it."""
    marks: tuple[str, ...] = ()
    """The marks under which that verdict may have been posted."""


def statement_key(change: Change) -> str:
    """A hash of what the author says of the change. An edit that keeps it calls for no new check."""
    return digest(*change.title.split(), "", *visible_words(change.description), "", str(references(change)))
