"""A comment that waits for an answer, as it is stored."""

from integrations.forge import IncomingComment
from review.value import Value
from service.actions.permissions import Person


class ReplyRequest(Value):
    comment: IncomingComment
    person: Person
    finding: str | None
    """The id of the finding in whose thread it stands."""
    asked: bool
    """It holds `/tercet ask`, so it is certainly meant for Tercet."""
