"""Tells what has been edited. Only GraphQL knows: a new comment's two times often differ, and a review has but one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Generic, TypeVar

import structlog
from pydantic import AliasPath, AwareDatetime, Field

from integrations.forge import Forbidden, NotFound
from integrations.github import graphql
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import PAGE_SIZE
from integrations.github.payloads import Written
from review.value import Value

_HISTORIES = """query($ids: [ID!]!) { nodes(ids: $ids) {
  id ... on Comment { lastEditedAt } ... on PullRequestReviewComment { pullRequestReview { submittedAt } } } }"""

W = TypeVar("W", bound=Written)


class History(Value):
    id: str
    edited: datetime | None = Field(validation_alias="lastEditedAt")
    submitted: AwareDatetime | None = Field(None, validation_alias=AliasPath("pullRequestReview", "submittedAt"))
    """When a comment that waited in a draft was published with its review."""


class _Answer(graphql.Answer):
    histories: tuple[History | None, ...] = Field((), validation_alias=AliasPath("data", "nodes"))


class Edits(Generic[W]):
    """Keep one: it asks about an item again only when that has changed."""

    def __init__(self, github: GitHub) -> None:
        self._github = github
        self._known: dict[W, History | None] = {}

    async def histories(self, items: Sequence[W]) -> dict[W, History | None]:
        """None where GraphQL refuses the token. An item that it does not show yet is left out, and asked for again."""
        self._known = {item: self._known[item] for item in items if item in self._known}
        unknown = [item for item in items if item not in self._known]
        for start in range(0, len(unknown), PAGE_SIZE):
            self._known |= await self._ask(unknown[start : start + PAGE_SIZE])
        return {item: self._known[item] for item in items if item in self._known}

    async def _ask(self, items: Sequence[W]) -> dict[W, History | None]:
        ids = [item.node_id for item in items]
        try:
            answer = await graphql.ask(self._github, _HISTORIES, _Answer, "show edits", "pull requests: read", ids=ids)
        except (Forbidden, NotFound) as refusal:
            structlog.get_logger().warning("text that may have been edited is ignored", cause=str(refusal))
            return dict.fromkeys(items)
        shown = {history.id: history for history in answer.histories if history}
        return {item: shown[item.node_id] for item in items if item.node_id in shown}
