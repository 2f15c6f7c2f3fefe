"""`tercet review`."""

import logging
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cli.console import Format, FormatOption, OutputOption, TraceOption, as_json, ensure_writable, print_review, write
from cli.flags import MODEL, command
from review.errors import BadInput
from service.settings import Settings

if TYPE_CHECKING:
    from review.change import Change
    from review.source import Source


class FailOn(StrEnum):
    any = "any"
    request_changes = "request-changes"
    needs_human = "needs-human"
    never = "never"


def exit_code(verdict: str | None, fail_on: FailOn) -> int:
    code, name = {"REQUEST_CHANGES": (1, FailOn.request_changes), "NEEDS_HUMAN": (3, FailOn.needs_human)}.get(
        verdict or "", (0, None)
    )
    return code if fail_on in (FailOn.any, name) else 0


FailOnOption = Annotated[FailOn, Option(case_sensitive=False, help="The verdicts that give a failing exit code.")]
DryRunOption = Annotated[bool, Option("--dry-run", help="List the batches and their cost, and call no model.")]


@command(*MODEL)
async def review(
    settings: Settings,
    target: Annotated[str | None, Argument(help="A checkout, a pull request's URL, or OWNER/NAME#N.")] = None,
    base: Annotated[str | None, Option(metavar="REF", help="Compare with this, not the default branch.")] = None,
    head: Annotated[str | None, Option(metavar="REF", help="Review this commit, not the working tree.")] = None,
    staged: Annotated[bool, Option("--staged", help="Review what is staged.")] = False,
    diff: Annotated[str | None, Option(metavar="FILE", help="Review a patch; - reads it from stdin.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Leave these paths out. Repeatable.")] = None,
    form: FormatOption = Format.text,
    output: OutputOption = None,
    trace: TraceOption = False,
    post: Annotated[bool, Option("--post", help="Post the review on the pull request.")] = False,
    fail_on: FailOnOption = FailOn.any,
    dry_run: DryRunOption = False,
) -> int:
    """Review one change, with no database server.

    With no range, this is the current branch with its uncommitted and untracked work. Exits 0 for
    APPROVE or nothing to review, 1 for REQUEST_CHANGES, 2 for bad usage, 3 for NEEDS_HUMAN, and 4
    when the review could not be finished.
    """
    from rich.console import Console

    from cli.targets import Target
    from reports.progress import Progress
    from service.logs import start_logging

    start_logging(logging.WARNING, readable=True)
    ensure_writable(output)
    wanted = Target(target, base, head, staged, diff)
    if dry_run:
        async with wanted.open(settings) as (change, source, _):
            return await print_plan(settings, change, source, tuple(exclude or ()), form, output)
    if post and not (wanted.pull_request and (settings.github_token or settings.github_app_id)):
        raise BadInput("--post needs a pull request and a token. Name one as OWNER/NAME#N, and set GITHUB_TOKEN.")
    if post and settings.vouching and not settings.has_model:
        raise BadInput(f"{settings.vouching} needs a model to read the change. Unset it, or set ANTHROPIC_API_KEY.")
    with Progress(Console(stderr=True)) as progress:
        progress.update("open the change")
        async with wanted.open(settings) as (change, source, forge):
            await source.diff()
            from service.single import review_once

            progress.update("open the change", done=True)
            result = await review_once(
                settings,
                change,
                source,
                exclude=tuple(exclude or ()),
                post_to=forge if post else None,
                progress=progress.update,
            )
    print_review(result, form, output, resumable=False, trace=trace)
    return exit_code(result.verdict, fail_on)


async def print_plan(
    settings: Settings, change: "Change", source: "Source", exclude: tuple[str, ...], form: Format, output: Path | None
) -> int:
    from agents.code import open_code
    from reports import plan as report
    from service.planning import plan

    async with open_code(source, settings.home, exclude) as code:
        planned = await plan(settings, change, code)
    write((as_json(report.document(planned)) if form == Format.json else report.text(planned)) + "\n", output)
    return 0
