"""Inline comments. Gitea lists them review by review, and does not say which one answers which."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from integrations.answers import Vital, never
from integrations.forge import MARKER_START, Comment, InlineComment, NotFound, ThreadState
from integrations.gitea.client import Gitea
from integrations.gitea.payloads import CodeComment, Reaction, Review


class Threaded(NamedTuple):
    comment: CodeComment
    review: Review
    reply_to: int | None = None

    def is_by_tercet(self, login: str) -> bool:
        return self.comment.author == login and self.comment.body.startswith(MARKER_START)

    def as_inline(self) -> InlineComment:
        written = self.comment.model_dump(include={*Comment.model_fields})
        return InlineComment(**written, review=self.review.id, reply_to=self.reply_to, commit=self.review.commit_id)


async def read(gitea: Gitea, pull: str, reviews: Sequence[Review], vital: Vital = never) -> list[Threaded]:
    """Every published inline comment of these reviews, oldest first."""
    found = [
        Threaded(comment, review)
        for review in reviews
        if review.comments_count and review.state != "PENDING"
        for comment in await comments_of(gitea, pull, review, vital)
    ]
    found.sort(key=lambda item: item.comment.id)
    login = await gitea.login()
    openings = [item for item in found if item.is_by_tercet(login)]
    return [item if item in openings else item._replace(reply_to=_answered(item, openings)) for item in found]


async def comments_of(gitea: Gitea, pull: str, review: Review, vital: Vital) -> list[CodeComment]:
    return await gitea.get(f"{pull}/reviews/{review.id}/comments", list[CodeComment], vital)


async def state_of(gitea: Gitea, repo: str, first: CodeComment) -> ThreadState:
    """It costs a request, since no list of comments counts their reactions."""
    login = await gitea.login()
    given: list[str] = []
    with suppress(NotFound):
        reactions = await gitea.unpaged(f"{repo}/issues/comments/{first.id}/reactions", list[Reaction])
        given = [reaction.content for reaction in reactions if reaction.author != login]
    person = first.resolver if first.resolver_account > 0 and first.resolver != login else None
    return ThreadState(
        first=first.id, body=first.body, resolved_by=person, up=given.count("+1"), down=given.count("-1")
    )


def _answered(reply: Threaded, openings: Sequence[Threaded]) -> int | None:
    """Which of Tercet's comments a reply stands under. None if it could be several, since a guess might dismiss one."""
    above = [
        item for item in openings if item.comment.place == reply.comment.place and item.comment.id < reply.comment.id
    ]
    # The Reply button files it under the thread's review. One written as part of a new review has only its line.
    same_review = [item for item in above if item.review.id == reply.review.id]
    candidates = same_review or [item for item in above if item.comment.commit_id == reply.comment.commit_id]
    return candidates[0].comment.id if len(candidates) == 1 else None
