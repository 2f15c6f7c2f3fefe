"""`tercet map rename`."""

import sys
from json import dumps
from typing import Annotated

from typer import Argument, Option

from cli.map_options import Home, Repo, Rev, opened
from cli.output import JsonOption, note, write


def rename(
    old: Annotated[str, Argument(metavar="OLD", help="name, Class.name or path::Class.name.")],
    new: Annotated[str, Argument(metavar="NEW", help="The new name alone.")],
    guess: Annotated[bool, Option("--guess", help="Also change `x.OLD` where the type of x is unknown.")] = False,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """Print a patch that renames a definition and its uses. It writes nothing."""
    from reports.commands.map_rename import document, listing
    from service.map.rename import rename

    with opened(repo, rev, home) as mapped:
        renaming = rename(mapped, old, new, guess=guess)
    if json:
        # In ASCII, the patch keeps even the bytes that are not UTF-8.
        write(dumps(document(renaming), indent=2))
        return
    sys.stdout.buffer.write(renaming.patch)
    sys.stdout.flush()
    note(listing(renaming))
