"""`tercet audit`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cli.exits import FailOn, FailOnOption, exit_code
from cli.flags import command
from cli.output import (
    DryRunOption,
    Format,
    FormatOption,
    OutputOption,
    TraceOption,
    ensure_writable,
    note,
    print_plan,
    print_review,
)
from review.errors import BadInput
from service.settings import Settings

Percent = Annotated[float, Option(metavar="PERCENT", min=0, max=100, help="The least share that must be read.")]


@command("home", "model", "tier", "search_model")
async def audit(
    settings: Settings,
    path: Annotated[Path, Argument(help="A folder. It need not be a git repository.")] = Path(),
    focus: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A path, symbol, phrase or description. Repeatable.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Leave these paths out. Repeatable.")] = None,
    budget: Annotated[float, Option(metavar="USD", min=0, help="The most that the audit may cost.")] = 5,
    min_files: Percent = 85,
    min_high_risk: Percent = 95,
    form: FormatOption = Format.text,
    output: OutputOption = None,
    trace: TraceOption = False,
    fail_on: FailOnOption = FailOn.any,
    dry_run: DryRunOption = False,
) -> int:
    """Review a whole project, or one feature of it.

    A later audit reads only what has changed or was not reached. The exit codes are those of `review`.
    """
    from rich.console import Console

    from reports.commands.progress import Progress
    from review.audit import Gates
    from review.plan import Plan
    from service.logs import start_logging
    from service.oneshot.audit.run import Auditor

    start_logging(logging.WARNING, readable=True)
    ensure_writable(output)
    with Progress(Console(stderr=True)) as progress:
        scope = _folder(path), tuple(focus or ()), tuple(exclude or ())
        auditor = Auditor(settings, budget, *scope, progress.update, note)
        result = await (auditor.plan() if dry_run else auditor.audit(Gates(files=min_files, high_risk=min_high_risk)))
    if isinstance(result, Plan):
        print_plan(result, form, output)
        return 0
    print_review(result, form, output, resumable=False, trace=trace)
    return exit_code(result.verdict, fail_on)


def _folder(path: Path) -> Path:
    if not path.is_dir():
        raise BadInput(f"{path} is not a folder. Name the project's folder, and narrow it with --focus.")
    return path.resolve()
