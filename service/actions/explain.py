"""Finds the model calls behind a finding, in the database or in the history folder."""

from collections.abc import Iterable
from pathlib import Path

from integrations.postgres.database import Queries
from reports.commands.explain import Exchange, Explanation
from review.errors import BadInput
from review.finding import Finding
from review.record import Review
from service.oneshot import archive
from service.store import calls, reviews


async def stored(database: Queries, review: Review, finding: Finding) -> Explanation:
    """Explains a finding of the daemon's. Its calls may belong to an earlier review, so they go by their own ids."""
    ids = [finding.call, finding.ruling.call if finding.ruling else None]
    return _explain(review, finding, await calls.exchanges(database, list(filter(None, ids))))


async def from_database(database: Queries, name: str, finding_id: str | None) -> list[Explanation]:
    """Explains the findings of a stored review. `name` names the review, or else is a finding's id."""
    if finding_id is None and name.isalnum() and (holder := await reviews.with_finding(database, name.lower())):
        name, finding_id = holder, name
    review, repository_id, _ = await reviews.find(database, name)
    if not review.was_read and not name.isalnum():
        review = await reviews.latest(database, repository_id, review.change.key, read=True) or review
    return [await stored(database, review, finding) for finding in _chosen(review, finding_id)]


def from_history(home: Path, name: str, finding_id: str | None) -> list[Explanation] | None:
    """Explains the findings of a single run. None if no run has that id, or a finding with it."""
    review = archive.archived(home, name.lower())
    if review is None and finding_id is None and name.isalnum():
        review, finding_id = archive.with_finding(home, name.lower()), name
    if review is None:
        return None
    exchanges = archive.exchanges(home, review.id)
    return [_explain(review, finding, exchanges) for finding in _chosen(review, finding_id)]


def _chosen(review: Review, finding_id: str | None) -> list[Finding]:
    if finding_id is None:
        return review.open_findings
    if named := review.finding(finding_id.lower()):
        return [named]
    raise BadInput(f"Review {review.id} has no finding {finding_id}. `tercet explain {review.id}` shows them all.")


def _explain(review: Review, finding: Finding, exchanges: Iterable[Exchange]) -> Explanation:
    by_id: dict[str | None, Exchange] = {exchange.call.id: exchange for exchange in exchanges}
    ruled = by_id.get(finding.ruling.call) if finding.ruling else None
    return Explanation(finding=finding, review_id=review.id, reported=by_id.get(finding.call), ruled=ruled)
