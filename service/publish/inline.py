"""Inline comments: one for each finding, ever, and no more in one review than the team allows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import structlog

from integrations.forge import Comment, Discussion, Draft, Event, Feature, Rejected
from reports import escape
from reports.pull_request import comments, markers, oneshot
from review.finding import Finding
from review.record import Review


class _Posted(NamedTuple):
    links: Mapping[str, str]
    own: int
    """How many of the comments this review wrote."""
    announced: bool
    """Whether this review's body is on the forge."""


async def post(
    discussion: Discussion,
    review: Review,
    cap: int,
    summary: Comment | None,
    event: Event | None,
    *,
    single: bool,
    lacks: frozenset[Feature],
) -> Mapping[str, str]:
    """Posts what is due, and returns the address of each finding's comment, whichever review wrote it.

    The comments carry `event`, if they can, so that people get one notification.
    """
    untold = [
        finding for finding in review.open_findings if finding.place != "outside" and not _was_told(finding, summary)
    ]

    def due(posted: _Posted) -> list[Finding]:
        return [finding for finding in untold if finding.id not in posted.links][: max(cap - posted.own, 0)]

    write = partial(oneshot.inline if single else comments.inline, one_click="suggestions" not in lacks)
    posted = await _posted(discussion, review, single)
    if not (new := due(posted)):
        return posted.links
    if posted.announced or "reviews" in lacks:
        await _post_singly(discussion, review, new, write)
    else:
        if event and "dismissals" in lacks:
            # A review that holds comments can be withdrawn only by dismissing it.
            body, event = comments.findings_body(review, len(new)), None
        else:
            body = comments.review_body(review, len(new), binding=event is not None)
        try:
            await discussion.post_review(
                review.change.head, body, [_draft(finding, write(finding)) for finding in new], event or "COMMENT"
            )
        except Rejected:
            # A forge does not say which comment it refused, and may have kept part of the review.
            await _post_singly(discussion, review, due(await _posted(discussion, review, single)), write)
    return (await _posted(discussion, review, single)).links


def _was_told(finding: Finding, summary: Comment | None) -> bool:
    return finding.carried and summary is not None and escape.code(finding.id) in summary.body


async def _posted(discussion: Discussion, review: Review, single: bool) -> _Posted:
    # Anyone can paste a marker, so only our own comments count.
    login = await discussion.login()
    origins = {
        posted.id: markers.review_id(posted.body) for posted in await discussion.reviews() if posted.author == login
    }
    links: dict[str, str] = {}
    own, still_open = 0, {finding.id for finding in review.open_findings}
    for comment in await discussion.inline_comments():
        if comment.author == login and comment.reply_to is None and (finding := markers.finding_id(comment.body)):
            links.setdefault(finding, comment.url)
            # A comment posted singly has no review body to name its origin, so its commit must do.
            origin = origins.get(comment.review) if comment.review else None
            if single:
                # Each run is a new review, and would otherwise post the next few that the cap held back.
                own += finding in still_open or comment.commit == review.change.head
            else:
                own += origin == review.id if origin else comment.commit == review.change.head
    return _Posted(links, own, announced=review.id in origins.values())


async def _post_singly(
    discussion: Discussion, review: Review, findings: Sequence[Finding], write: Callable[[Finding], str]
) -> None:
    for finding in findings:
        try:
            await discussion.post_inline(review.change.head, _draft(finding, write(finding)))
        except Rejected as error:
            log = structlog.get_logger().bind(review=review.id, finding=finding.id)
            log.warning("inline comment refused; the finding goes into the summary", reason=str(error))


def _draft(finding: Finding, body: str) -> Draft:
    return Draft(path=finding.path, line=finding.line, end_line=finding.end_line, side=finding.side, body=body)
