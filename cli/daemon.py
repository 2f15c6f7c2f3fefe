"""The commands that run the daemon or prepare for it."""

import asyncio
import logging
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path
from secrets import token_hex
from typing import Annotated

from typer import Option

from cli.exits import UNFINISHED
from cli.flags import MODEL, STORAGE, command
from cli.output import say
from service.settings import Settings, load, reveal


@command(*Settings.model_fields)
async def serve(
    settings: Settings,
    repo: Annotated[list[str] | None, Option(metavar="OWNER/NAME|PATH", help="What to watch. Repeatable.")] = None,
    once: Annotated[bool, Option("--once", help="Poll once, work until nothing can run, and exit.")] = False,
) -> None:
    """Watch repositories and review their changes."""
    stop = asyncio.Event() if once else _stop_signal()
    from service.daemon.app import open_daemon
    from service.logs import start_logging

    start_logging()
    settings = settings.but(repos=tuple(repo or settings.repos))
    if once:
        async with open_daemon(settings) as daemon:
            await daemon.run_once()
    else:
        from service.web import serve as serving

        await serving.serve(settings, stop)


@command(*MODEL, *STORAGE, "listen")
async def demo(
    settings: Settings,
    serve: Annotated[bool, Option("--serve", help="Then leave the console running, and say how to sign in.")] = False,
) -> int:
    """Build a sample repository and review its three branches."""
    from reports.formats import terminal
    from service.daemon.app import open_daemon
    from service.demo import build_sample
    from service.logs import start_logging
    from service.store import reviews

    start_logging(logging.WARNING, readable=True)
    folder = settings.home / "demo" / "shop"
    branches = await build_sample(folder)
    say(f"Built a sample repository in {folder}. The daemon now reviews its three branches.")
    if not settings.has_model and not settings.static_only:
        say("ANTHROPIC_API_KEY is not set, so only the static checks run.")
        settings = settings.without_model()
    settings = settings.but(repos=(str(folder),))
    async with open_daemon(settings) as daemon:
        await daemon.run_once()
        name = next(iter(daemon.forges.values())).repository.name
        results = [(await reviews.find(daemon.database, f"{name}@{branch}")).review for branch in branches]
    for review in results:
        say(f"\n──── {review.change.branch}: {review.verdict or review.status} ────\n")
        say(terminal.report(review.but(change=review.change.but(repository=folder.name)), resumable=False))
    for review in results:
        if review.status == "awaiting_human":
            say(f"\nThe review of `{review.change.branch}` is paused until a person answers. To answer it, run:\n")
            say(f"  {_command_line(settings, 'resume', review.id, 'request-changes')}")
    if serve:
        await _show_console(settings)
    return 0 if all(review.verdict for review in results) else UNFINISHED


async def _show_console(settings: Settings) -> None:
    from service.daemon.app import open_daemon
    from service.store import tokens
    from service.web.app import build_app
    from service.web.server import serving

    stop, name, host = _stop_signal(), f"demo-{token_hex(2)}", settings.address[0]
    async with open_daemon(settings) as daemon, serving(build_app(daemon), *settings.address) as port:
        secret = await tokens.create(daemon.database, name, "decide")
        try:
            say(f"\nThe console is at http://{f'[{host}]' if ':' in host else host}:{port}. Sign in with this token:\n")
            say(f"  {secret}\n\nCtrl-C stops the console and revokes the token.")
            await daemon.run_until(stop.wait())
        finally:
            await tokens.revoke(daemon.database, name)


@command(*STORAGE)
async def migrate(settings: Settings) -> None:
    """Bring the database's schema up to date."""
    from integrations.postgres.database import open_database

    async with open_database(reveal(settings.database_url), settings.home) as database:
        say(f"Applied {', '.join(database.applied)}." if database.applied else "The database is up to date.")


def _command_line(settings: Settings, *arguments: str) -> str:
    """A command that works from the same shell, where `tercet` may not be on the PATH."""
    program = Path(sys.argv[0]).absolute()
    nearby = os.path.relpath(program) if program.parent.is_relative_to(Path.cwd()) else str(program)
    words = ["tercet"] if shutil.which("tercet") == str(program) else [nearby]
    words = [sys.executable, nearby] if program.suffix == ".py" else words
    home = [] if settings.home == load({}).home else ["--home", str(settings.home)]
    return shlex.join([*words, *arguments, *home])


def _stop_signal() -> asyncio.Event:
    """Set up before the SDKs load, so that a signal in those seconds still ends in a clean exit."""
    stop = asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(each, stop.set)
    return stop
