"""Finds the pipeline that holds a merge, and tells whether a status there would pass for the project's own CI."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from integrations.answers import always
from integrations.forge import STATUS_CONTEXT, NotFound
from integrations.gitlab.merge_request import MergeRequestApi
from integrations.gitlab.payloads import CommitStatus, MergeRequest, Pipeline, Project
from review.value import Value

STOPPED = ("failed", "canceled", "skipped")
"""Tercet may leave a pipeline in one of these states alone, until someone runs a job of it."""
UNFINISHED = ("created", "waiting_for_resource", "preparing", "pending", "running")


class _Commit(Value):
    parent_ids: tuple[str, ...]


class Place(NamedTuple):
    """Where a status belongs."""

    project: int | None
    """None for a fork that is gone."""
    sha: str
    ref: str
    pipeline: Pipeline | None = None
    """None if a status would start one."""

    @classmethod
    def of(cls, pipeline: Pipeline) -> "Place":
        return cls(pipeline.project_id, pipeline.sha, pipeline.ref, pipeline)


def is_tercet(job: CommitStatus) -> bool:
    """Whether it is Tercet's status. A job of the project's CI may have the same name, but has no description."""
    return bool(job.description and re.fullmatch(rf"{STATUS_CONTEXT}(?: \d+)?", job.name))


async def place(request: MergeRequestApi, merge: MergeRequest, head: str) -> Place:
    if (pipeline := merge.head_pipeline) and await _is_about(request, pipeline, head):
        return Place.of(pipeline)
    return Place(merge.source_project_id, head, merge.source_branch)


async def jobs(request: MergeRequestApi, place: Place) -> list[CommitStatus]:
    """The latest attempt at each job. Raises `NotFound` or `Forbidden` for a fork that is hidden or gone."""
    if place.project is None:
        raise NotFound("The fork has been deleted.")
    path = f"/projects/{place.project}/repository/commits/{place.sha}/statuses"
    found = await request.gitlab.listing(path, CommitStatus, always, ref=place.ref)
    return [job for job in found if not place.pipeline or job.pipeline_id == place.pipeline.id]


async def left_behind(request: MergeRequestApi, current: Place, head: str) -> list[Place]:
    """Its unfinished pipelines that hold no merge any more. One of the branch's at this commit may hold another's."""
    return [
        Place.of(pipeline)
        for pipeline in await request.gitlab.listing(f"{request.path}/pipelines", Pipeline)
        if pipeline.status in UNFINISHED and not (current.pipeline and pipeline.id >= current.pipeline.id)
        if pipeline.ref.startswith("refs/merge-requests/") or pipeline.sha != head
    ]


async def awaits_own_ci(request: MergeRequestApi, merge: MergeRequest, place: Place, *, has_jobs: bool) -> bool:
    """Whether GitLab holds the merge for want of a pipeline that has run, so that a status would pass for one."""
    pipeline = place.pipeline
    if pipeline and pipeline.status != "skipped":
        return pipeline.status in STOPPED and not has_jobs
    project = await request.gitlab.get(request.project.api, Project)
    return not project.skipped_pipelines_succeed if pipeline else await _has_ci(request, project, merge)


async def _has_ci(request: MergeRequestApi, project: Project, merge: MergeRequest) -> bool:
    if project.jobs_enabled and await _has_ci_file(request, project, merge):
        return True
    if merge.diff_refs is None:
        return False
    # Auto DevOps, a policy and a CI system outside GitLab need no file, but leave their jobs on the target.
    target = Place(project.id, merge.diff_refs.start_sha, merge.target_branch)
    return not all(map(is_tercet, await jobs(request, target)))


async def _has_ci_file(request: MergeRequestApi, project: Project, merge: MergeRequest) -> bool:
    config = project.ci_config_path or ".gitlab-ci.yml"
    if "@" in config or "://" in config:
        return True  # It is kept elsewhere.
    # The target counts too, since a change may delete the file.
    for ref in (merge.sha, merge.target_branch):
        with suppress(NotFound):
            await request.gitlab.send("GET", f"{project.api}/repository/files/{quote(config, safe='')}", ref=ref)
            return True
    return False


async def _is_about(request: MergeRequestApi, pipeline: Pipeline, head: str) -> bool:
    """Whether it runs on the head, or on the result of merging it."""
    if pipeline.ref == f"refs/merge-requests/{request.number}/train":
        return pipeline.status in UNFINISHED  # A push takes a merge request off its train, and cancels this.
    if pipeline.ref == f"refs/merge-requests/{request.number}/merge":
        merged = await request.gitlab.get(f"{request.project.api}/repository/commits/{pipeline.sha}", _Commit)
        return head in merged.parent_ids
    return pipeline.sha == head
