"""Says where a comment goes in a merge request's diff, in GitLab's terms."""

from collections.abc import Sequence
from typing import NamedTuple

from integrations.answers import always
from integrations.forge import Draft, Rejected
from integrations.git.hunks import BrokenHunk, read_hunks
from integrations.gitlab.kind import GITLAB
from integrations.gitlab.merge_request import MergeRequestApi
from integrations.gitlab.payloads import DiffRefs
from review.diff import Line
from review.errors import Outage
from review.value import Text, Value

FILES_A_PAGE = 30
"""Many versions of GitLab answer 500 if they are asked for more."""


class _File(Value):
    old_path: Text
    new_path: Text
    diff: Text | None = None
    """Empty if GitLab finds it too large."""

    def lines(self) -> list[Line]:
        try:
            hunks, _ = read_hunks((self.diff or "").split("\n"), 0)
        except BrokenHunk:
            return []
        return [line for hunk in hunks for line in hunk.lines]


class Diff(NamedTuple):
    refs: DiffRefs
    files: Sequence[_File]

    def position(self, draft: Draft) -> dict[str, object]:
        """The last line of the draft's range. GitLab wants both paths, and both numbers of a line that is unchanged."""
        if not (file := next((file for file in self.files if file.new_path == draft.path), None)):
            raise Rejected(f"GitLab's diff does not show {draft.path}.")
        other = "old" if draft.side == "new" else "new"
        numbers = {f"{draft.side}_line": draft.end_line}
        if (twin := _number_on(other, file.lines(), draft)) is not None:
            numbers[f"{other}_line"] = twin
        paths = {"old_path": file.old_path, "new_path": file.new_path}
        return {"position_type": "text", **self.refs.model_dump(), **paths, **numbers}


async def read(request: MergeRequestApi, head: str) -> Diff:
    """Raises `Outage` until GitLab, which does this in the background, has made the diff of `head`."""
    refs = (await request.read()).diff_refs
    if refs is None or refs.head_sha != head:
        if request.still_current:
            await request.still_current()
        raise Outage(GITLAB.name, f"GitLab does not show the diff of commit {head[:7]} yet. Try again shortly.")
    return Diff(refs, await request.gitlab.listing(f"{request.path}/diffs", _File, always, per_page=FILES_A_PAGE))


def _number_on(other: str, lines: Sequence[Line], draft: Draft) -> int | None:
    """The number that the draft's last line has on the other side. None if it is changed, or if there is no telling."""
    shift = 0
    for line in lines:
        own, twin = (line.new, line.old) if other == "old" else (line.old, line.new)
        if own == draft.end_line:
            return twin
        if own and own > draft.end_line:
            break
        if own and twin:
            shift = twin - own
    return draft.end_line + shift if lines else None
