"""`tercet mcp`."""

import logging
from functools import wraps
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Context, Option, Typer

from cli.flags import MODEL, command
from review.english import how_to_install
from review.errors import BadInput
from service.settings import Settings

RepoOption = Annotated[Path | None, Option(metavar="PATH", help="The checkout; by default the one around this folder.")]


def register(group: Typer) -> Typer:
    """`tercet mcp` serves, unless a command follows it."""
    from cli.mcp_setup import install, uninstall

    @wraps(mcp)
    def serve_unless_followed(context: Context, **given: object) -> None:
        if context.invoked_subcommand is None:
            mcp(context=context, **given)
        elif any(value is not None for value in given.values()):
            raise BadInput(f"Options before `{context.invoked_subcommand}` are for serving. Put its own after it.")

    group.callback(invoke_without_command=True, no_args_is_help=False, subcommand_metavar="[COMMAND]")(
        serve_unless_followed
    )
    group.command()(install)
    group.command()(uninstall)
    return group


@command(*MODEL, "database_url")
async def mcp(settings: Settings, context: Context, repo: RepoOption = None) -> None:
    require_extra()
    from service.logs import start_logging
    from service.mcp.server import build
    from service.mcp.tools import Tools
    from service.mcp.workspace import Workspace

    server = build(Tools(settings, await Workspace.around((repo or Path()).expanduser())))
    start_logging(logging.WARNING)
    await server.run_stdio_async()


def require_extra() -> None:
    if not find_spec("mcp"):
        raise BadInput(f"This needs the `mcp` extra. {how_to_install('mcp')}")
