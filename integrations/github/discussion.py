"""What is written on one pull request on GitHub."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from integrations import forge
from integrations.answers import may_be_by
from integrations.forge import (
    Check,
    Draft,
    Event,
    Forbidden,
    IncomingComment,
    NotFound,
    Rejected,
    StatusState,
    ThreadState,
)
from integrations.github import graphql, statuses, threads
from integrations.github.app import Installation
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing, V
from integrations.github.http.transport import Response
from integrations.github.payloads import Comment, InlineComment, Node, PostedReview

_THUMBS_UP = "mutation($id: ID!) { addReaction(input: {subjectId: $id, content: THUMBS_UP}) { subject { id } } }"


@dataclass(frozen=True)
class GitHubDiscussion:
    github: GitHub
    repository: str
    number: int
    still_current: Check | None = None
    still_owner: Check | None = None

    async def login(self) -> str:
        return await self.github.login()

    async def comments(self) -> list[Comment]:
        return await self._written(f"{self._issue}/comments", list[Comment])

    async def reviews(self) -> list[PostedReview]:
        return await self._written(f"{self._pull}/reviews", list[PostedReview])

    async def inline_comments(self) -> list[InlineComment]:
        return await self._written(f"{self._pull}/comments", list[InlineComment])

    async def inline_comment(self, comment_id: int) -> InlineComment | None:
        with suppress(NotFound):
            return await self.github.call("GET", f"{self._repo}/pulls/comments/{comment_id}", InlineComment)
        return None

    async def post_comment(self, body: str) -> None:
        await self._write("POST", f"{self._issue}/comments", {"body": body})

    async def edit_comment(self, comment: forge.Comment, body: str) -> None:
        await self._write("PATCH", f"{self._repo}/issues/comments/{comment.id}", {"body": body})

    async def post_review(self, head: str, body: str, drafts: Sequence[Draft], event: Event = "COMMENT") -> None:
        review = {"commit_id": head, "event": event, "body": body, "comments": list(map(_placed, drafts))}
        await self._write("POST", f"{self._pull}/reviews", review)

    async def withdraw_review(self, review: forge.PostedReview, message: str) -> None:
        await self._write("PUT", f"{self._pull}/reviews/{review.id}/dismissals", {"message": message})

    async def post_inline(self, head: str, draft: Draft) -> None:
        await self._write("POST", f"{self._pull}/comments", {"commit_id": head, **_placed(draft)})

    async def edit_inline(self, comment: forge.InlineComment, body: str) -> None:
        await self._write("PATCH", f"{self._repo}/pulls/comments/{comment.id}", {"body": body})

    async def reply(self, thread: int, body: str) -> None:
        await self._write("POST", f"{self._pull}/comments/{thread}/replies", {"body": body})

    async def resolve_threads(self, first_comments: Sequence[int]) -> None:
        await self._mark_threads(first_comments, resolved=True)

    async def unresolve_threads(self, first_comments: Sequence[int]) -> None:
        await self._mark_threads(first_comments, resolved=False)

    async def thread_states(self) -> list[ThreadState]:
        login, found = await self.login(), await threads.read(self.github, self.repository, self.number)
        return [state for thread in found if (state := thread.as_state(login))]

    async def thumbs_up(self, comment: IncomingComment) -> None:
        if comment.feed == "reviews":
            # REST has no reactions to a review.
            review = await self.github.call("GET", f"{self._pull}/reviews/{comment.id}", Node)
            await graphql.mutate(
                self.github, self._write, _THUMBS_UP, "react", "pull requests: write", id=review.node_id
            )
        else:
            await self._write("POST", f"{self._repo}/{comment.feed}/comments/{comment.id}/reactions", {"content": "+1"})

    async def status(self, head: str) -> tuple[StatusState, str] | None:
        return await statuses.read(self.github, self._repo, head)

    async def set_status(self, head: str, state: StatusState, description: str, url: str | None = None) -> None:
        show = statuses.set_check_run if isinstance(self.github.identity, Installation) else statuses.set_status
        await show(self.github, self._write, self._repo, head, state, description, url)

    async def add_label(self, name: str) -> None:
        try:
            await self._write("POST", f"{self._issue}/labels", {"labels": [name]})
        except (Forbidden, Rejected) as refusal:
            if "create labels" not in str(refusal):
                raise
            cure = "Create it by hand, or give the token the permission issues: write."
            raise Forbidden(
                f"GitHub will not let Tercet create the label {name} on {self.repository}. {cure}"
            ) from None

    async def remove_label(self, name: str) -> None:
        with suppress(NotFound):
            await self._write("DELETE", f"{self._issue}/labels/{quote(name, safe='')}", None)

    async def request_review(self, reviewer: str) -> None:
        is_team, name = "/" in reviewer, reviewer.split("/", 1)[-1]
        await self._write(
            "POST", f"{self._pull}/requested_reviewers", {"team_reviewers" if is_team else "reviewers": [name]}
        )

    @property
    def _repo(self) -> str:
        return f"/repos/{self.repository}"

    @property
    def _issue(self) -> str:
        return f"{self._repo}/issues/{self.number}"

    @property
    def _pull(self) -> str:
        return f"{self._repo}/pulls/{self.number}"

    async def _mark_threads(self, first_comments: Sequence[int], *, resolved: bool) -> None:
        for thread in await threads.read(self.github, self.repository, self.number):
            if thread.first.id in first_comments and thread.resolved != resolved:
                await threads.mark(self.github, self._write, thread, resolved=resolved)

    async def _written(self, path: str, shape: type[list[V]]) -> list[V]:
        return await Listing(self.github, path, shape).read(vital=may_be_by(await self.login()))

    async def _write(self, method: str, url: str, body: Mapping[str, object] | None) -> Response:
        return await self.github.write(method, url, body, self.still_current, self.still_owner)


def _placed(draft: Draft) -> dict[str, object]:
    side = "RIGHT" if draft.side == "new" else "LEFT"
    start = {"start_line": draft.line, "start_side": side} if draft.line < draft.end_line else {}
    return {"path": draft.path, "body": draft.body, "line": draft.end_line, "side": side, **start}
