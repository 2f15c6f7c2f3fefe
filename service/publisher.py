"""Puts a review on its pull request. What GitHub holds is the only state, so publishing again is always safe."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import structlog

from integrations.github.discussion import Discussion, Draft
from integrations.github.failures import Rejected
from integrations.github.forge import GitHubForge
from reports import comments, markers
from review.change import Change
from review.errors import Superseded
from review.finding import Finding
from review.record import Review


class Posted(NamedTuple):
    threads: Mapping[str, str]
    """The address of each finding's inline comment, whichever review wrote it."""
    own: int
    """How many of them this review wrote."""
    announced: bool
    """Whether this review's body is on GitHub."""


class GitHubPublisher:
    def __init__(self, forge: GitHubForge, max_comments: int = 6) -> None:
        self._forge = forge
        self._max_comments = max_comments

    async def publish(self, review: Review) -> None:
        """Raises `Superseded` if the pull request has moved on. After an `Outage`, call it again."""
        discussion = self._forge.discussion(review.change)
        posted = await self._posted(discussion, review)
        if due := self._due(review, posted):
            await self._ensure_current(review.change)
            await self._post_inline(discussion, review, due, posted)
            posted = await self._posted(discussion, review)
        await self._post_summary(discussion, review, posted.threads)

    async def _posted(self, discussion: Discussion, review: Review) -> Posted:
        # Anyone can paste a marker, so only our own comments count.
        login = await self._forge.github.login()
        origins = {each.id: markers.review_id(each.body) for each in await discussion.reviews() if each.author == login}
        threads: dict[str, str] = {}
        count = 0
        for comment in await discussion.inline_comments():
            if comment.author == login and comment.reply_to is None and (finding := markers.finding_id(comment.body)):
                threads.setdefault(finding, comment.url)
                # A comment posted singly has no review body to name its origin, so its commit must do.
                origin = origins.get(comment.review) if comment.review else None
                count += origin == review.id if origin else comment.commit == review.change.head
        return Posted(threads, count, announced=review.id in origins.values())

    def _due(self, review: Review, posted: Posted) -> list[Finding]:
        new = [each for each in review.standing if each.place != "outside" and each.id not in posted.threads]
        return new[: max(self._max_comments - posted.own, 0)]

    async def _post_inline(
        self, discussion: Discussion, review: Review, due: Sequence[Finding], posted: Posted
    ) -> None:
        head = review.change.head
        if not posted.announced:
            try:
                await discussion.post_review(head, comments.review_body(review, len(due)), [_draft(f) for f in due])
                return
            except Rejected:
                # GitHub does not say which comment it refused, and may have kept part of the review.
                due = self._due(review, await self._posted(discussion, review))
        for finding in due:
            try:
                await discussion.post_inline(head, _draft(finding))
            except Rejected as error:
                log = structlog.get_logger().bind(review=review.id, finding=finding.id)
                log.warning("inline comment refused; the finding goes into the summary", reason=str(error))

    async def _post_summary(self, discussion: Discussion, review: Review, threads: Mapping[str, str]) -> None:
        login = await self._forge.github.login()
        ours = (each for each in await discussion.comments() if each.author == login and markers.is_summary(each.body))
        summary, body = next(ours, None), comments.summary(review, threads)
        await self._ensure_current(review.change)
        if summary is None:
            await discussion.post_comment(body)
        elif summary.body.strip() != body.strip():
            await discussion.edit_comment(summary, body)

    async def _ensure_current(self, change: Change) -> None:
        # GitHub accepts comments on an old head, so nothing else stops a stale review.
        current = await self._forge.current(change)
        if current is None:
            raise Superseded(f"{change.label} is closed, so its review was not published.")
        if current.head != change.head:
            raise Superseded(f"{change.label} has moved from {change.head[:7]} to {current.head[:7]}. Review it again.")


def _draft(finding: Finding) -> Draft:
    body = comments.inline(finding)
    return Draft(path=finding.path, line=finding.line, end_line=finding.end_line, side=finding.side, body=body)
