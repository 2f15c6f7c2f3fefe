"""The commands that read and answer stored reviews. They work whether or not a daemon is running."""

import getpass
import logging
from contextlib import AbstractAsyncContextManager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cli.flags import STORAGE, command
from cli.output import Format, FormatOption, JsonOption, OutputOption, TraceOption, as_json, fail, print_review, say
from integrations.settings import reveal
from review.errors import BadInput
from service.names import as_stored
from service.settings import Settings

if TYPE_CHECKING:
    from integrations.postgres.database import Database

Status = StrEnum("Status", ["queued", "running", "awaiting_human", "done", "skipped", "superseded", "failed"])


class Answer(StrEnum):
    approve = "approve"
    request_changes = "request-changes"
    revise = "revise"
    continue_ = "continue"


ReviewArgument = Annotated[
    str, Argument(help="A review's id, or [FORGE:]OWNER/NAME#N or PATH@BRANCH for a change's latest.")
]


def database_of(settings: Settings) -> AbstractAsyncContextManager["Database"]:
    from integrations.postgres.database import open_database

    return open_database(reveal(settings.database_url), settings.home)


async def warn_of_holds(database: "Database") -> None:
    from review.english import join_names
    from service.actions import operations
    from service.store import outages

    for hold in await outages.current(database):
        fail(f"Work is on hold. {hold.cause}")
    if paused := [target.label for target in await operations.paused(database) if not target.key]:
        fail(f"No new reviews start in {join_names(paused)} until `tercet unpause`.")


@command(*STORAGE)
async def list_reviews(
    settings: Settings,
    search: Annotated[str, Argument(help="A pull request, or words of a title, branch, author or commit.")] = "",
    status: Annotated[Status | None, Option(case_sensitive=False, help="Only reviews in this state.")] = None,
    limit: Annotated[int, Option(min=1, help="The most reviews to list.")] = 100,
    json: JsonOption = False,
) -> None:
    """List the daemon's reviews, newest first."""
    from reports.formats import terminal
    from reports.formats.json_review import document
    from service import review_state
    from service.store import listings
    from service.store.search import Search

    async with database_of(settings) as database:
        page = await listings.page(database, Search(text=search, status=status and status.value), None, limit)
        await warn_of_holds(database)
        if json:
            rows = [document(listed.stored.review, full=False) | {"ending": listed.ending} for listed in page.items]
            return say(as_json(rows))
        lines = [
            terminal.Row(
                listed.stored.review, await review_state.pending_headline(database, settings, listed), listed.ending
            )
            for listed in page.items
        ]
    return say("No review matches." if search and not lines else terminal.listing(lines))


@command(*STORAGE)
async def show(
    settings: Settings,
    review: ReviewArgument,
    form: FormatOption = Format.text,
    output: OutputOption = None,
    trace: TraceOption = False,
) -> None:
    """Print one review."""
    from service import review_state
    from service.oneshot.archive import archived, archived_excerpts
    from service.store import events, excerpts, reviews

    if local := archived(settings.home, review):
        code = archived_excerpts(settings.home, local)
        return print_review(local, form, output, resumable=False, trace=trace, excerpts=code)
    async with database_of(settings) as database:
        stored = await reviews.find(database, as_stored(review, settings))
        trail = await events.events(database, stored.review.id) if trace else []
        code = await excerpts.load(database, stored.review)
        state = await review_state.load(database, settings, stored)
    return print_review(
        stored.review, form, output, resumable=True, trace=trace, events=trail, excerpts=code, state=state
    )


@command(*STORAGE)
async def resume(
    settings: Settings,
    review: ReviewArgument,
    answer: Annotated[Answer, Argument(case_sensitive=False)],
    note: Annotated[str, Option(metavar="TEXT", help="Why; for revise, what to look at.")] = "",
) -> None:
    """Answer a review that is waiting for a person. `continue` reads what its budget left unread."""
    from service.actions import decisions
    from service.oneshot.archive import archived
    from service.store import reviews

    if archived(settings.home, review):
        raise BadInput(
            f"Review {review} was a single run of `tercet review`. Only the daemon's reviews can be resumed."
        )
    async with database_of(settings) as database:
        paused, repository_id, _ = await reviews.find(database, as_stored(review, settings))
        await decisions.answer(database, paused.id, answer.value, getpass.getuser(), note)
        if repository_id.startswith("local:") and answer in (Answer.approve, Answer.request_changes):
            from service.daemon.app import apply_local_answers
            from service.logs import start_logging

            start_logging(logging.WARNING, readable=True)
            await apply_local_answers(settings, database, paused.change.repository)
        now = (await reviews.load(database, paused.id)).review
    if now.status == "done":
        say(f"Review {now.id} is done: {now.verdict}. {now.reason}")
    else:
        say(f"Recorded. The daemon takes review {now.id} on from here, now or when it next runs.")
