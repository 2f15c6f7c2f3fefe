"""Approvals and requests for changes, pieced together from notes: GitLab keeps no review with a body or a commit.

Tercet's own approval is a note, which holds its marks, and then the approval itself. In that order, a crash between
the two never leaves an approval that Tercet would not know for its own.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pydantic import AwareDatetime

from integrations.forge import MARKER_START, Forbidden, NotFound, PostedReview
from integrations.gitlab import markdown
from integrations.gitlab.merge_request import MergeRequestApi, Thread
from integrations.gitlab.payloads import Note, User
from review.errors import AccessDenied
from review.value import Value

APPROVED, REQUESTED_CHANGES = "approved this merge request", "requested changes"
"""The words of GitLab's own notes, which are in English for everyone."""


class Verdict(PostedReview):
    at: datetime


class _Approval(Value):
    user: User
    approved_at: AwareDatetime | None = None


class _Approvals(Value):
    approved_by: tuple[_Approval, ...]


def announces_approval(note: Note, login: str) -> bool:
    return note.login == login and not note.system and note.body.startswith(f"{MARKER_START}review ")


async def read(request: MergeRequestApi, threads: Sequence[Thread]) -> list[Verdict]:
    notes, ungiven = _verdict_notes(threads, await request.gitlab.login())
    if not notes:
        return []
    given = (await request.gitlab.get(f"{request.path}/approvals", _Approvals)).approved_by
    in_force = {approval.user.username: approval for approval in given}
    latest = {note.login: note for note in notes if note.body != REQUESTED_CHANGES}
    heads = await request.heads()

    def verdict(note: Note) -> Verdict:
        state, at = "COMMENTED" if note in ungiven else "DISMISSED", note.created_at
        if note.body == REQUESTED_CHANGES:
            state = "CHANGES_REQUESTED"
        elif latest[note.login] is note and (approval := in_force.get(note.login or "")):
            # GitLab writes its note in the background, so a push may have come between the two.
            state, at = "APPROVED", min(at, approval.approved_at or at) if note.system else at
        body = "" if note.system else markdown.as_written(note.body)
        place = {"id": note.id, "url": request.address_of(note), "commit": heads.at(at)}
        return Verdict(**place, author=note.login, body=body, state=state, at=note.created_at)

    return [*map(verdict, notes)]


async def give(request: MergeRequestApi, head: str, body: str) -> None:
    earlier = await read(request, await request.threads())
    if any(one.state == "APPROVED" and one.body for one in earlier):
        await withdraw(request)  # It is of an earlier head, and an account holds one approval at a time.
    if not any((one.state, one.commit, one.body) == ("COMMENTED", head, body) for one in earlier):
        await request.write_note("POST", "notes", body)
    try:
        await request.write("POST", f"{request.path}/approve", {"sha": head})
    except AccessDenied:
        # GitLab answers 401 to a good token too. If the token is at fault, this raises.
        await request.gitlab.send("GET", "/user")
        cure = "Check the project's approval rules, and that approving needs no password."
        raise Forbidden(f"GitLab does not let Tercet's account approve, or it has approved already. {cure}") from None


async def withdraw(request: MergeRequestApi) -> None:
    with suppress(NotFound):  # A push may have reset it.
        await request.write("POST", f"{request.path}/unapprove")


def _verdict_notes(threads: Sequence[Thread], login: str) -> tuple[list[Note], list[Note]]:
    """A note for each verdict, oldest first, and those of Tercet's that GitLab has not confirmed."""
    notes: list[Note] = []
    ungiven: list[Note] = []
    for note in (thread.first for thread in threads if not thread.is_inline):
        if announces_approval(note, login):
            ungiven.append(note)
        elif not (note.system and note.body in (APPROVED, REQUESTED_CHANGES)):
            continue
        elif (note.login, note.body) == (login, APPROVED) and ungiven:
            ungiven.pop()
            continue
        notes.append(note)
    return notes, ungiven
