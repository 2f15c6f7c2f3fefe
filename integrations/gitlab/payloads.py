"""The shapes in which GitLab describes a project, a merge request and a note."""

import re
from typing import Annotated, Literal

from pydantic import AliasPath, AwareDatetime, BeforeValidator, Field

from integrations.answers import or_else
from integrations.payloads import LONG_AGO, Spare, Time
from review.change import Change
from review.value import Text, Value

CLOSING_WORDS = ("closing", "fixing", "resolving", "implement", "implements", "implemented", "implementing")
_BOT = re.compile(
    r"(project|group)_\d+_bot.*|service_account_.*|(support|alert|automation)-bot|GitLab(Duo|-.+-Bot)|ghost1?"
)


def is_bot(login: str) -> bool:
    """Whether it is a token's account, a service's, or the stand-in for deleted ones. A note gives only the name."""
    return _BOT.fullmatch(login) is not None


class User(Value):
    id: int
    username: Text


class Project(Value):
    id: int
    path: str = Field(validation_alias="path_with_namespace")
    web_url: str
    archived: bool = False
    merge_requests_enabled: bool = True
    jobs_enabled: bool = True
    ci_config_path: str | None = None
    pipelines_must_succeed: bool | None = Field(None, validation_alias="only_allow_merge_if_pipeline_succeeds")
    skipped_pipelines_succeed: bool | None = Field(None, validation_alias="allow_merge_on_skipped_pipeline")

    @property
    def api(self) -> str:
        """Its path in the API, which survives a rename."""
        return f"/projects/{self.id}"


class Pipeline(Value):
    id: int
    project_id: int
    sha: str
    ref: Text
    status: str


class DiffRefs(Value):
    base_sha: str
    start_sha: str
    head_sha: str


class MergeRequest(Value):
    number: int = Field(gt=0, lt=2**31, validation_alias="iid")
    state: Literal["opened", "locked", "closed", "merged"]
    """It is locked while it is being merged, which may yet fail."""
    sha: Annotated[str, BeforeValidator(lambda sha: sha or "")] = Field(pattern="^[0-9a-f]*$")
    """Empty until GitLab has prepared a new merge request."""
    title: Spare
    description: Text | None = None
    author: User | None
    web_url: Spare = ""
    draft: bool = False
    updated_at: Time = LONG_AGO
    labels: Annotated[tuple[Text, ...], or_else(())] = ()
    reviewers: tuple[User, ...] | None = None
    source_branch: Text
    target_branch: Text
    source_project_id: int | None
    """None once a fork is deleted."""
    target_project_id: int
    reference: str | None = Field(None, validation_alias=AliasPath("references", "full"))
    diff_refs: Annotated[DiffRefs | None, or_else(None)] = None
    """A list leaves it out, and it lags behind a push."""
    head_pipeline: Pipeline | None = None
    """A list leaves it out. It may be that of an earlier head."""

    @property
    def is_open(self) -> bool:
        return self.state in ("opened", "locked")

    @property
    def from_fork(self) -> bool:
        return self.source_project_id != self.target_project_id

    def as_change(self, repository: str, target_tip: str | None = None) -> Change:
        return Change(
            repository=repository,
            number=self.number,
            head=self.sha,
            branch=self.source_branch,
            target=self.target_branch,
            target_hint=target_tip,
            title=self.title,
            description=self.description or "",
            author=self.author.username if self.author else None,
            url=self.web_url,
            from_fork=self.from_fork,
            draft=self.draft,
            labels=self.labels,
            closing_words=CLOSING_WORDS,
        )


class Note(Value):
    id: int
    type: str | None = None
    body: Text
    author: User | None
    created_at: Time = LONG_AGO
    updated_at: Time = LONG_AGO
    system: bool
    """GitLab wrote it, about something that its author did."""
    internal: bool | None = None
    noteable_type: str = "MergeRequest"
    resolved: bool | None = None
    resolved_by: User | None = None
    resolved_at: AwareDatetime | None = None

    @property
    def login(self) -> str | None:
        return self.author.username if self.author else None


class CommitStatus(Value):
    """A job of a pipeline, or what something outside has added to one."""

    id: int
    name: Text
    status: str
    description: Text | None = None
    allow_failure: bool = False
    pipeline_id: int | None = None
