"""`tercet explain`: what is behind a finding."""

from typing import Annotated

from typer import Argument

from cli.flags import STORAGE, command
from cli.output import say
from cli.reviews import database_of
from service.names import as_stored
from service.settings import Settings


@command(*STORAGE)
async def explain(
    settings: Settings,
    review: Annotated[str, Argument(help="A review's id, OWNER/NAME#N, or a finding's id alone.")],
    finding: Annotated[str | None, Argument(help="A finding's id. Without it, every open finding.")] = None,
) -> None:
    """Show the code, ruling, cost, prompt and raw answer behind a finding."""
    from reports.commands.explain import text
    from service.actions.explain import from_database, from_history

    explained = from_history(settings.home, review, finding)
    if explained is None:
        async with database_of(settings) as database:
            explained = await from_database(database, as_stored(review, settings), finding)
    say("\n\n\n".join(map(text, explained)) or f"The review {review} has no open findings.")
