"""Requests for changes and approvals: taking one, and taking it back."""

from dataclasses import dataclass

import structlog

from integrations.forge import Discussion, Event, PostedReview
from reports.pull_request import comments, markers, notes
from review.record import Review
from service.publish.optional import REFUSALS, optional
from service.settings import Settings


@dataclass(frozen=True)
class Approvals:
    discussion: Discussion
    review: Review
    settings: Settings
    withdrawn: frozenset[int] = frozenset()
    """The approvals that Tercet itself took back, and so may give again."""

    async def due(self) -> Event | None:
        """The request for changes or the approval that is yet to be sent."""
        wanted, change = self._wanted(), self.review.change
        # A forge refuses both on the token's own pull request.
        if wanted is None or (await self.discussion.login()).lower() == (change.author or "").lower():
            return None
        taken = await self._taken()
        # A person who dismissed this very verdict has had the last word on it.
        if any(posted.body.endswith(verdict_marks(self.review)) for posted in taken):
            return None
        if not taken:
            return wanted
        last = taken[-1]
        if last.state == "CHANGES_REQUESTED":
            # A forge counts an account's latest verdict, so ours would lift a block that the token's owner wrote.
            return wanted if wanted == "APPROVE" and _is_ours(last) else None
        return None if (wanted, last.state, last.commit) == ("APPROVE", "APPROVED", change.head) else wanted

    async def take(self) -> None:
        if event := await self.due():
            body = comments.review_body(self.review, 0, binding=True)
            with optional("approve" if event == "APPROVE" else "request changes"):
                await self.discussion.post_review(self.review.change.head, body, (), event)

    async def withdraw_stale(self) -> bool:
        """Withdraws verdicts that no longer hold. Returns whether one still counts because the forge refused."""
        taken, head = await self._taken(), self.review.change.head
        stale = filter(self._is_stale, taken)
        refused = [posted for posted in stale if not await _withdraw(self.discussion, posted, head)]
        return bool(refused) and refused[-1] == taken[-1] and not await self.due()

    def _wanted(self) -> Event | None:
        verdict = self.review.current_verdict
        if verdict == "APPROVE" and self.settings.send_approvals and self.review.model is not None:
            return "APPROVE"
        return "REQUEST_CHANGES" if verdict == "REQUEST_CHANGES" and self._may_block else None

    @property
    def _may_block(self) -> bool:
        return self.settings.mode == "gate" and not self.review.override

    def _is_stale(self, posted: PostedReview) -> bool:
        if not _is_ours(posted) or posted.state == "DISMISSED":
            return False
        if posted.state == "APPROVED":
            return self._wanted() != "APPROVE"
        return not (self._may_block and self._still_blocks())

    def _still_blocks(self) -> bool:
        """Whether a block should stay. A failed review shows no fix, and a question excuses no finding."""
        review = self.review
        confirmed = any(
            finding.ruled("confirmed") and finding.weight != "suggestion" for finding in review.open_findings
        )
        verdict = review.current_verdict
        return review.status == "failed" or verdict == "REQUEST_CHANGES" or (verdict == "NEEDS_HUMAN" and confirmed)

    async def _taken(self) -> list[PostedReview]:
        return [posted for posted in await _verdicts(self.discussion) if posted.id not in self.withdrawn]


def verdict_marks(review: Review) -> tuple[str, ...]:
    """The marks that end a post of the review's verdict. One that an edit has left as it was is the same verdict."""
    recheck = review.recheck
    earlier = recheck.marks if recheck and recheck.verdict == review.verdict and not review.decisions else ()
    return (*earlier, markers.for_verdict(review))


async def withdraw_approvals(discussion: Discussion, head: str, *, keep: bool) -> list[int]:
    """Takes back Tercet's approvals, but for that of `head` if it is to be kept. Returns their ids."""
    ours = [posted for posted in await _verdicts(discussion) if _is_ours(posted) and posted.state == "APPROVED"]
    stale = [posted for posted in ours if not (keep and posted.commit == head)]
    return [posted.id for posted in stale if await _withdraw(discussion, posted, head)]


async def withdraw_blocks(discussion: Discussion, head: str) -> None:
    """Takes back Tercet's requests for changes, which would hold a merge whatever the status."""
    for posted in await _verdicts(discussion):
        if _is_ours(posted) and posted.state == "CHANGES_REQUESTED":
            await _withdraw(discussion, posted, head)


async def _verdicts(discussion: Discussion) -> list[PostedReview]:
    """The token's verdicts, oldest first, with those that its owner wrote by hand."""
    login = await discussion.login()
    return [posted for posted in await discussion.reviews() if posted.author == login and posted.is_verdict]


async def _withdraw(discussion: Discussion, posted: PostedReview, head: str) -> bool:
    message = notes.unapproved(head) if posted.state == "APPROVED" else notes.unblocked(head)
    try:
        await discussion.withdraw_review(posted, message)
    except REFUSALS as refusal:
        structlog.get_logger().warning("could not dismiss an earlier review", cause=str(refusal))
        return False
    return True


def _is_ours(posted: PostedReview) -> bool:
    return markers.review_id(posted.body) is not None
