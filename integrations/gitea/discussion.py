"""What is written on one pull request on Gitea."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast, get_args

import httpx

from integrations import forge
from integrations.answers import Vital, always, may_be_by
from integrations.forge import (
    MARKER_START,
    STATUS_CONTEXT,
    Check,
    Draft,
    Event,
    Forbidden,
    IncomingComment,
    InlineComment,
    PostedReview,
    Rejected,
    StatusState,
    ThreadState,
)
from integrations.gitea import threads
from integrations.gitea.client import Gitea
from integrations.gitea.errors import InternalError
from integrations.gitea.payloads import Comment, Label, Ref, Review, Status
from review.errors import Outage

MAX_STATUS_LENGTH = 255
LABEL_COLOUR = "#d4a72c"


@dataclass(frozen=True)
class GiteaDiscussion:
    gitea: Gitea
    repo: str
    """The repository's path in the API."""
    number: int
    still_current: Check | None = None
    still_owner: Check | None = None

    async def login(self) -> str:
        return await self.gitea.login()

    async def comments(self) -> list[Comment]:
        return await self.gitea.listing(f"{self._issue}/comments", list[Comment], await self._ours())

    async def reviews(self) -> list[PostedReview]:
        return [review.as_posted() for review in await self._reviews() if review.state != "PENDING"]

    async def inline_comments(self) -> list[InlineComment]:
        found = await threads.read(self.gitea, self._pull, await self._reviews(), await self._ours())
        return [comment.as_inline() for comment in found]

    async def inline_comment(self, comment_id: int) -> InlineComment | None:
        return next((comment for comment in await self.inline_comments() if comment.id == comment_id), None)

    async def post_comment(self, body: str) -> None:
        await self._write("POST", f"{self._issue}/comments", {"body": body})

    async def edit_comment(self, comment: forge.Comment, body: str) -> None:
        await self._write("PATCH", f"{self.repo}/issues/comments/{comment.id}", {"body": body})

    async def post_review(self, head: str, body: str, drafts: Sequence[Draft], event: Event = "COMMENT") -> None:
        await self._discard_unfinished_review()
        if drafts:
            await self._ensure_diff_shows(head)
        verdict = "APPROVED" if event == "APPROVE" else event
        review = {"commit_id": head, "event": verdict, "body": body, "comments": list(map(_placed, drafts))}
        try:
            await self._write("POST", f"{self._pull}/reviews", review)
        except InternalError as error:
            # This is how Gitea refuses a line that it cannot show. If it is really down, the next request says so.
            await self._discard_unfinished_review()
            raise Rejected(str(error)) if drafts else error from None

    async def withdraw_review(self, review: PostedReview, message: str) -> None:
        path = f"{self._pull}/reviews/{review.id}"
        try:
            await self._write("POST", f"{path}/dismissals", {"message": message})
        except Forbidden:
            # Only an admin may dismiss. A reviewer may delete its own review, but the threads would go with it.
            if (await self.gitea.get(path, Review)).comments_count:
                raise
            await self._write("DELETE", path)

    async def post_inline(self, head: str, draft: Draft) -> None:
        await self.post_review(head, "", [draft])

    async def edit_inline(self, comment: InlineComment, body: str) -> None:
        await self.edit_comment(comment, body)

    async def reply(self, thread: int, body: str) -> None:
        raise Rejected("Gitea's API cannot reply in a thread.")

    async def resolve_threads(self, first_comments: Sequence[int]) -> None:
        raise Rejected("Gitea's API cannot resolve a thread.")

    async def unresolve_threads(self, first_comments: Sequence[int]) -> None:
        raise Rejected("Gitea's API cannot reopen a thread.")

    async def thread_states(self) -> list[ThreadState]:
        login = await self.login()
        own = [review for review in await self._reviews() if review.author == login]
        found = await threads.read(self.gitea, self._pull, own, await self._ours())
        return [
            await threads.state_of(self.gitea, self.repo, item.comment) for item in found if item.is_by_tercet(login)
        ]

    async def thumbs_up(self, comment: IncomingComment) -> None:
        target = await self._comment_of_review(comment.id) if comment.feed == "reviews" else comment.id
        if target:
            await self._write("POST", f"{self.repo}/issues/comments/{target}/reactions", {"content": "+1"})

    async def status(self, head: str) -> tuple[StatusState, str] | None:
        statuses = await self.gitea.listing(f"{self.repo}/statuses/{head}", list[Status])
        ours = [status for status in statuses if status.context == STATUS_CONTEXT]
        latest = max(ours, key=lambda status: status.id, default=None)
        if latest is None or latest.status not in get_args(StatusState):
            return None
        return cast("StatusState", latest.status), latest.description

    async def set_status(self, head: str, state: StatusState, description: str, url: str | None = None) -> None:
        text = textwrap.shorten(description, MAX_STATUS_LENGTH, placeholder="…")
        if await self.status(head) != (state, text):
            status = {"context": STATUS_CONTEXT, "state": state, "description": text, "target_url": url or ""}
            await self._write("POST", f"{self.repo}/statuses/{head}", status)

    async def add_label(self, name: str) -> None:
        async with self.gitea.creating_label:
            # Gitea passes over a name that is no label yet.
            added = await self._write("POST", f"{self._issue}/labels", {"labels": [name]})
            if not any(label.name == name for label in self.gitea.parse(added, list[Label])):
                await self._write("POST", f"{self.repo}/labels", {"name": name, "color": LABEL_COLOUR})
                await self._write("POST", f"{self._issue}/labels", {"labels": [name]})

    async def remove_label(self, name: str) -> None:
        for label in await self.gitea.get(f"{self._issue}/labels", list[Label]):
            if label.name == name:
                await self._write("DELETE", f"{self._issue}/labels/{label.id}")

    async def request_review(self, reviewer: str) -> None:
        is_team, name = "/" in reviewer, reviewer.split("/", 1)[-1]
        if not is_team and await self._has_ruled(name):
            return
        await self._write(
            "POST", f"{self._pull}/requested_reviewers", {"team_reviewers" if is_team else "reviewers": [name]}
        )

    @property
    def _issue(self) -> str:
        return f"{self.repo}/issues/{self.number}"

    @property
    def _pull(self) -> str:
        return f"{self.repo}/pulls/{self.number}"

    async def _reviews(self) -> list[Review]:
        return await self.gitea.listing(f"{self._pull}/reviews", list[Review], await self._ours())

    async def _ours(self) -> Vital:
        return may_be_by(await self.login())

    async def _comment_of_review(self, review_id: int) -> int | None:
        """The comment that shows a review in the conversation, and takes its reactions."""
        review = await self.gitea.get(f"{self._pull}/reviews/{review_id}", Review)
        number = review.url.rpartition("#issuecomment-")[2]
        return int(number) if number.isdecimal() else None

    async def _has_ruled(self, login: str) -> bool:
        """Whether they have approved or requested changes. Gitea stops counting that once they are asked again."""
        return any(
            review.state in ("APPROVED", "REQUEST_CHANGES") and not review.dismissed
            for review in await self._reviews()
            if (review.author or "").lower() == login.lower()
        )

    async def _discard_unfinished_review(self) -> None:
        """Deletes what a write that was cut short has left. Gitea would publish it along with the next review."""
        login = await self.login()
        for review in await self._reviews():
            if review.state == "PENDING" and review.author == login:
                comments = await threads.comments_of(self.gitea, self._pull, review, always)
                if not all(comment.body.startswith(MARKER_START) for comment in comments):
                    raise Rejected(
                        f"{login} has begun a review here by hand. Submit it, or give Tercet its own account."
                    )
                await self._write("DELETE", f"{self._pull}/reviews/{review.id}")

    async def _ensure_diff_shows(self, head: str) -> None:
        """Raises until the pull request's ref has followed a push. Gitea pins comments to it, not to `head`."""
        refs = await self.gitea.get(f"{self.repo}/git/refs/pull/{self.number}/head", list[Ref])
        if head not in (ref.sha for ref in refs):
            if self.still_current:
                await self.still_current()
            raise Outage("gitea", f"Gitea does not show commit {head[:7]} on the pull request yet. Try again shortly.")

    async def _write(self, method: str, path: str, body: Mapping[str, object] | None = None) -> httpx.Response:
        for check in filter(None, [self.still_current, self.still_owner]):
            await check()
        return await self.gitea.send(method, path, body)


def _placed(draft: Draft) -> dict[str, object]:
    """Gitea takes one line, and shows those above it, so a range goes on its last."""
    return {"path": draft.path, "body": draft.body, f"{draft.side}_position": draft.end_line}
