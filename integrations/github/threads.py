"""Review threads, which only GraphQL knows."""

from pydantic import AliasPath, Field, OnErrorOmit

from integrations.forge import MARKER_START, ThreadState
from integrations.github import graphql
from integrations.github.http.client import GitHub, Write
from review.value import Text, Value

_LIST = """query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes {
        fullDatabaseId body author { __typename login }
        reactionGroups { content viewerHasReacted reactors { totalCount } } } } }
      pageInfo { hasNextPage endCursor }
    } } } }"""
_RESOLVE = "mutation($threadId: ID!) { resolveReviewThread(input: {threadId: $threadId}) { thread { id } } }"
_UNRESOLVE = "mutation($threadId: ID!) { unresolveReviewThread(input: {threadId: $threadId}) { thread { id } } }"
GHOST = "ghost"
"""The account that stands in for those that are gone."""


class _Reactions(Value):
    content: str
    total: int = Field(validation_alias=AliasPath("reactors", "totalCount"))
    ours: bool = Field(validation_alias="viewerHasReacted")


class _Comment(Value):
    id: int = Field(validation_alias="fullDatabaseId")
    body: Text = ""
    login: str | None = Field(None, validation_alias=AliasPath("author", "login"))
    account: str | None = Field(None, validation_alias=AliasPath("author", "__typename"))
    reactions: tuple[OnErrorOmit[_Reactions], ...] | None = Field(None, validation_alias="reactionGroups")

    @property
    def author(self) -> str | None:
        """As REST spells it. A person may bear the name that GraphQL gives a bot."""
        return f"{self.login}[bot]" if self.account == "Bot" else self.login

    def count(self, content: str) -> int:
        return sum(group.total - group.ours for group in self.reactions or () if group.content == content)


class Thread(Value):
    id: str
    resolved: bool = Field(validation_alias="isResolved")
    resolver: str = Field(GHOST, validation_alias=AliasPath("resolvedBy", "login"))
    first: _Comment = Field(validation_alias=AliasPath("comments", "nodes", 0))

    def as_state(self, login: str) -> ThreadState | None:
        """None unless Tercet, which has this login, opened it."""
        first = self.first
        if first.author != login or not first.body.startswith(MARKER_START):
            return None
        by_person = not (self.resolver.endswith("[bot]") or self.resolver in (GHOST, login.removesuffix("[bot]")))
        return ThreadState(
            first=first.id,
            body=first.body,
            resolved_by=self.resolver if self.resolved and by_person else None,
            up=first.count("THUMBS_UP"),
            down=first.count("THUMBS_DOWN"),
        )


class _Page(graphql.Page):
    nodes: tuple[OnErrorOmit[Thread], ...]


class _Answer(graphql.Answer):
    page: _Page | None = Field(None, validation_alias=AliasPath("data", "repository", "pullRequest", "reviewThreads"))


async def read(github: GitHub, repository: str, number: int) -> list[Thread]:
    owner, name = repository.split("/")
    found: list[Thread] = []
    after = None
    while True:
        place = {"owner": owner, "name": name, "number": number, "after": after}
        page = (await graphql.ask(github, _LIST, _Answer, "list threads", "pull requests: read", **place)).page
        found += page.nodes if page else ()
        if not (page and page.more):
            return found
        after = page.end


async def mark(github: GitHub, write: Write, thread: Thread, *, resolved: bool) -> None:
    mutation, purpose = (_RESOLVE, "resolve threads") if resolved else (_UNRESOLVE, "reopen threads")
    await graphql.mutate(github, write, mutation, purpose, "contents: write", threadId=thread.id)
