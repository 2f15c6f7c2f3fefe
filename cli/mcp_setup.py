"""`tercet mcp install` and `tercet mcp uninstall`."""

import asyncio
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from textwrap import dedent, indent
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cli.exits import BAD_USAGE
from cli.map_options import Home
from cli.mcp import RepoOption, require_extra
from cli.output import fail, note, write
from review.errors import BadInput

if TYPE_CHECKING:
    from service.clients.catalog import Client
    from service.clients.settings_file import Outcome, SettingsFile

NAMES = "claude, cursor, vscode, codex, gemini or opencode"
MESSAGES = {
    "add": ("added to", "would be added to"),
    "update": ("now runs this Tercet in", "would run this Tercet in"),
    "remove": ("removed from", "would be removed from"),
    "present": ("already in", "already in"),
    "absent": ("not in", "not in"),
}
"""For a real run, and for a dry one."""

User = Annotated[bool, Option("--user", help="For every project, and not just this checkout.")]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and write nothing.")]


def install(
    names: Annotated[list[str] | None, Argument(metavar="CLIENT", help=f"{NAMES}; by default those found.")] = None,
    user: User = False,
    dry_run: DryRun = False,
    repo: RepoOption = None,
    home: Home = None,
) -> None:
    """Add Tercet to your coding agents. Only its own entry is touched."""
    require_extra()
    project, chosen = _project(repo, user), _clients(names)
    if not names and not (chosen := [client for client in chosen if client.is_present(project)]):
        raise BadInput(f"No coding agent was found here. Name one: {NAMES}.")
    _change_each(chosen, project, home, dry_run, lambda file: file.install(_launcher()))


def uninstall(
    names: Annotated[list[str] | None, Argument(metavar="CLIENT", help=f"{NAMES}; by default all.")] = None,
    user: User = False,
    dry_run: DryRun = False,
    force: Annotated[bool, Option("--force", help="Delete an entry even if you added to it.")] = False,
    repo: RepoOption = None,
    home: Home = None,
) -> None:
    """Take Tercet out of your coding agents."""
    chosen, project = _clients(names), _project(repo, user)
    actions = _change_each(chosen, project, home, dry_run, lambda file: file.uninstall(force=force))
    if actions == {"absent"} and not user:
        note("Tercet is not set up in this checkout. If you installed it with --user, give that here too.")


def _change_each(
    chosen: list["Client"],
    project: Path | None,
    home: Path | None,
    dry_run: bool,
    change: Callable[["SettingsFile"], "Outcome"],
) -> set[str]:
    """Changes each client's file, and returns the actions taken. One file's fault does not stop the others."""
    from service.clients.document import Unreadable
    from service.clients.receipts import Receipts
    from service.clients.settings_file import Declined, SettingsFile
    from service.map.load import cache_folder

    receipts, faults = Receipts(cache_folder(home).with_name("mcp-clients")), []
    actions: set[str] = set()
    for client in chosen:
        path = client.file(project)
        try:
            outcome = change(SettingsFile(client, path, receipts, dry_run=dry_run))
        except Declined as error:
            faults.append((client, path, str(error)))
        except Unreadable as error:
            faults.append((client, path, f"{error}. Fix that, or edit it by hand"))
        except OSError as error:
            faults.append((client, path, f"{error.strerror}. Check the file and its folder"))
        else:
            actions.add(outcome.action)
            write(f"{client.title}: {MESSAGES[outcome.action][dry_run]} {path}")
            if dry_run:
                write(indent(dedent("\n".join(outcome.written.decode().splitlines())).strip(), "    "))
    for client, path, fault in faults:
        fail(f"{client.title}: {path} was left as it is: {fault}.")
    if faults:
        raise Exit(BAD_USAGE)
    return actions


def _clients(names: list[str] | None) -> list["Client"]:
    from service.clients.catalog import clients

    known = clients()
    spellings = known | {_plain(client.title): client for client in known.values()}
    if unknown := next((name for name in names or () if _plain(name) not in spellings), None):
        raise BadInput(f"{unknown!r} is not a client that Tercet can set up. Name {NAMES}.")
    return list(dict.fromkeys(spellings[_plain(name)] for name in names or known))


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _project(repo: Path | None, user: bool) -> Path | None:
    from service.mcp.workspace import Workspace

    if user and repo:
        raise BadInput("--user is for every project, and --repo for one. Give only one of them.")
    try:
        return None if user else asyncio.run(Workspace.around((repo or Path()).expanduser())).root
    except BadInput as error:
        raise BadInput(f"{error} For every project, add --user.") from None


def _launcher() -> list[str]:
    """The words that start this very Tercet. They are whole paths, since a client has its own PATH and folder."""
    if Path(sys.argv[0]).stem == "tercet" and (script := shutil.which(sys.argv[0])):
        return [str(Path(script).absolute())]
    return [sys.executable, str(Path(__file__).resolve().parents[1] / "main.py")]
