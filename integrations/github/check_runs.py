"""Tercet's check run, which only an App may write."""

from pydantic import AliasPath, Field

from integrations.github.endpoints import Endpoints
from integrations.github.http.pagination import Listing
from integrations.github.payloads import StatusState
from integrations.github.statuses import CONTEXT, acceptable
from review.value import Text, Value

SUMMARY = "Tercet's comment on the pull request has the details."


class _Run(Value):
    id: int
    app: str | None = Field(None, validation_alias=AliasPath("app", "slug"))
    conclusion: str | None = None
    title: Text | None = Field(None, validation_alias=AliasPath("output", "title"))


async def set_check(at: Endpoints, head: str, state: StatusState, description: str) -> None:
    """Writes nothing if the commit has that result already."""
    # `neutral` and `skipped` would pass a required check, so an error is a failure.
    conclusion = {"pending": None, "success": "success"}.get(state, "failure")
    title, latest = acceptable(description), await _latest(at, head)
    if latest and (latest.conclusion, latest.title) == (conclusion, title):
        return
    progress = {"status": "completed", "conclusion": conclusion} if conclusion else {"status": "in_progress"}
    run = {**progress, "output": {"title": title, "summary": SUMMARY}}
    if latest and latest.conclusion is None:
        await at.write("PATCH", f"{at.repo}/check-runs/{latest.id}", run)
    else:
        # A run that has ended cannot be reopened. The newest of a name is the one that counts.
        await at.write("POST", f"{at.repo}/check-runs", {"name": CONTEXT, "head_sha": head, **run})


async def _latest(at: Endpoints, head: str) -> _Run | None:
    path, slug = f"{at.repo}/commits/{head}/check-runs", (await at.github.login()).removesuffix("[bot]")
    runs = await Listing(at.github, path, list[_Run], under="check_runs", check_name=CONTEXT, filter="all").read()
    return max((each for each in runs if each.app == slug), key=lambda each: each.id, default=None)
