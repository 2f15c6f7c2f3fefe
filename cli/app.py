"""The `tercet` command. Each command imports what it needs when it runs, so that `--help` loads no SDK."""

import gc
import io
import sys
from collections.abc import Callable
from functools import cache
from typing import Annotated

import typer

from cli.exits import BAD_USAGE, INTERRUPTED, UNFINISHED
from cli.map import register
from cli.map_rename import rename
from cli.output import fail
from review.errors import AccessDenied, BadInput, TercetError


def build() -> typer.Typer:
    from cli import (
        audit,
        daemon,
        demo,
        doctor,
        evaluate,
        explain,
        init,
        mcp,
        memory,
        operations,
        review,
        reviews,
        stats,
        tokens,
    )

    app = _group(
        "Tercet reviews pull requests: three specialists, one verifier, and code that decides.", completes=True
    )
    app.command()(review.review)
    app.command()(init.init)
    app.command()(audit.audit)
    app.command()(daemon.serve)
    app.command()(demo.demo)
    app.command("list")(reviews.list_reviews)
    app.command()(reviews.show)
    app.command()(reviews.resume)
    app.command()(operations.override)
    app.command()(operations.retry)
    app.command()(operations.cancel)
    app.command()(operations.pause)
    app.command()(operations.unpause)
    app.command()(stats.stats)
    app.command()(explain.explain)
    app.command()(doctor.doctor)
    app.command()(daemon.migrate)
    app.command("eval")(evaluate.evaluate)
    memory_commands = _group("What Tercet remembers about each repository.")
    memory_commands.command("list")(memory.list_memory)
    memory_commands.command()(memory.add)
    memory_commands.command()(memory.forget)
    app.add_typer(memory_commands, name="memory")
    token_commands = _group("Who may use the console and its API.")
    token_commands.command()(tokens.create)
    token_commands.command("list")(tokens.list_tokens)
    token_commands.command()(tokens.revoke)
    app.add_typer(token_commands, name="token")
    app.add_typer(_map(), name="map")
    mcp_commands = _group("Serve reviews, the code map and the team's lessons to a coding agent, by MCP over stdio.")
    app.add_typer(mcp.register(mcp_commands), name="mcp")
    app.callback()(_version)
    return app


def run(arguments: list[str]) -> None:
    # The SDKs create a million long-lived objects as they load, and the default threshold scans them over and over.
    gc.set_threshold(200_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that is not UTF-8 must not lose a whole review over one character.
        sys.stdout.reconfigure(errors="replace")
    try:
        if arguments[:1] == ["map"]:
            # Loading the other commands would take longer than most of the map's answers.
            _parser(_map)(arguments[1:], prog_name="tercet map")
        else:
            _parser(build)(arguments, prog_name="tercet")
    except TercetError as error:
        fail(str(error))
        sys.exit(BAD_USAGE if isinstance(error, BadInput | AccessDenied) else UNFINISHED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except Exception as error:
        # Left to Python, this would exit 1, which a script would read as "changes requested".
        from service.logs import explain

        fail(explain(error))
        sys.exit(UNFINISHED)


@cache
def _parser(commands: Callable[[], typer.Typer]) -> Callable[..., object]:
    """Builds the parser once. Typer would inspect every command's signature again for each call."""
    return typer.main.get_command(commands())


def _map() -> typer.Typer:
    group = register(_group("Ask who calls, tests or imports a piece of code. Needs no model or database."))
    group.command()(rename)
    return group


def _group(description: str, *, completes: bool = False) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=completes,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tercet {version('tercet')}")
        raise typer.Exit


def _version(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass
