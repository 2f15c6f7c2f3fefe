"""Review threads, which only GraphQL knows."""

from pydantic import AliasPath, Field, OnErrorOmit

from integrations.github import graphql
from integrations.github.http.client import GitHub, Write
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


class _Page(graphql.Page):
    nodes: tuple[OnErrorOmit[_Thread], ...]


class _Answer(graphql.Answer):
    page: _Page | None = Field(None, validation_alias=AliasPath("data", "repository", "pullRequest", "reviewThreads"))


async def unresolved(github: GitHub, repository: str, number: int) -> dict[int, str]:
    """The id of each open thread, by the id of its first comment."""
    owner, name = repository.split("/")
    found: dict[int, str] = {}
    after = None
    while True:
        place = {"owner": owner, "name": name, "number": number, "after": after}
        page = (await graphql.ask(github, _LIST, _Answer, "list threads", "pull requests: read", **place)).page
        found |= {node.first: node.id for node in (page.nodes if page else ()) if node.first and not node.resolved}
        if not (page and page.more):
            return found
        after = page.end


async def resolve(github: GitHub, write: Write, thread: str) -> None:
    response = await write("POST", github.graphql_url, {"query": _RESOLVE, "variables": {"threadId": thread}})
    graphql.checked(response, graphql.Answer, "resolve threads", "contents: write")
