"""What is written on one pull request."""

from collections.abc import Sequence
from typing import Literal

from integrations.github.client import GitHub
from integrations.github.listing import Listing
from integrations.github.payloads import Comment, InlineComment
from review.value import Value


class Draft(Value):
    """An inline comment that is yet to be posted."""

    path: str
    line: int
    end_line: int
    side: Literal["new", "old"]
    body: str


class Discussion:
    def __init__(self, github: GitHub, repository: str, number: int) -> None:
        self._github = github
        self._issues = f"/repos/{repository}/issues"
        self._issue = f"{self._issues}/{number}"
        self._pull = f"/repos/{repository}/pulls/{number}"

    async def comments(self) -> list[Comment]:
        return await Listing(self._github, f"{self._issue}/comments", list[Comment]).read()

    async def reviews(self) -> list[Comment]:
        return await Listing(self._github, f"{self._pull}/reviews", list[Comment]).read()

    async def inline_comments(self) -> list[InlineComment]:
        return await Listing(self._github, f"{self._pull}/comments", list[InlineComment]).read()

    async def post_comment(self, body: str) -> None:
        await self._github.send("POST", f"{self._issue}/comments", {"body": body})

    async def edit_comment(self, comment: Comment, body: str) -> None:
        await self._github.send("PATCH", f"{self._issues}/comments/{comment.id}", {"body": body})

    async def post_review(self, head: str, body: str, drafts: Sequence[Draft]) -> None:
        """Raises `Rejected` if any one of the drafts is unacceptable."""
        review = {"commit_id": head, "event": "COMMENT", "body": body, "comments": [_placed(each) for each in drafts]}
        await self._github.send("POST", f"{self._pull}/reviews", review)

    async def post_inline(self, head: str, draft: Draft) -> None:
        await self._github.send("POST", f"{self._pull}/comments", {"commit_id": head, **_placed(draft)})


def _placed(draft: Draft) -> dict[str, object]:
    side = "RIGHT" if draft.side == "new" else "LEFT"
    start = {"start_line": draft.line, "start_side": side} if draft.line < draft.end_line else {}
    return {"path": draft.path, "body": draft.body, "line": draft.end_line, "side": side, **start}
