"""Review threads, which only GraphQL knows."""

from typing import Any

from pydantic import AliasPath, Field

from integrations.forge import Forbidden
from integrations.github.http.client import GitHub, Write
from integrations.github.http.errors import UNSTATED_WAIT_SECONDS
from integrations.github.http.transport import Response
from review.errors import Outage
from review.value import Value

_LIST = """query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      pageInfo { hasNextPage endCursor }
    } } } }"""
_RESOLVE = "mutation($threadId: ID!) { resolveReviewThread(input: {threadId: $threadId}) { thread { id } } }"


class _Thread(Value):
    id: str
    resolved: bool = Field(validation_alias="isResolved")
    first: int | None = Field(None, validation_alias=AliasPath("comments", "nodes", 0, "fullDatabaseId"))


class _Page(Value):
    nodes: tuple[_Thread, ...]
    more: bool = Field(validation_alias=AliasPath("pageInfo", "hasNextPage"))
    end: str | None = Field(validation_alias=AliasPath("pageInfo", "endCursor"))


class _Answer(Value):
    errors: tuple[dict[str, Any], ...] = ()
    page: _Page | None = Field(None, validation_alias=AliasPath("data", "repository", "pullRequest", "reviewThreads"))


async def unresolved(github: GitHub, repository: str, number: int) -> dict[int, str]:
    """The id of each open thread, by the id of its first comment."""
    owner, name = repository.split("/")
    found: dict[int, str] = {}
    after = None
    while True:
        query = {"query": _LIST, "variables": {"owner": owner, "name": name, "number": number, "after": after}}
        page = _checked(await github.send("POST", github.graphql_url, query)).page
        found |= {node.first: node.id for node in (page.nodes if page else ()) if node.first and not node.resolved}
        if not (page and page.more):
            return found
        after = page.end


async def resolve(github: GitHub, write: Write, thread: str) -> None:
    _checked(await write("POST", github.graphql_url, {"query": _RESOLVE, "variables": {"threadId": thread}}))


def _checked(response: Response) -> _Answer:
    """Parses an answer, and raises its errors: GraphQL answers 200 to a request that it refuses."""
    answer = response.parse(_Answer)
    kinds = sorted({str(error.get("type", "no reason given")) for error in answer.errors})
    if "RATE_LIMITED" in kinds:
        raise Outage("github", "GitHub's GraphQL rate limit is reached.", UNSTATED_WAIT_SECONDS)
    if kinds:
        cure = "Give the token the permission contents: write."
        raise Forbidden(f"GitHub will not resolve threads ({', '.join(kinds)}). {cure}")
    return answer
