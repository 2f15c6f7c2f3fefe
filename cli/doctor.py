"""`tercet doctor`."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from typer import Option

from cli.flags import STORAGE, ProveOption, command
from cli.output import JsonOption, as_json


@command(*STORAGE, "model", unread=True)
async def doctor(
    flags: Mapping[str, object],
    env_file: Path | None,
    repo: Annotated[list[str] | None, Option(metavar="OWNER/NAME|PATH", help="What to check. Repeatable.")] = None,
    prove: ProveOption = None,
    json: JsonOption = False,
) -> int:
    """Check settings, storage, git, models, tokens, rules and the sandbox.

    Sends one small request to each model. Exits 0 when no check fails, and 1 when any does.
    """
    from rich.console import Console

    from reports.commands import doctor as diagnosis
    from service.doctor import examine
    from service.logs import start_logging

    start_logging(logging.WARNING, readable=True)
    checks, console = [], Console(soft_wrap=True, highlight=False)
    given = {"repos": repo, "proof_envs": [(None, folder) for folder in prove or ()]}
    async for check in examine({**flags, **{name: value for name, value in given.items() if value}}, env_file):
        checks.append(check)
        if not json:
            console.print(diagnosis.line(check))
    print(as_json(diagnosis.document(checks)) if json else f"\n{diagnosis.conclusion(checks)}")
    return 0 if diagnosis.healthy(checks) else 1
