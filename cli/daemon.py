"""The commands that run the daemon or prepare for it."""

import asyncio
from typing import Annotated

from typer import Option

from cli.flags import STORAGE, command
from cli.output import say
from cli.signals import stop_signal
from integrations.settings import reveal
from review.errors import BadInput
from service.settings import Settings


@command(*Settings.model_fields)
async def serve(
    settings: Settings,
    repo: Annotated[list[str] | None, Option(metavar="OWNER/NAME|PATH", help="What to watch. Repeatable.")] = None,
    once: Annotated[bool, Option("--once", help="Poll once, work until nothing can run, and exit.")] = False,
) -> None:
    """Watch repositories and review their changes."""
    if settings.static_only and settings.vouching:
        raise BadInput(f"{settings.vouching} needs a model to read the change. Unset it, or drop `--model none`.")
    stop = asyncio.Event() if once else stop_signal()
    from service.daemon.app import open_daemon
    from service.logs import start_logging

    start_logging()
    settings = settings.but(repos=tuple(repo or settings.repos))
    if once:
        async with open_daemon(settings) as daemon:
            await daemon.run_once()
    else:
        from service.web import server

        await server.serve(settings, stop)


@command(*STORAGE)
async def migrate(settings: Settings) -> None:
    """Bring the database's schema up to date."""
    from integrations.postgres.database import open_database

    async with open_database(reveal(settings.database_url), settings.home) as database:
        say(f"Applied {', '.join(database.applied)}." if database.applied else "The database is up to date.")
