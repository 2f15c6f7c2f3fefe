"""`tercet init`."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Argument

from cli.output import say
from review.errors import BadInput

STARTER = """\
# Tercet's rules for this repository. They are read from the base branch. Every key is optional.

# A change to these paths never passes without a person. Globs are written as in .gitignore.
sensitive:
  - /.github/workflows/
  - /.tercet.yml

# The most inline comments in one review. The summary lists the rest.
max_comments: 6

# Files that are not read, besides lock, vendored and generated files.
# exclude: ["*.snap"]

# What the project is built with, and what a reviewer may take for granted.
# stack: Django on PostgreSQL. Every view is behind single sign-on.

# Guidance for the specialists, and patterns that are always findings.
# rules:
#   - languages: [python]
#     guidance: Money is a Decimal, never a float.
#   - pattern: 'breakpoint\\(\\)'
#     message: Remove the breakpoint.
"""


def init(path: Annotated[Path, Argument(help="Any folder of the repository.")] = Path()) -> None:
    """Write a short .tercet.yml at the top of the repository."""
    from integrations.git.history import locate
    from integrations.git.process import Git
    from integrations.rules.load import RULES_NAMES

    layout = asyncio.run(locate(Git(path)))
    if not layout.index:
        raise BadInput(f"{layout.name} has no work tree here. Run `tercet init` in a checkout.")
    files = [layout.git.folder / name for name in RULES_NAMES]
    if existing := next((file for file in files if file.exists() or file.is_symlink()), None):
        raise BadInput(f"{existing} exists, and was left as it is. Edit it, or delete it to start again.")
    try:
        with files[0].open("x", encoding="utf-8") as file:
            file.write(STARTER)
    except OSError as error:
        raise BadInput(f"Cannot write {files[0]}: {error.strerror}. Check the folder's permissions.") from None
    say(f"Wrote {files[0]}. It takes effect once it is on the base branch.")
