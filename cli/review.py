"""`tercet review`."""

import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option

from cli.exits import FailOn, FailOnOption, exit_code
from cli.flags import MODEL, ProveOption, command
from cli.output import (
    DryRunOption,
    Format,
    FormatOption,
    OutputOption,
    TraceOption,
    ensure_writable,
    print_plan,
    print_review,
    write_reports,
)
from review.errors import BadInput, TercetError
from service.forges import DEFAULT, KINDS
from service.settings import Settings

if TYPE_CHECKING:
    from cli.targets import Target
    from reports.pull_request.verdicts import Outcome
    from review.findings.imported import Import
    from review.plan import Plan
    from review.record import Review


ImportOption = Annotated[
    list[Path] | None, Option("--import", metavar="FILE", help="Take in SARIF or OpenCodeReview's JSON. Repeatable.")
]
ReportsOption = Annotated[
    Path | None,
    Option(metavar="FOLDER", exists=True, file_okay=False, help="Also write the reports for a CI job here."),
]
ReuseOption = Annotated[bool, Option("--reuse", help="Take a posted verdict on this head and target, if there is one.")]
QueueOption = Annotated[
    str | None, Option(metavar="SHA", help="Report on this commit of OWNER/NAME's merge queue, from posted verdicts.")
]


class _Options(NamedTuple):
    exclude: tuple[str, ...]
    posts: bool
    must_post: bool
    reuse: bool


@command(*MODEL)
async def review(
    settings: Settings,
    target: Annotated[str | None, Argument(help="A checkout, a pull request's URL, or [FORGE:]OWNER/NAME#N.")] = None,
    base: Annotated[str | None, Option(metavar="REF", help="Compare with this, not the default branch.")] = None,
    head: Annotated[str | None, Option(metavar="REF", help="Review this commit, not the working tree.")] = None,
    staged: Annotated[bool, Option("--staged", help="Review what is staged.")] = False,
    diff: Annotated[str | None, Option(metavar="FILE", help="Review a patch; - reads it from stdin.")] = None,
    exclude: Annotated[list[str] | None, Option(metavar="GLOB", help="Leave these paths out. Repeatable.")] = None,
    imports: ImportOption = None,
    prove: ProveOption = None,
    or_static: Annotated[bool, Option("--or-static", help="With no model key, act as --model none.")] = False,
    form: FormatOption = Format.text,
    output: OutputOption = None,
    reports: ReportsOption = None,
    trace: TraceOption = False,
    post: Annotated[bool, Option("--post", help="Post the review on the pull request.")] = False,
    try_post: Annotated[bool, Option("--try-post", help="Post it if the token may write.")] = False,
    fail_on: FailOnOption = FailOn.any,
    reuse: ReuseOption = False,
    merge_queue: QueueOption = None,
    dry_run: DryRunOption = False,
) -> int:
    """Review one change, with no database server.

    With no range, this is the current branch with its uncommitted and untracked work. Exits 0 for
    APPROVE or nothing to review, 1 for REQUEST_CHANGES, 2 for bad usage, 3 for NEEDS_HUMAN, and 4
    when the review could not be finished.
    """
    from cli.outcomes import exit_code_of, print_outcomes
    from cli.targets import Target
    from integrations.foreign.load import load
    from reports.pull_request import verdicts
    from review.change import Change
    from review.record import Review
    from service.logs import start_logging
    from service.oneshot.archive import archived_excerpts
    from service.proving import proving_in

    start_logging(logging.WARNING, readable=True)
    ensure_writable(output)
    if prove and diff:
        raise BadInput("--prove needs the whole code to run, and a patch has only its own lines. Review a checkout.")
    settings = proving_in(settings, prove)
    subject = Target(target, base, head, staged, diff)
    options = _Options(tuple(exclude or ()), posts=post or try_post, must_post=post, reuse=reuse)
    if (reuse or merge_queue is not None) and (form != Format.text or dry_run):
        raise BadInput("--reuse and --merge-queue may have no review to print. Leave out --format and --dry-run.")
    if dry_run:
        print_plan(await _plan(settings, subject, options.exclude), form, output)
        return 0
    _check_posting(settings, subject, posts=options.posts, queued=merge_queue is not None)
    if reuse and merge_queue is None and not subject.pull_request(settings):
        raise BadInput("--reuse needs a pull request. Name one as OWNER/NAME#N.")
    if or_static and not settings.has_model:
        settings = settings.without_model()
    reached = [Review(change=Change(repository=target or ".", head=""))]
    foreign = [run for path in imports or () for run in load(path)] if merge_queue is None else []
    try:
        if merge_queue is not None:
            result, outcomes = None, await _queue(settings, subject, merge_queue, options)
        else:
            gates_a_job = reports is not None and fail_on != FailOn.never
            result, outcomes = await _run(settings, subject, foreign, reached.append, options, gates_a_job=gates_a_job)
    except TercetError as error:
        # A later step of a CI job reads these, and must not take a missing or older file for a clean review.
        failure = reached[-1].but(status="failed", reason=str(error))
        if reports:
            write_reports(failure, reports)
        if form in (Format.sarif, Format.code_quality):
            print_review(failure, form, output, resumable=False, trace=trace)
        raise
    if result is None:
        print_outcomes(outcomes, output, reports)
        return exit_code_of(outcomes, fail_on)
    result = result.but(notices=(*result.notices, *map(verdicts.shared, outcomes[1:])))
    if reports:
        write_reports(result, reports)
    print_review(result, form, output, resumable=False, trace=trace, excerpts=archived_excerpts(settings.home, result))
    return exit_code(result.verdict, fail_on) or exit_code_of(outcomes[1:], fail_on)


