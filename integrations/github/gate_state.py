"""Reads the gate on a commit: the newest commit status and the newest check run of its name, whoever wrote them."""

from contextlib import suppress
from typing import Annotated

from pydantic import AliasPath, Field

from integrations.answers import or_else
from integrations.forge import STATUS_CONTEXT, Forbidden, StatusState
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.payloads import Spare
from review.value import Value

_JOBS = "github-actions"
_CONCLUSIONS: dict[str | None, StatusState] = {None: "pending", "success": "success"}


class _Status(Value):
    context: str
    state: Annotated[StatusState, or_else("error")] = "error"
    description: Spare = ""


class _Run(Value):
    app: str | None = Field(None, validation_alias=AliasPath("app", "slug"))
    conclusion: Spare | None = None
    title: Spare = Field("", validation_alias=AliasPath("output", "title"))


async def read(github: GitHub, repo: str, head: str) -> tuple[StatusState, str] | None:
    """Leaves out a kind that the token may not read. Where a commit has both, GitHub wants both to pass."""
    found: list[tuple[StatusState, str]] = []
    with suppress(Forbidden):
        newest_first = await Listing(github, f"{repo}/commits/{head}/statuses", list[_Status]).read()
        found += [(status.state, status.description) for status in newest_first if status.context == STATUS_CONTEXT][:1]
    with suppress(Forbidden):
        path = f"{repo}/commits/{head}/check-runs"
        latest = await Listing(github, path, list[_Run], under="check_runs", check_name=STATUS_CONTEXT).read()
        # A job that bears the name has such a run too, and a fork can add one.
        found += [(_CONCLUSIONS.get(run.conclusion, "failure"), run.title) for run in latest if run.app != _JOBS]
    return min(found, key=lambda gate: gate[0] == "success", default=None)
