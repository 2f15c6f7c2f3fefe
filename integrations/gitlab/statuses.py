"""The gate. A status is a job in a pipeline, and only a merge request's head pipeline holds its merge.

So a status goes into that very pipeline. It must never start another beside it, nor be the one job of a pipeline
that could not run: either way, its success would let through what the project's own CI has not passed.
"""

import textwrap
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

import structlog

from integrations.answers import always
from integrations.forge import MARKER_START, STATUS_CONTEXT, Forbidden, NotFound, Rejected, StatusState
from integrations.gitlab.errors import Conflict, MissingScope
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.merge_request import MergeRequestApi
from integrations.gitlab.payloads import CommitStatus, MergeRequest, Pipeline, Project
from review.errors import Outage, Superseded
from review.value import Value

MAX_LENGTH = 255
"""Of a description, and of a link."""
SENT: dict[StatusState, str] = {"pending": "pending", "success": "success", "failure": "failed", "error": "failed"}
READ: dict[str, StatusState] = {"pending": "pending", "running": "pending", "success": "success", "failed": "failure"}
STOPPED = ("failed", "canceled", "skipped")
"""A pipeline in one of these states may be left alone, until someone runs a job of it."""
UNGATED = (
    f"{MARKER_START}ungated -->\n\n"
    "**Tercet cannot hold this merge.** Its status belongs in the pipeline, and it may not write to the fork's. "
    "Read its summary before you merge, or run the pipeline in this project, from the *Pipelines* tab."
)


class _Commit(Value):
    parent_ids: tuple[str, ...]


class _Place(NamedTuple):
    """Where a merge request's status belongs."""

    project: int | None
    sha: str
    ref: str
    pipeline: Pipeline | None = None
    """None if a status would start one."""


async def read(request: MergeRequestApi, head: str) -> tuple[StatusState, str] | None:
    ours = _ours(await _jobs(request, await _place(request, await request.read(), head)))
    return (READ[ours.status], ours.description or "") if ours and ours.status in READ else None


async def write(request: MergeRequestApi, head: str, state: StatusState, description: str, url: str | None) -> None:
    merge = await request.read()
    if merge.sha != head:
        raise Superseded(f"The merge request has moved from {head[:7]} to {merge.sha[:7]}. Review it again.")
    place = await _place(request, merge, head)
    try:
        await _write(request, merge, place, state, textwrap.shorten(description, MAX_LENGTH, placeholder="…"), url)
    except Conflict:
        raise Outage(GITLAB.name, f"Something else is setting a status on {head[:7]}. Try again shortly.") from None
    except MissingScope:
        raise
    except (Forbidden, NotFound) as refusal:
        if place.project != request.project.id:
            await _say_ungated(request)
        else:
            # `Forbidden` would end the work on every other gate of the project.
            raise Rejected(f"{refusal} On a protected branch, the token must be allowed to merge into it.") from None


async def _write(
    request: MergeRequestApi, merge: MergeRequest, place: _Place, state: StatusState, description: str, url: str | None
) -> None:
    jobs = await _jobs(request, place)
    ours = _ours(jobs)
    if ours and (READ.get(ours.status), ours.description) == (READ[SENT[state]], description):
        return
    if not ours and await _would_stand_in_for_ci(request, merge, place, has_jobs=bool(jobs)):
        structlog.get_logger().info("the status waits for the project's own pipeline", change=merge.reference)
        return
    fields: dict[str, object] = {"name": STATUS_CONTEXT, "description": description, "ref": place.ref}
    fields |= {"pipeline_id": place.pipeline.id} if place.pipeline else {}
    fields |= {"target_url": url} if url and len(url) <= MAX_LENGTH else {}
    for step in _steps(ours.status if ours else None, SENT[state]):
        await request.write("POST", f"/projects/{place.project}/statuses/{place.sha}", fields | {"state": step})


def _steps(now: str | None, wanted: str) -> tuple[str, ...]:
    """The states to send. GitLab takes new words for an unfinished status only along with a step forward."""
    match now, wanted:
        case "pending", "pending":
            return ("running",)
        case "running", "pending":
            return "canceled", "pending"
    return (wanted,)


async def _place(request: MergeRequestApi, merge: MergeRequest, head: str) -> _Place:
    if (pipeline := merge.head_pipeline) and await _is_about(request, pipeline, head):
        return _Place(pipeline.project_id, pipeline.sha, pipeline.ref, pipeline)
    return _Place(merge.source_project_id, head, merge.source_branch)


async def _is_about(request: MergeRequestApi, pipeline: Pipeline, head: str) -> bool:
    """Whether it runs on the head, or on the result of merging it."""
    if pipeline.ref != f"refs/merge-requests/{request.number}/merge":
        return pipeline.sha == head
    merged = await request.gitlab.get(f"{request.project.api}/repository/commits/{pipeline.sha}", _Commit)
    return head in merged.parent_ids[1:]


async def _jobs(request: MergeRequestApi, place: _Place) -> list[CommitStatus]:
    """The latest attempt at each job. None in a fork that is hidden or gone."""
    path = f"/projects/{place.project}/repository/commits/{place.sha}/statuses"
    try:
        jobs = await request.gitlab.listing(path, CommitStatus, always, ref=place.ref) if place.project else []
    except (Forbidden, NotFound):
        if place.project == request.project.id:
            raise
        return []
    return [job for job in jobs if not place.pipeline or job.pipeline_id == place.pipeline.id]


def _ours(jobs: list[CommitStatus]) -> CommitStatus | None:
    return max((job for job in jobs if job.name == STATUS_CONTEXT), key=lambda job: job.id, default=None)


async def _would_stand_in_for_ci(
    request: MergeRequestApi, merge: MergeRequest, place: _Place, *, has_jobs: bool
) -> bool:
    """Whether GitLab holds the merge for want of a pipeline that has run, and a status would pass for one."""
    pipeline = place.pipeline
    if pipeline and pipeline.status != "skipped":
        return pipeline.status in STOPPED and not has_jobs
    project = await request.gitlab.get(request.project.api, Project)
    if pipeline:
        return not project.skipped_pipelines_succeed
    config = project.ci_config_path or ".gitlab-ci.yml"
    if "@" in config or "://" in config:
        return True  # It is kept elsewhere.
    # The target counts too, since a change may delete the file.
    for ref in (merge.sha, merge.target_branch):
        with suppress(NotFound):
            await request.gitlab.send("GET", f"{project.api}/repository/files/{quote(config, safe='')}", ref=ref)
            return True
    return False


async def _say_ungated(request: MergeRequestApi) -> None:
    login = await request.gitlab.login()
    if not any((thread.first.login, thread.first.body) == (login, UNGATED) for thread in await request.threads()):
        await request.write_note("POST", "notes", UNGATED)
