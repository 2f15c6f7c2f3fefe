"""The commands that steer the daemon's work. They work whether or not it is running."""

import getpass
from typing import Annotated

from typer import Argument, Option

from cli.exits import BAD_USAGE
from cli.flags import STORAGE, command
from cli.output import fail, say
from cli.reviews import ReviewArgument, database_of
from review.english import some
from review.errors import BadInput
from service.settings import Settings

TargetArgument = Annotated[
    str | None, Argument(metavar="[OWNER/NAME | OWNER/NAME#N | PATH]", help="By default, every watched repository.")
]


@command(*STORAGE)
async def retry(
    settings: Settings,
    review: Annotated[str | None, Argument(help="A review's id, or OWNER/NAME#N.")] = None,
    failed: Annotated[bool, Option("--failed", help="Every open change whose review failed or was cancelled.")] = False,
) -> int:
    """Review a change again after its review failed or was cancelled."""
    from service.actions import operations
    from service.store import reviews

    if failed == (review is not None):
        raise BadInput("Name one review, or pass --failed for all of them.")
    refused = False
    async with database_of(settings) as database:
        chosen = await operations.failed(database) if review is None else [(await reviews.find(database, review))[0].id]
        for each in chosen:
            try:
                new = await operations.retry(database, each, getpass.getuser())
            except BadInput as error:
                refused = True
                fail(str(error))
            else:
                _tell(f"Queued review {new.id} of {new.change.label}.")
    if not chosen:
        _tell("No open change has a failed review.")
    return BAD_USAGE if refused else 0


@command(*STORAGE)
async def cancel(settings: Settings, review: ReviewArgument) -> None:
    """Stop a review that has not finished."""
    from service.actions import operations
    from service.store import reviews

    async with database_of(settings) as database:
        ended = await operations.cancel(database, (await reviews.find(database, review)).review.id, getpass.getuser())
    _tell(f"Cancelled review {ended.id} of {ended.change.label}. A push or `tercet retry {ended.id}` starts another.")


@command(*STORAGE)
async def pause(settings: Settings, target: TargetArgument = None) -> None:
    """Start no new reviews. Those that are queued or under way finish."""
    from service.actions import operations
    from service.store import pauses

    async with database_of(settings) as database:
        for each in await operations.targets(database, target):
            new = await pauses.pause(database, each.repository.id, each.key, getpass.getuser())
            _tell(f"Paused {each.label}." if new else f"{each.label} was paused already.")


@command(*STORAGE)
async def unpause(settings: Settings, target: TargetArgument = None) -> None:
    """Start reviews again, also of what moved meanwhile."""
    from service.actions import operations

    async with database_of(settings) as database:
        chosen = await operations.targets(database, target)
        for each in chosen:
            lifted = await operations.unpause(database, each, getpass.getuser())
            _tell(f"Unpaused {each.label}." if lifted else f"{each.label} had no pause of its own.")
        concerned = {each.repository.id for each in chosen}
        if left := [each.label for each in await operations.paused(database) if each.repository.id in concerned]:
            _tell(f"Still paused: {some(left)}.")


def _tell(line: str) -> None:
    from reports.escape import flat

    say(flat(line))
