"""The gate. A status is a job in a pipeline, and only a merge request's head pipeline holds its merge.

So a status goes into that very pipeline. It must never start another beside it, nor be the one job of a pipeline
that could not run: either way, its success would let through what the project's own CI has not passed.
"""

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, count

from integrations.forge import MARKER_START, STATUS_CONTEXT, Forbidden, NoStatus, NotFound, Rejected, StatusState
from integrations.gitlab import access, pipelines
from integrations.gitlab.errors import Conflict, MissingScope
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.merge_request import MergeRequestApi
from integrations.gitlab.payloads import CommitStatus, MergeRequest
from integrations.gitlab.pipelines import Place, is_tercet
from review.errors import Outage, Superseded

MAX_LENGTH = 255
"""Of a description, and of a link."""
SENT: dict[StatusState, str] = {"pending": "pending", "success": "success", "failure": "failed", "error": "failed"}
READ: dict[str, StatusState] = {"pending": "pending", "running": "pending", "success": "success", "failed": "failure"}
NOTICE = f"{MARKER_START}ungated -->"
UNGATED = "**Tercet cannot hold this merge,** so read its summary before you merge."
IN_A_FORK = "It may not add its status to the fork's pipeline. A member can run one here, from the *Pipelines* tab."
REFUSED = "GitLab refuses to add its status to the pipeline, as it does if Tercet may not merge into the source branch."
GATED = "Tercet's status is now in the pipeline, and holds this merge."


async def read(request: MergeRequestApi, head: str) -> tuple[StatusState, str] | None:
    ours = _ours(await _jobs(request, head))
    return (READ[ours.status], ours.description or "") if ours and ours.status in READ else None


async def failing(request: MergeRequestApi, head: str) -> set[str]:
    """The names of the other jobs whose failure holds the merge."""
    failed = [job for job in await _jobs(request, head) if job.status == "failed" and not job.allow_failure]
    return {job.name for job in failed if not is_tercet(job)}


async def write(request: MergeRequestApi, head: str, state: StatusState, description: str, url: str | None) -> None:
    """With no status, GitLab lets a change merge. So if it refuses one, people are told on the merge request."""
    merge = await request.read()
    if merge.sha != head:
        raise Superseded(f"The merge request has moved from {head[:7]} to {merge.sha[:7]}. Review it again.")
    place = await pipelines.place(request, merge, head)
    words = {"description": textwrap.shorten(description, MAX_LENGTH, placeholder="…")}
    words |= {"target_url": url} if url and len(url) <= MAX_LENGTH else {}
    try:
        joined = await _write(request, merge, place, SENT[state], words)
    except Conflict:
        raise Outage(GITLAB.name, f"Something else is setting a status on {head[:7]}. Try again shortly.") from None
    except (MissingScope, NoStatus):
        raise
    except (Forbidden, NotFound, Rejected) as refusal:
        in_a_fork = place.project != request.project.id
        await _tell(request, f"{UNGATED} {IN_A_FORK if in_a_fork else REFUSED}")
        if in_a_fork:
            raise NoStatus("The pipeline is in a fork, where the token may not write.") from None
        if not await access.can_write(request.gitlab, request.project, await request.gitlab.login()):
            raise Forbidden(str(refusal)) from None
        cure = "If the source branch is protected, let the token merge into it, and run the pipeline again."
        raise NoStatus(f"GitLab refuses a status in the pipeline of {place.ref}. {cure}") from None
    if joined:
        with suppress(Forbidden, NotFound, Rejected):
            await _tell(request, GATED, only_edits=True)
            await _cancel_earlier(request, place, head)


async def _write(
    request: MergeRequestApi, merge: MergeRequest, place: Place, state: str, words: dict[str, str]
) -> bool:
    """Returns whether it was Tercet's first status in that pipeline."""
    jobs = await pipelines.jobs(request, place)
    ours = _ours(jobs)
    if ours and (READ.get(ours.status), ours.description) == (READ[state], words["description"]):
        return False
    if not ours and await pipelines.awaits_own_ci(request, merge, place, has_jobs=bool(jobs)):
        raise NoStatus("It waits for a pipeline of the project's own CI, which its success must not stand in for.")
    for step in _steps(ours.status if ours else None, state):
        await _post(request, place, name=ours.name if ours else _free_name(jobs), state=step, **words)
    return not ours


def _steps(now: str | None, wanted: str) -> tuple[str, ...]:
    """The states to send. GitLab takes new words for an unfinished status only along with a step forward."""
    match now, wanted:
        case "pending", "pending":
            return ("running",)
        case "running", "pending":
            return "canceled", "pending"
    return (wanted,)


def _free_name(jobs: Sequence[CommitStatus]) -> str:
    """GitLab refuses the name of one of the pipeline's own jobs, which a change can choose."""
    taken = {job.name for job in jobs}
    names = chain([STATUS_CONTEXT], (f"{STATUS_CONTEXT} {number}" for number in count(2)))
    return next(name for name in names if name not in taken)


async def _cancel_earlier(request: MergeRequestApi, current: Place, head: str) -> None:
    """A pending status would keep a pipeline running for ever, and count against the project's limit of jobs."""
    for place in await pipelines.left_behind(request, current, head):
        if (ours := _ours(await pipelines.jobs(request, place))) and READ.get(ours.status) == "pending":
            await _post(request, place, name=ours.name, state="canceled", description="Superseded.")


async def _post(request: MergeRequestApi, place: Place, **fields: str) -> None:
    pipeline = {"pipeline_id": place.pipeline.id} if place.pipeline else {}
    path = f"/projects/{place.project}/statuses/{place.sha}"
    await request.write("POST", path, {"ref": place.ref, **pipeline, **fields})


async def _jobs(request: MergeRequestApi, head: str) -> list[CommitStatus]:
    """The jobs that hold the merge, as far as the token may see them."""
    place = await pipelines.place(request, await request.read(), head)
    with suppress(Forbidden, NotFound):
        return await pipelines.jobs(request, place)
    return []


def _ours(jobs: Sequence[CommitStatus]) -> CommitStatus | None:
    return max(filter(is_tercet, jobs), key=lambda job: job.id, default=None)


async def _tell(request: MergeRequestApi, text: str, *, only_edits: bool = False) -> None:
    """Posts or edits the one note that says whether Tercet can hold the merge."""
    login, body = await request.gitlab.login(), f"{NOTICE}\n\n{text}"
    notes = (thread.first for thread in await request.threads())
    earlier = next((note for note in notes if note.login == login and note.body.startswith(NOTICE)), None)
    if earlier and earlier.body != body:
        await request.write_note("PUT", f"notes/{earlier.id}", body)
    elif not (earlier or only_edits):
        await request.write_note("POST", "notes", body)
