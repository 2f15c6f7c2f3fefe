"""The gate on GitHub: a commit status, or a check run, which only an App may write."""

import textwrap

from pydantic import AliasPath, Field

from integrations.forge import STATUS_CONTEXT, StatusState
from integrations.github.http.client import GitHub, Write
from integrations.github.http.pagination import Listing
from review.value import Text, Value

MAX_LENGTH = 140
SUMMARY = "Tercet's comment on the pull request has the details."


class _Status(Value):
    context: str
    state: StatusState
    description: Text | None = None


class _Run(Value):
    id: int
    app: str | None = Field(None, validation_alias=AliasPath("app", "slug"))
    conclusion: str | None = None
    title: Text | None = Field(None, validation_alias=AliasPath("output", "title"))


async def set_status(github: GitHub, write: Write, repo: str, head: str, state: StatusState, description: str) -> None:
    wanted = _Status(context=STATUS_CONTEXT, state=state, description=_acceptable(description))
    newest_first = await Listing(github, f"{repo}/commits/{head}/statuses", list[_Status]).read()
    if next((status for status in newest_first if status.context == STATUS_CONTEXT), None) != wanted:
        await write("POST", f"{repo}/statuses/{head}", wanted.model_dump())


async def set_check_run(
    github: GitHub, write: Write, repo: str, head: str, state: StatusState, description: str
) -> None:
    # `neutral` and `skipped` would pass a required check, so an error is a failure.
    conclusion = {"pending": None, "success": "success"}.get(state, "failure")
    title, latest = _acceptable(description), await _latest_run(github, repo, head)
    if latest and (latest.conclusion, latest.title) == (conclusion, title):
        return
    progress = {"status": "completed", "conclusion": conclusion} if conclusion else {"status": "in_progress"}
    run = {**progress, "output": {"title": title, "summary": SUMMARY}}
    if latest and latest.conclusion is None:
        await write("PATCH", f"{repo}/check-runs/{latest.id}", run)
    else:
        # A run that has ended cannot be reopened. The newest of a name is the one that counts.
        await write("POST", f"{repo}/check-runs", {"name": STATUS_CONTEXT, "head_sha": head, **run})


async def _latest_run(github: GitHub, repo: str, head: str) -> _Run | None:
    path, slug = f"{repo}/commits/{head}/check-runs", (await github.login()).removesuffix("[bot]")
    runs = await Listing(github, path, list[_Run], under="check_runs", check_name=STATUS_CONTEXT, filter="all").read()
    return max((run for run in runs if run.app == slug), key=lambda run: run.id, default=None)


def _acceptable(description: str) -> str:
    """Shortens a description, and drops the characters that take four bytes. GitHub refuses both."""
    return textwrap.shorten("".join(char for char in description if ord(char) <= 0xFFFF), MAX_LENGTH, placeholder="…")
