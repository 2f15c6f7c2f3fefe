"""The two things that GitLab tells only through GraphQL, or only there in one request."""

from contextlib import suppress
from typing import Any, TypeVar

from pydantic import AliasPath, Field

from integrations import answers
from integrations.answers import always
from integrations.forge import Forbidden, NotFound
from integrations.gitlab.client import GitLab
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.pipelines import STOPPED
from review.errors import Outage
from review.value import Value

_PIPELINES = """query($project: ID!, $after: String) { project(fullPath: $project) {
  mergeRequests(state: opened, first: 100, after: $after) {
    nodes { iid headPipeline { id status } } pageInfo { hasNextPage endCursor } } } }"""
_EDITORS = """query($project: ID!, $iid: String!, $after: String) { project(fullPath: $project) {
  mergeRequest(iid: $iid) { notes(first: 100, after: $after) {
    nodes { id lastEditedBy { username } } pageInfo { hasNextPage endCursor } } } } }"""

Shape = TypeVar("Shape")


class _MergeRequest(Value):
    iid: str
    pipeline: str = Field("", validation_alias=AliasPath("headPipeline", "id"))
    status: str = Field("", validation_alias=AliasPath("headPipeline", "status"))


class _Note(Value):
    id: str
    editor: dict[str, str] | None = Field(validation_alias="lastEditedBy")


async def head_pipelines(gitlab: GitLab, project: str) -> dict[str, str]:
    """Names the head pipeline of each open merge request, by its number. One that starts again has a new name."""
    found = await _nodes(gitlab, _PIPELINES, ("mergeRequests",), _MergeRequest, project=project)
    return {merge.iid: merge.pipeline + (" stopped" if merge.status.lower() in STOPPED else "") for merge in found}


async def unedited_notes(gitlab: GitLab, project: str, number: int) -> set[int]:
    """The notes whose text is as it was first written. REST cannot tell an edit from a reaction or a resolving."""
    found = await _nodes(gitlab, _EDITORS, ("mergeRequest", "notes"), _Note, project=project, iid=str(number))
    # Where there is no editor, GitLab may name its stand-in for deleted accounts.
    ghost = "ghost1" if gitlab.url == "https://gitlab.com" else "ghost"
    ids = [note.id.rpartition("/")[2] for note in found if note.editor in (None, {"username": ghost})]
    return {int(note_id) for note_id in ids if note_id.isdecimal()}  # The others are events, such as a new label.


async def _nodes(gitlab: GitLab, query: str, place: tuple[str, ...], shape: type[Shape], **given: str) -> list[Shape]:
    nodes: list[object] = []
    after: str | None = None
    while True:
        asked = {"query": query, "variables": given | {"after": after}}
        page: Any = None
        with suppress(Forbidden, NotFound):
            page = gitlab.json(await gitlab.send("POST", f"{gitlab.url}/api/graphql", asked))
        # An answer with errors has a null for each field that failed, which would read as "none".
        page = None if not isinstance(page, dict) or page.get("errors") else page
        for key in ("data", "project", *place):
            page = page.get(key) if isinstance(page, dict) else None
        match page:
            case {"nodes": list(more), "pageInfo": {"hasNextPage": True, "endCursor": str(cursor)}}:
                nodes, after = [*nodes, *more], cursor
            case {"nodes": list(more), "pageInfo": {"hasNextPage": False}}:
                return answers.many(GITLAB, [*nodes, *more], shape, always)
            case _:
                cure = "Check that the token may read the project, and that no proxy blocks /api/graphql."
                raise Outage(GITLAB.name, f"GitLab's GraphQL API gave no answer about {given['project']}. {cure}")
