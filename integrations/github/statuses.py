"""A commit's checks on GitHub. The gate is a commit status, or a check run, which only an App may write."""

import textwrap
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from pydantic import AliasPath, Field

from integrations.answers import or_else
from integrations.forge import STATUS_CONTEXT, Forbidden, StatusState
from integrations.github.http.client import GitHub, Write
from integrations.github.http.pagination import Listing
from integrations.payloads import Spare
from review.value import Value

MAX_LENGTH = 140
SUMMARY = "Tercet's comment on the pull request has the details."
JOBS = "github-actions"
"""The App behind each job's check run. Any job can bear the gate's name, and a fork can add one."""
STATES: dict[str | None, StatusState] = {None: "pending", "success": "success"}
FAILED = ("failure", "error", "timed_out")


class _Status(Value):
    context: str
    state: Annotated[StatusState, or_else("error")] = "error"
    """A damaged status is kept, so that an older one is not taken for the newest."""
    description: Spare = ""


class _Run(Value):
    id: int
    name: Spare = ""
    app: str | None = Field(None, validation_alias=AliasPath("app", "slug"))
    conclusion: Spare | None = None
    title: Spare = Field("", validation_alias=AliasPath("output", "title"))


async def read(github: GitHub, repo: str, head: str) -> tuple[StatusState, str] | None:
    """Leaves out a kind that the token may not read. Where a commit has both, GitHub wants both to pass."""
    found: list[tuple[StatusState, str]] = []
    with suppress(Forbidden):
        if status := await _latest_status(github, repo, head):
            found.append((status.state, status.description))
    with suppress(Forbidden):
        if run := await _latest_run(github, repo, head, lambda app: app != JOBS):
            found.append((STATES.get(run.conclusion, "failure"), run.title))
    return min(found, key=lambda gate: gate[0] == "success", default=None)


async def failing(github: GitHub, repo: str, head: str) -> set[str]:
    """The names of the checks whose latest result is a failure. Leaves out a kind that the token may not read."""
    latest: dict[tuple[str | None, str], str | None] = {}
    with suppress(Forbidden):
        latest |= {(None, status.context): status.state for status in reversed(await _statuses(github, repo, head))}
    with suppress(Forbidden):
        # GitHub's own filter keeps the latest of each suite, and a workflow that runs again has a new suite.
        runs = sorted(await _runs(github, repo, head, filter="latest"), key=lambda run: run.id)
        latest |= {(run.app, run.name): run.conclusion for run in runs}
    return {name for (_, name), result in latest.items() if result in FAILED}


async def set_status(
    github: GitHub, write: Write, repo: str, head: str, state: StatusState, description: str, url: str | None
) -> None:
    wanted = _Status(context=STATUS_CONTEXT, state=state, description=_acceptable(description))
    if await _latest_status(github, repo, head) != wanted:
        await write("POST", f"{repo}/statuses/{head}", wanted.model_dump() | ({"target_url": url} if url else {}))


async def set_check_run(
    github: GitHub, write: Write, repo: str, head: str, state: StatusState, description: str, url: str | None
) -> None:
    # `neutral` and `skipped` would pass a required check, so an error is a failure.
    conclusion = {"pending": None, "success": "success"}.get(state, "failure")
    slug = (await github.login()).removesuffix("[bot]")
    title, latest = _acceptable(description), await _latest_run(github, repo, head, lambda app: app == slug)
    if latest and (latest.conclusion, latest.title) == (conclusion, title):
        return
    progress = {"status": "completed", "conclusion": conclusion} if conclusion else {"status": "in_progress"}
    run = {**progress, "output": {"title": title, "summary": SUMMARY}} | ({"details_url": url} if url else {})
    if latest and latest.conclusion is None:
        await write("PATCH", f"{repo}/check-runs/{latest.id}", run)
    else:
        # A run that has ended cannot be reopened. The newest of a name is the one that counts.
        await write("POST", f"{repo}/check-runs", {"name": STATUS_CONTEXT, "head_sha": head, **run})


async def _latest_status(github: GitHub, repo: str, head: str) -> _Status | None:
    return next((status for status in await _statuses(github, repo, head) if status.context == STATUS_CONTEXT), None)


async def _latest_run(github: GitHub, repo: str, head: str, by: Callable[[str | None], bool]) -> _Run | None:
    runs = await _runs(github, repo, head, check_name=STATUS_CONTEXT, filter="all")
    return max((run for run in runs if by(run.app)), key=lambda run: run.id, default=None)


async def _statuses(github: GitHub, repo: str, head: str) -> list[_Status]:
    """Newest first."""
    return await Listing(github, f"{repo}/commits/{head}/statuses", list[_Status]).read()


async def _runs(github: GitHub, repo: str, head: str, **query: str) -> list[_Run]:
    return await Listing(github, f"{repo}/commits/{head}/check-runs", list[_Run], "check_runs", **query).read()


def _acceptable(description: str) -> str:
    """Shortens a description, and drops the characters that take four bytes. GitHub refuses both."""
    return textwrap.shorten("".join(char for char in description if ord(char) <= 0xFFFF), MAX_LENGTH, placeholder="…")
