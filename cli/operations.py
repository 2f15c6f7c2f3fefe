"""The commands that steer the daemon's work. They work whether or not it is running."""

import getpass
from typing import Annotated

from typer import Argument, Option

from cli.exits import BAD_USAGE
from cli.flags import STORAGE, command
from cli.output import fail, say
from cli.reviews import ReviewArgument, database_of
from review.english import join_names
from review.errors import BadInput
from service.names import as_stored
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

    if failed == bool(review):
        raise BadInput("Name one review, or pass --failed for all of them.")
    refused = False
    async with database_of(settings) as database:
        named = review and await reviews.find(database, as_stored(review, settings))
        chosen = [named.review.id] if named else await reviews.failed(database)
        for review_id in chosen:
            try:
                new = await operations.retry(database, review_id, getpass.getuser())
            except BadInput as error:
                refused = True
                fail(str(error))
            else:
                _say_line(f"Queued review {new.id} of {new.change.label}.")
    if not chosen:
        _say_line("No open change has a failed review.")
    return BAD_USAGE if refused else 0


@command(*STORAGE)
async def cancel(settings: Settings, review: ReviewArgument) -> None:
    """Stop a review that has not finished."""
    from service.actions import operations
    from service.store import reviews

    async with database_of(settings) as database:
        stored = await reviews.find(database, as_stored(review, settings))
        ended = await operations.cancel(database, stored.review.id, getpass.getuser())
    _say_line(
        f"Cancelled review {ended.id} of {ended.change.label}. A push or `tercet retry {ended.id}` starts another."
    )


@command(*STORAGE)
async def override(
    settings: Settings,
    review: ReviewArgument,
    sha: Annotated[str, Argument(help="The head commit: seven or more characters of it.")],
    reason: Annotated[str, Option(metavar="TEXT", help="Why. It is shown in the summary.")] = "",
    end: Annotated[bool, Option("--end", help="Give the gate back to the review.")] = False,
) -> None:
    """Pass a pull request's commit whatever its review says, in an outage too."""
    from service.actions import overrides
    from service.store import reviews

    async with database_of(settings) as database:
        stored, repository_id, _ = await reviews.find(database, as_stored(review, settings))
        change = await overrides.at_head(database, repository_id, stored.change, sha)
        commit = f"{change.head[:7]} of {change.label}"
        if not end:
            await overrides.grant(database, repository_id, change, getpass.getuser(), reason)
        elif not await overrides.revoke(database, repository_id, change, getpass.getuser()):
            raise BadInput(f"{commit} has no override to end.")
    _say_line(f"{'Ended the override of' if end else 'Passed'} {commit}. The daemon sets the gate at its next poll.")


@command(*STORAGE)
async def pause(settings: Settings, target: TargetArgument = None) -> None:
    """Start no new reviews. Those that are queued or under way finish."""
    from service.actions import operations
    from service.store import pauses

    async with database_of(settings) as database:
        for found in await operations.targets(database, target and as_stored(target, settings)):
            new = await pauses.pause(database, found.repository.id, found.key, getpass.getuser())
            _say_line(f"Paused {found.label}." if new else f"{found.label} was paused already.")


@command(*STORAGE)
async def unpause(settings: Settings, target: TargetArgument = None) -> None:
    """Start reviews again, also of what moved meanwhile."""
    from service.actions import operations

    async with database_of(settings) as database:
        chosen = await operations.targets(database, target and as_stored(target, settings))
        for found in chosen:
            lifted = await operations.unpause(database, found, getpass.getuser())
            _say_line(f"Unpaused {found.label}." if lifted else f"{found.label} had no pause of its own.")
        concerned = {found.repository.id for found in chosen}
        if left := [found.label for found in await operations.paused(database) if found.repository.id in concerned]:
            _say_line(f"Still paused: {join_names(left)}.")


def _say_line(line: str) -> None:
    from reports.escape import flat

    say(flat(line))
