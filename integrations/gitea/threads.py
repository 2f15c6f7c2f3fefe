"""Inline comments. Gitea lists them review by review, and does not say which one answers which."""

from collections.abc import Sequence
from typing import NamedTuple

from integrations.answers import Vital, never
from integrations.forge import MARKER_START, InlineComment
from integrations.gitea.client import Gitea
from integrations.gitea.payloads import CodeComment, Review


class Threaded(NamedTuple):
    comment: CodeComment
    review: Review
    reply_to: int | None = None

    def as_inline(self) -> InlineComment:
        written = self.comment.model_dump(include={"id", "author", "url", "body"})
        return InlineComment(**written, review=self.review.id, reply_to=self.reply_to, commit=self.review.commit_id)


async def read(gitea: Gitea, pull: str, vital: Vital = never) -> list[Threaded]:
    """Every published inline comment of a pull request, oldest first."""
    found = [
        Threaded(comment, review)
        for review in await gitea.listing(f"{pull}/reviews", list[Review], vital)
        if review.comments_count and review.state != "PENDING"
        for comment in await comments_of(gitea, pull, review, vital)
    ]
    found.sort(key=lambda item: item.comment.id)
    login = await gitea.login()
    openings = [item for item in found if item.comment.author == login and item.comment.body.startswith(MARKER_START)]
    return [item if item in openings else item._replace(reply_to=_answered(item, openings)) for item in found]


async def comments_of(gitea: Gitea, pull: str, review: Review, vital: Vital) -> list[CodeComment]:
    return await gitea.get(f"{pull}/reviews/{review.id}/comments", list[CodeComment], vital)


def _answered(reply: Threaded, openings: Sequence[Threaded]) -> int | None:
    """Which of Tercet's comments a reply stands under. None if it could be several, since a guess might dismiss one."""
    above = [
        item for item in openings if item.comment.place == reply.comment.place and item.comment.id < reply.comment.id
    ]
    # The Reply button files it under the thread's review. One written as part of a new review has only its line.
    same_review = [item for item in above if item.review.id == reply.review.id]
    candidates = same_review or [item for item in above if item.comment.commit_id == reply.comment.commit_id]
    return candidates[0].comment.id if len(candidates) == 1 else None
