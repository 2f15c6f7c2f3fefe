"""Finds the model calls behind a finding, in the database or in the history folder."""

from collections.abc import Iterable
from pathlib import Path

from integrations.postgres.database import Queries
from reports.commands.explain import Exchange, Explanation
from review.errors import BadInput
from review.finding import Finding
from review.record import Review
from service.oneshot import archive
from service.store import reviews


async def stored(database: Queries, review: Review, finding: Finding) -> Explanation:
    """By the calls' own ids, since those of a carried finding belong to an earlier review."""
    rows = await database.rows(
        "SELECT call, prompt, answer FROM calls JOIN transcripts ON call_id = id WHERE id IN (%(first)s, %(second)s)",
        first=finding.call,
        second=finding.ruling.call if finding.ruling else None,
    )
    return _explain(review, finding, map(Exchange.model_validate, rows))


async def from_database(database: Queries, name: str, finding_id: str | None) -> list[Explanation]:
    """`name` is a review's, or else a finding's id."""
    if finding_id is None and name.isalnum() and (holder := await _holder(database, name.lower())):
        name, finding_id = holder, name
    review, repository_id, _ = await reviews.find(database, name)
    if not review.was_read and not name.isalnum():
        review = await reviews.latest(database, repository_id, review.change.key, read=True) or review
    return [await stored(database, review, each) for each in _chosen(review, finding_id)]


def from_history(home: Path, name: str, finding_id: str | None) -> list[Explanation] | None:
    """None if no run of `tercet review` has that id, or a finding with it."""
    review = archive.archived(home, name.lower())
    if review is None and finding_id is None and name.isalnum():
        review, finding_id = _archived_holder(home, name.lower()), name
    if review is None:
        return None
    journals = (home / "history").glob(f"*-{review.id}/calls.jsonl")
    exchanges = [Exchange.model_validate_json(line) for path in journals for line in path.read_bytes().splitlines()]
    return [_explain(review, each, exchanges) for each in _chosen(review, finding_id)]


async def _holder(database: Queries, finding_id: str) -> str | None:
    """The latest review that has this finding."""
    row = await database.row(
        """SELECT id FROM reviews WHERE NOT EXISTS (SELECT FROM reviews WHERE id = %(id)s)
           AND EXISTS (SELECT FROM json_array_elements(record->'findings') AS finding WHERE finding->>'id' = %(id)s)
           ORDER BY position DESC LIMIT 1""",
        id=finding_id,
    )
    return row["id"] if row else None


def _archived_holder(home: Path, finding_id: str) -> Review | None:
    for path in sorted((home / "history").glob("*/record.json"), reverse=True):
        if finding_id.encode() in (record := path.read_bytes()):
            review = Review.model_validate_json(record)
            if any(each.id == finding_id for each in review.findings):
                return review
    return None


def _chosen(review: Review, finding_id: str | None) -> list[Finding]:
    if finding_id is None:
        return review.open_findings
    if named := [each for each in review.findings if each.id == finding_id.lower()]:
        return named
    raise BadInput(f"Review {review.id} has no finding {finding_id}. `tercet explain {review.id}` shows them all.")


def _explain(review: Review, finding: Finding, exchanges: Iterable[Exchange]) -> Explanation:
    by_id: dict[str | None, Exchange] = {each.call.id: each for each in exchanges}
    ruled = by_id.get(finding.ruling.call) if finding.ruling else None
    return Explanation(finding=finding, review_id=review.id, reported=by_id.get(finding.call), ruled=ruled)
