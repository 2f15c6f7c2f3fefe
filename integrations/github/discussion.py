"""What is written on one pull request."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Literal, Self

from integrations.github.endpoints import Endpoints
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.github.http.transport import Guard
from integrations.github.payloads import Comment, InlineComment, PostedReview
from review.value import Value

Event = Literal["COMMENT", "REQUEST_CHANGES", "APPROVE"]


class Draft(Value):
    """An inline comment that is yet to be posted."""

    path: str
    line: int
    end_line: int
    side: Literal["new", "old"]
    body: str


class Discussion:
    def __init__(self, github: GitHub, repository: str, number: int) -> None:
        self.at = Endpoints(github, repository, number)

    def guarded(self, guard: Guard | None = None, *, fence: Guard | None = None) -> Self:
        other = copy(self)
        other.at = replace(self.at, guard=guard or self.at.guard, fence=fence or self.at.fence)
        return other

    async def login(self) -> str:
        return await self.at.github.login()

    async def comments(self) -> list[Comment]:
        return await Listing(self.at.github, f"{self.at.issue}/comments", list[Comment]).read()

    async def reviews(self) -> list[PostedReview]:
        return await Listing(self.at.github, f"{self.at.pull}/reviews", list[PostedReview]).read()

    async def inline_comments(self) -> list[InlineComment]:
        return await Listing(self.at.github, f"{self.at.pull}/comments", list[InlineComment]).read()

    async def post_comment(self, body: str) -> None:
        await self.at.write("POST", f"{self.at.issue}/comments", {"body": body})

    async def edit_comment(self, comment: Comment, body: str) -> None:
        await self.at.write("PATCH", f"{self.at.repo}/issues/comments/{comment.id}", {"body": body})

    async def post_review(self, head: str, body: str, drafts: Sequence[Draft], event: Event = "COMMENT") -> None:
        """Raises `Rejected` if any one of the drafts is unacceptable."""
        review = {"commit_id": head, "event": event, "body": body, "comments": [_placed(each) for each in drafts]}
        await self.at.write("POST", f"{self.at.pull}/reviews", review)

    async def dismiss_review(self, review: PostedReview, message: str) -> None:
        await self.at.write("PUT", f"{self.at.pull}/reviews/{review.id}/dismissals", {"message": message})

    async def post_inline(self, head: str, draft: Draft) -> None:
        await self.at.write("POST", f"{self.at.pull}/comments", {"commit_id": head, **_placed(draft)})

    async def edit_inline(self, comment: InlineComment, body: str) -> None:
        await self.at.write("PATCH", f"{self.at.repo}/pulls/comments/{comment.id}", {"body": body})

    async def reply(self, comment_id: int, body: str) -> None:
        """`comment_id` must be the first comment of its thread."""
        await self.at.write("POST", f"{self.at.pull}/comments/{comment_id}/replies", {"body": body})


def _placed(draft: Draft) -> dict[str, object]:
    side = "RIGHT" if draft.side == "new" else "LEFT"
    start = {"start_line": draft.line, "start_side": side} if draft.line < draft.end_line else {}
    return {"path": draft.path, "body": draft.body, "line": draft.end_line, "side": side, **start}
