"""Pipelines, and what posting a commit status does to them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from tests.fakes.gitlab.rules import DEVELOPER, MAINTAINER, Refusal, forbidden, not_found

LIVE = ("pending", "running")
MAX_LENGTH = 255
REFUSED = {
    ("pending", "pending"): "enqueue",
    ("running", "pending"): "enqueue",
    ("running", "running"): "run",
    ("running", "skipped"): "skip",
}
"""By old and new state, the event that cannot happen."""
SHARED_NAMES = {"failed": "failure", "running": "pending"}


class Status(NamedTuple):
    """One posting of a status, in the states that the other forges' stories use."""

    state: str
    context: str
    description: str | None
    url: str | None


@dataclass(eq=False)
class Job:
    id: int
    created_at: datetime
    pipeline: "Pipeline" = field(repr=False)
    name: str
    author: str
    state: str = "created"
    external: bool = True
    allow_failure: bool = False
    retried: bool = False
    description: str | None = None
    target_url: str | None = None


@dataclass(eq=False)
class Pipeline:
    id: int
    created_at: datetime
    repo: Any = field(repr=False)
    sha: str
    ref: str
    source: str
    pull: Any = field(default=None, repr=False)
    """Set for a merge request pipeline."""
    source_sha: str | None = None
    """For merged results, the head that `sha` merges."""
    when_empty: str = "created"
    yaml_errors: str | None = None
    jobs: list[Job] = field(default_factory=list)
    postings: list[Status] = field(default_factory=list)

    @property
    def state(self):
        latest = [job for job in self.jobs if not job.retried]
        states = {"success" if job.allow_failure and job.state == "failed" else job.state for job in latest}
        if not states:
            return self.when_empty
        for state, others in {"skipped": (), "success": (), "canceled": ("success",), "pending": ()}.items():
            if states <= {state, "skipped", *others}:
                return state
        return "running" if states & {*LIVE} else "failed"

    def is_for(self, head):
        return head in (self.sha, self.source_sha)

    def run(self, name, state, allow_failure=False):
        """A job of GitLab's own CI starts, ends or is run again."""
        job = self.new_job(name, "author", state=state, external=False, allow_failure=allow_failure)
        self.keep(job)
        return job

    def new_job(self, name, author, **fields):
        return Job(self.repo.gitlab.next_id(), self.repo.gitlab.stamp(), self, name, author, **fields)

    def keep(self, job):
        for other in self.jobs:
            other.retried |= other is not job and other.name == job.name
        if job not in self.jobs:
            self.jobs.append(job)


def post_status(repo, login, sha, state, name, *, ref=None, pipeline_id=None, **texts):
    """Returns the job that now holds the status. `texts` are `description` and `target_url`."""
    pipeline = find_or_create(repo, sha, ref, pipeline_id)
    if repo.level(login) < (MAINTAINER if pipeline.ref in repo.protected else DEVELOPER):
        raise forbidden()
    texts = {key: text for key, text in texts.items() if text}
    validate(pipeline, name, texts)
    own = (job for job in pipeline.jobs if (job.name, job.author) == (name, login) and job.state in LIVE)
    job = next(own, None) or pipeline.new_job(name, login)
    if event := REFUSED.get((job.state, state)):
        reason = f'Status cannot transition via "{event}"'
        raise Refusal(400, f"Cannot transition status via :{event} from :{job.state} (Reason(s): {reason})")
    vars(job).update(texts, state=state)
    pipeline.keep(job)
    pipeline.postings.append(Status(SHARED_NAMES.get(state, state), name, job.description, job.target_url))
    if repo.gitlab.external_pipelines_win and repo.branches.get(pipeline.ref) == sha:
        for pull in repo.pulls_from(pipeline.ref):
            pull.head_pipeline = pipeline
    return job


def find_or_create(repo, sha, ref, pipeline_id):
    for pipeline in reversed(repo.pipelines):
        if pipeline.sha == sha and ref in (None, pipeline.ref) and pipeline_id in (None, pipeline.id):
            return pipeline
    if not (ref := ref or repo.first_branch_with(sha)):
        raise not_found("References for commit")
    if pipeline_id and not repo.gitlab.external_pipelines_win:
        raise not_found("Pipeline for pipeline_id, sha and ref")
    return repo.add_pipeline(sha, ref, "external")


def validate(pipeline, name, texts):
    too_long = [f"is too long (maximum is {MAX_LENGTH} characters)"]
    errors = {key: too_long for key, text in texts.items() if len(text) > MAX_LENGTH}
    if not texts.get("target_url", "http://").startswith(("http://", "https://")):
        errors["target_url"] = ["is blocked: Only allowed schemes are http, https"]
    if any(job.name == name and not job.external for job in pipeline.jobs):
        errors["name"] = ["has already been taken"]
    if errors:
        raise Refusal(400, errors)
