"""The part of preparing a review that lists what the change does to its dependencies."""

import asyncio

from checks.findings import as_findings
from checks.locks.hits import dependency_hits
from graph.context import Context
from review.dependency import shortlist, submodule_changes
from review.findings import duplicates
from review.notices import lock_notices
from review.policy.triage import LOCK_FILE
from review.record import FileState, Review


async def add_dependencies(review: Review, context: Context) -> Review:
    """Returns the triaged review with its list. With no model, what is not routine in it is a finding."""
    if review.change.whole:
        return review
    diff, all_locks = await context.inputs.source.diff(), await context.inputs.source.locks()
    wanted = {file.path for file in review.files if file.state != "excluded" or file.reason == LOCK_FILE}
    locks = {path: listing for path, listing in all_locks.items() if path in wanted}
    entries = [entry for listing in locks.values() for entry in listing.entries]
    changes = [*submodule_changes(file for file in diff if file.path in wanted), *(entry.change for entry in entries)]
    listed = shortlist(changes)
    review = review.but(
        dependencies=listed, notices=(*review.notices, *lock_notices(locks, len(changes) - len(listed)))
    )
    if context.agents:
        return review
    found = await asyncio.to_thread(as_findings, dependency_hits(entries), diff)
    findings, _ = await asyncio.to_thread(duplicates.merge, review.findings, found)
    faults = {path: listing.fault for path, listing in locks.items() if listing.fault and context.checks_suffice}
    return review.but(
        findings=tuple(findings), files=tuple(_unchecked(file, faults.get(file.path)) for file in review.files)
    )


def _unchecked(file: FileState, fault: str | None) -> FileState:
    """Marks a lock file as unreadable if its dependencies could not be listed.

    The checks see a lock file only as a list, so one that has none has not been checked.
    """
    return file.but(readable=False, reason=f"{fault}, and no model reads it") if fault and file.readable else file
