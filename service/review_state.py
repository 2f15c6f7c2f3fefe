"""A review as it stands this moment, which may be ahead of its record or of the forge."""

from typing import NamedTuple

from integrations.postgres.database import Queries
from reports.web.waiting import Progress, Wait, for_poll, wait_of
from review.record import Review
from service.settings import Settings
from service.store import decisions, history, progress
from service.store.history import History
from service.store.listings import Listed
from service.store.reviews import Stored


class ReviewState(NamedTuple):
    review: Review
    """As a page shows it: with what people have done since it was saved, and with no verdict that does not hold."""
    history: History
    progress: Progress
    wait: Wait | None

    @property
    def waiting(self) -> str | None:
        """Says what the forge does not show yet, and why."""
        if self.wait:
            return f"{self.wait.state} {self.wait.needs}"
        if self.progress.override_due:
            return f"The pull request does not show the override as it is. {for_poll(self.progress)}"
        return None

    @property
    def notice(self) -> str | None:
        """The line above a report that says what the record alone does not."""
        return f"This change was {self.history.ending}." if self.history.ending else self.waiting

    @property
    def is_latest(self) -> bool:
        return self.history.latest_id == self.review.id

    @property
    def is_current(self) -> bool:
        """Whether the change's gate rests on this review."""
        return self.is_latest and self.history.followed


async def load(database: Queries, settings: Settings, stored: Stored) -> ReviewState:
    review = stored.answered
    gates = settings.mode == "gate" or settings.send_approvals
    work = await progress.load(database, stored, posts=settings.mode != "shadow", gates=gates)
    past = await history.load(database, stored)
    if past.latest_id != review.id or past.ending:
        # What people have done since belongs to later reviews, or only teaches.
        return ReviewState(review, past, work, None)
    review = review.with_dismissals(await decisions.dismissals(database, stored.repository_id, review.change.key))
    wait = wait_of(stored.review, stored.answered, work)
    return ReviewState(wait.applied_to(review) if wait else review, past, work, wait)


async def pending_headline(database: Queries, settings: Settings, listed: Listed) -> str:
    """What a list shows in place of a verdict that does not hold yet, or else nothing."""
    if listed.number < listed.of or listed.ending or not listed.stored.review.verdict:
        return ""
    wait = (await load(database, settings, listed.stored)).wait
    return wait.headline if wait else ""
