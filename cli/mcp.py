"""`tercet mcp`."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from cli.flags import MODEL, command
from review.errors import BadInput
from service.settings import Settings

RepoOption = Annotated[Path | None, Option(metavar="PATH", help="The checkout; by default the one around this folder.")]


@command(*MODEL, "database_url")
async def mcp(settings: Settings, repo: RepoOption = None) -> None:
    """Serve reviews, the code map and the team's lessons to a coding agent, by MCP over stdio."""
    if not find_spec("mcp"):
        raise BadInput("This needs the `mcp` extra. In Tercet's folder and environment, run: pip install '.[mcp]'")
    from service.logs import start_logging
    from service.mcp.server import build
    from service.mcp.tools import Tools
    from service.mcp.workspace import Workspace

    server = build(Tools(settings, await Workspace.around((repo or Path()).expanduser())))
    start_logging(logging.WARNING)
    await server.run_stdio_async()
