"""`tercet stats`."""

from typing import Annotated

from typer import Option

from cli.flags import STORAGE, command
from cli.memory import RepoOption
from cli.output import JsonOption, as_json, say
from cli.reviews import database_of, warn_of_holds
from service.names import as_stored
from service.settings import Settings


@command(*STORAGE)
async def stats(
    settings: Settings,
    days: Annotated[int, Option(min=1, max=3_660, help="How many days to count, today included.")] = 30,
    repo: RepoOption = None,
    json: JsonOption = False,
) -> None:
    """Show verdicts, times and cost, and what became of findings, by repository and specialist."""
    from reports.commands.stats import document, table
    from service.store import repositories
    from service.store.stats import recent

    async with database_of(settings) as database:
        repository = await repositories.find(database, as_stored(repo, settings)) if repo else None
        found = await recent(database, days, repository.id if repository else None)
        await warn_of_holds(database)
    say(as_json(document(found)) if json else table(found))