async def _run(
    settings: Settings,
    subject: "Target",
    imports: "list[Import]",
    failed: "Callable[[Review], None]",
    options: _Options,
    *,
    gates_a_job: bool,
) -> "tuple[Review | None, list[Outcome]]":
    """The review, unless an earlier verdict was taken. A pull request also has the outcomes of all at its head."""
    from rich.console import Console

    from reports.commands.progress import Progress

    with Progress(Console(stderr=True)) as progress:
        progress.update("open the change")
        async with subject.open(settings) as (change, source, host):
            # A change that is past a limit is refused before the SDKs load.
            await source.diff()
            from service.oneshot.commit_check import CommitCheck
            from service.oneshot.memory import daemon_lessons
            from service.oneshot.run import Extras, Posting, review_once

            progress.update("open the change", done=True)
            posting = Posting(host, options.must_post) if host and options.posts else None
            memory = None if subject.diff else daemon_lessons(settings)
            extras = Extras(imports=imports, memory=memory, post_to=posting, progress=progress.update, failed=failed)
            run = partial(review_once, settings, change, source, options.exclude, extras)
            if not host:
                return await run(), []
            check = CommitCheck(settings, host, posting, options.exclude)
            outcomes = await check.of_pull(change, run, reuse=options.reuse, gates_a_job=gates_a_job)
            return outcomes[0].review, outcomes


async def _queue(settings: Settings, subject: "Target", commit: str, options: _Options) -> "list[Outcome]":
    from service import names
    from service.oneshot.commit_check import CommitCheck
    from service.oneshot.run import Posting
    from service.servers import open_servers

    name = names.parse(subject.name or "", settings)
    if not name or name.forge is not DEFAULT or subject.base or subject.head or subject.staged or subject.diff:
        raise BadInput("--merge-queue needs a repository on GitHub, as OWNER/NAME, and no range or patch.")
    if not re.fullmatch("[0-9a-f]{40}", commit):
        raise BadInput("--merge-queue needs the whole id of the queue's commit.")
    if not name.forge.signs_in(settings):
        raise BadInput("GitHub shows a merge queue only to a token. Set GITHUB_TOKEN.")
    async with open_servers(settings) as servers:
        host = await servers.server(name.forge).open(name.path)
        posting = Posting(host, options.must_post) if options.posts else None
        return await CommitCheck(settings, host, posting, options.exclude).of_queue(commit)


def _check_posting(settings: Settings, subject: "Target", *, posts: bool, queued: bool) -> None:
    pull = None if queued else subject.pull_request(settings)
    if posts and not queued and not (pull and pull.forge.signs_in(settings)):
        token = pull.forge.token_variable if pull else " or ".join(kind.token_variable for kind in KINDS)
        raise BadInput(
            f"--post needs a pull request and a token. Name one as {pull or 'OWNER/NAME#N'}, and set {token}."
        )
    if posts and settings.vouching and not settings.has_model:
        cure = "drop `--model none`" if settings.static_only else "set ANTHROPIC_API_KEY"
        raise BadInput(f"{settings.vouching} needs a model to read the change. Unset it, or {cure}.")


async def _plan(settings: Settings, subject: "Target", exclude: tuple[str, ...]) -> "Plan":
    from agents.inputs import open_inputs
    from service.oneshot.plan import plan

    async with (
        subject.open(settings) as (change, source, _),
        open_inputs(source, settings.home, exclude, settings.tier) as inputs,
    ):
        return await plan(settings, change, inputs)
