"""`tercet memory`."""

import getpass
from posixpath import normpath
from typing import Annotated

from typer import Argument, Option

from cli.flags import STORAGE, command
from cli.output import JsonOption, as_json, say
from cli.reviews import database_of
from review.errors import BadInput
from service.names import as_stored
from service.settings import Settings

RepoOption = Annotated[str | None, Option(metavar="OWNER/NAME|PATH", help="The repository.")]


@command(*STORAGE)
async def list_memory(
    settings: Settings,
    repo: RepoOption = None,
    path: Annotated[
        list[str] | None, Option(metavar="FILE", help="Only what a review of this file would see. Repeatable.")
    ] = None,
    json: JsonOption = False,
) -> None:
    """Show the lessons in force, and what the latest reviews confirmed and people decided."""
    from memory.store import StoredMemory
    from reports.commands import memory as report
    from service.store import repositories

    async with database_of(settings) as database:
        chosen = (
            [await repositories.find(database, as_stored(repo, settings))]
            if repo
            else await repositories.known(database)
        )
        memories = {
            repository.name: await StoredMemory(database, repository.id).contents(list(map(normpath, path or ())))
            for repository in chosen
        }
    say(as_json(report.document(memories)) if json else report.listing(memories, narrowed=bool(path)))


@command(*STORAGE)
async def add(
    settings: Settings,
    text: Annotated[str, Argument(help="What later reviews should know.")],
    repo: RepoOption = None,
    path: Annotated[list[str] | None, Option(metavar="GLOB", help="Only for these files. Repeatable.")] = None,
) -> None:
    """Teach a lesson."""
    from service.actions import decisions
    from service.store import repositories

    async with database_of(settings) as database:
        repository = await repositories.find(database, repo and as_stored(repo, settings))
        lesson = await decisions.teach(database, repository.id, getpass.getuser(), text, path or ())
    say(f"Remembered as lesson {lesson.id}.")


@command(*STORAGE)
async def forget(settings: Settings, lesson: Annotated[str, Argument(help="A lesson's id.")]) -> None:
    """Keep a lesson out of all later reviews."""
    from memory import store

    async with database_of(settings) as database:
        if not await store.forget(database, lesson.lower(), getpass.getuser()):
            raise BadInput(f"There is no lesson {lesson} in force. `tercet memory list` shows the ids.")
    say(f"Forgot lesson {lesson}.")
