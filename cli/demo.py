"""`tercet demo`: the daemon at work on a sample, with nothing to set up."""

import logging
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Annotated
from urllib.request import getproxies

from pydantic import SecretStr
from typer import Option

from cli.exits import INTERRUPTED, UNFINISHED
from cli.flags import MODEL, STORAGE, command
from cli.output import say
from cli.signals import interrupt_on, stop_signal
from review.errors import BadInput
from service.settings import Settings, load


@command(*MODEL, *STORAGE, "listen")
async def demo(
    settings: Settings,
    serve: Annotated[bool, Option("--serve", help="Then leave the console running, and say how to sign in.")] = False,
    forge: Annotated[bool, Option("--forge", help="Review them as pull requests on a private Gitea.")] = False,
) -> int:
    """Build a sample repository and review its three branches."""
    if forge and serve:
        raise BadInput("--forge and --serve are two demos. Choose one.")
    return await (_on_gitea(settings) if forge else _on_disk(settings, serve=serve))


async def _on_disk(settings: Settings, *, serve: bool) -> int:
    from reports.formats import terminal
    from service.daemon.app import open_daemon
    from service.demo.sample import build_sample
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


async def _on_gitea(settings: Settings) -> int:
    interrupt_on(signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    from integrations.tasks import first_of
    from reports import demo as text
    from service.daemon.app import open_daemon
    from service.demo.forge import LEAD, REPOSITORY, open_pull_requests
    from service.demo.server import find_gitea, private_gitea
    from service.logs import start_logging
    from service.store import reviews

    find_gitea()
    start_logging(logging.WARNING, readable=True)
    os.environ["no_proxy"] = ",".join(filter(None, [getproxies().get("no"), "127.0.0.1"]))
    say("Starting a private Gitea, and opening three pull requests on it.")
    with private_gitea() as site, TemporaryDirectory(prefix="tercet-demo-") as home:
        name, token = f"gitea:{REPOSITORY}", SecretStr(open_pull_requests(site))
        settings = settings.but(repos=(name,), gitea_url=site.url, gitea_token=token, poll_seconds=2, settle_seconds=0)
        settings = settings.but(home=Path(home), database_url=None, notify_url=None, backlog=3)
        # Unvalidated, since a gate with no model is refused as useless: it holds changes, and passes none.
        settings = settings.model_copy(update={"mode": "gate"} | ({} if settings.has_model else {"model": "none"}))
        stop = stop_signal(signal.SIGHUP)
        async with open_daemon(settings) as daemon:
            await first_of(stop.wait(), daemon.run_once())
            if stop.is_set():
                return INTERRUPTED
            results = [(await reviews.find(daemon.database, f"{name}#{number}")).review for number in (1, 2, 3)]
            say(text.tour(results, f"{site.url}/user/login?redirect_to=/{REPOSITORY}/pulls", LEAD, site.password))
            await daemon.run_until(stop.wait())
    return 0


async def _show_console(settings: Settings) -> None:
    from service.daemon.app import open_daemon
    from service.store import tokens
    from service.web.app import build_app
    from service.web.server import serving

    stop, name, host = stop_signal(), f"demo-{token_hex(2)}", settings.address[0]
    async with open_daemon(settings) as daemon, serving(build_app(daemon), *settings.address) as port:
        secret = await tokens.create(daemon.database, name, "decide")
        try:
            say(f"\nThe console is at http://{f'[{host}]' if ':' in host else host}:{port}. Sign in with this token:\n")
            say(f"  {secret}\n\nCtrl-C stops the console and revokes the token.")
            await daemon.run_until(stop.wait())
        finally:
            await tokens.revoke(daemon.database, name)


def _command_line(settings: Settings, *arguments: str) -> str:
    """A command that works from the same shell, where `tercet` may not be on the PATH."""
    program = Path(sys.argv[0]).absolute()
    nearby = os.path.relpath(program) if program.parent.is_relative_to(Path.cwd()) else str(program)
    words = ["tercet"] if shutil.which("tercet") == str(program) else [nearby]
    words = [sys.executable, nearby] if program.suffix == ".py" else words
    home = [] if settings.home == load({}).home else ["--home", str(settings.home)]
    return shlex.join([*words, *arguments, *home])
