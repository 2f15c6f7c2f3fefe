"""What the pages and the API share in reading a request."""

from typing import Annotated

from fastapi import HTTPException, Query

from integrations.postgres.database import Queries
from reports.web.waiting import Progress, wait_of
from review.errors import BadInput
from review.record import Review
from review.value import storable
from service.store import reviews
from service.store.reviews import Stored

Cursor = Annotated[int | None, Query(ge=0, lt=2**63, description="The `next` of the page before.")]


async def review(database: Queries, review_id: str) -> Stored:
    try:
        return await reviews.load(database, storable(review_id).lower())
    except BadInput as error:
        raise HTTPException(404, str(error)) from None


def as_it_stands(stored: Stored) -> Review:
    """A review for a list, without a verdict that has been answered or is yet to be posted."""
    wait = wait_of(stored.review, stored.answered, Progress())
    return wait.applied_to(stored.answered) if wait and stored.review.verdict else stored.answered
