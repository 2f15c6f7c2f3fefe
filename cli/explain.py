"""`tercet explain`: what is behind a finding."""

from typing import Annotated

from typer import Argument

from cli.flags import STORAGE, command
from cli.output import say
from cli.reviews import database_of
from service.settings import Settings


@command(*STORAGE)
async def explain(
    settings: Settings,
    review: Annotated[str, Argument(help="A review's id, OWNER/NAME#N, or a finding's id alone.")],
    finding: Annotated[str | None, Argument(help="A finding's id. Without it, every open finding.")] = None,
) -> None:
    """Show the code, ruling, cost, prompt and raw answer behind a finding."""
    from reports.commands import explain as explanation
    from service.actions import explain as explaining

    explained = explaining.from_history(settings.home, review, finding)
    if explained is None:
        async with database_of(settings) as database:
            explained = await explaining.from_database(database, review, finding)
    say("\n\n\n".join(map(explanation.text, explained)) or f"The review {review} has no open findings.")
