"""The context in which a command or a button press is carried out, and how either is refused."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import NamedTuple

from integrations.forge import IncomingComment
from integrations.postgres.database import Queries
from reports.pull_request import replies
from review.change import Change
from review.errors import BadInput
from review.record import Review
from service.actions.permissions import Person
from service.store import reviews


class Refused(Exception):
    """Its argument is the reply."""


class Outcome(NamedTuple):
    done: bool
    reply: str = ""


@dataclass(frozen=True)
class CommandContext:
    """Where something was said or done, and by whom."""

    session: Queries
    repository: str
    change: Change
    """As the forge has it now."""
    is_open: bool
    person: Person
    comment: IncomingComment
    thread: str | None
    """The id of the finding in whose thread it stands."""
    gates: bool
    """Whether Tercet's verdict can hold a merge."""

    async def latest(self, *, read: bool = False) -> Review | None:
        return await reviews.latest(self.session, self.repository, self.change.key, read=read)

    async def current_review(self) -> Review | None:
        """The latest review, if it is about this head and target of an open change."""
        review = await self.latest()
        return review if self.is_open and review and review.change.is_same(self.change) else None

    async def attempt(self, action: Awaitable[Outcome]) -> Outcome:
        """Runs the action. One that is refused changes nothing."""
        try:
            async with self.session.transaction():
                return await action
        except Refused as refusal:
            return Outcome(False, str(refusal))
        except BadInput as error:
            return Outcome(False, replies.refused(str(error)))


def refuse(refusal: str | None) -> None:
    if refusal:
        raise Refused(refusal)


def require(holds: bool, refusal: str) -> None:
    if not holds:
        raise Refused(refusal)
