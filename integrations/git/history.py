"""Questions about a repository's layout, branches and commits. Asking writes nothing."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from integrations.git.process import Git
from integrations.text import decode_narrow, decode_path
from review.errors import BadInput, TercetError

USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
LOCAL, ORIGIN = "refs/heads/", "refs/remotes/origin/"
MAX_MESSAGES, MAX_MESSAGES_BYTES = 100, 200_000


@dataclass(frozen=True)
class Layout:
    git: Git
    """Runs at the top of the work tree, or in a bare repository."""
    objects: Path
    index: Path | None
    """None where there is no work tree."""
    algorithm: str

    @property
    def name(self) -> str:
        return decode_path(os.fsencode(self.git.folder))


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    author: str
    subject: str
    body: str

    def description(self, base: str) -> str:
        """The commit's body if the change is that one commit, since only then does it describe the change."""
        return self.body if self.parents == (base,) else ""


class Branch(NamedTuple):
    name: str
    tip: Commit
    checked_out: bool
    points_to: str


async def locate(git: Git) -> Layout:
    questions = ["--show-object-format", "--is-inside-work-tree", "--path-format=absolute", "--git-dir"]
    found = await git.run("rev-parse", *questions, "--git-path", "objects", "--show-toplevel")
    answers = os.fsdecode(found.output).split("\n")[:-1]
    if "dubious ownership" in found.errors:
        advice = found.errors.strip().split("\n")[-1].strip()
        raise BadInput(f"{git.folder} belongs to another user. If you trust it, run: {advice}")
    if "not a git repository" in found.errors:
        raise BadInput(f"{git.folder} is not in a git repository. Give the path of one, or run `git init` there.")
    # Without a work tree, git answers all but the last question and then fails.
    if len(answers) < 4:
        raise BadInput(f"git cannot open {git.folder}: {found.reason}. Give the path of a repository's folder.")
    algorithm, in_work_tree, git_dir, objects, *top = answers
    if in_work_tree == "true":
        return Layout(replace(git, folder=Path(top[0])), Path(objects), Path(git_dir, "index"), algorithm)
    return Layout(replace(git, folder=Path(git_dir)), Path(objects), None, algorithm)


async def list_branches(git: Git) -> dict[str, Branch]:
    """Local branches and origin's likely defaults by full name, the most recent first."""
    fields = "refname HEAD symref objectname tree parent authorname contents:subject contents:body".split()  # noqa: SIM905
    template = "".join(f"%({field})%00" for field in fields)
    wanted = [LOCAL, *(ORIGIN + name for name in ("HEAD", *USUAL_DEFAULTS))]
    output = await git.output("for-each-ref", "--sort=-committerdate", f"--format={template}", *wanted)
    branches = {}
    for record in output.split(b"\0\n")[:-1]:
        ref, star, points_to, *commit = map(decode_narrow, record.split(b"\0"))
        name = (points_to or ref).removeprefix(LOCAL).removeprefix("refs/remotes/")
        branches[ref] = Branch(name, _commit(commit), star == "*", points_to)
    return branches


def default_branch(branches: Mapping[str, Branch], *, prefer_local: bool = False) -> Branch | None:
    names = [ORIGIN + "HEAD", *(place + name for name in USUAL_DEFAULTS for place in (LOCAL, ORIGIN))]
    if prefer_local and (origin := branches.get(ORIGIN + "HEAD")):
        names.insert(0, LOCAL + origin.points_to.removeprefix(ORIGIN))
    return next((branches[name] for name in names if name in branches), None)


def checked_out(branches: Mapping[str, Branch]) -> Branch | None:
    return next((branch for branch in branches.values() if branch.checked_out), None)


async def find_commit(git: Git, ref: str) -> Commit | None:
    if "\0" in ref or ref.startswith(("-", "^")):
        return None
    found = await git.run("rev-parse", "--verify", "--quiet", ref + "^{commit}")
    if found.code:
        return None
    template = "--format=%H%x00%T%x00%P%x00%an%x00%s%x00%b"
    output = await git.output("rev-list", "-1", "--encoding=UTF-8", template, found.output.decode().strip(), "--")
    return _commit([decode_narrow(field) for field in output.partition(b"\n")[2].split(b"\0", 5)])


async def commit_messages(git: Git, base: str, tip: str) -> list[str]:
    """The latest messages in `base..tip`, oldest first, less those of merges."""
    if base == tip:
        return []
    options = ["--no-merges", "--topo-order", f"--max-count={MAX_MESSAGES}", "--encoding=UTF-8", "--format=%B%x00"]
    listed = await git.run("rev-list", *options, tip, f"^{base}", "--", limit=MAX_MESSAGES_BYTES)
    records = listed.output[:MAX_MESSAGES_BYTES].split(b"\0\n")[:-1]
    return [decode_narrow(record.partition(b"\n")[2]).strip() for record in reversed(records)]


async def merge_base(git: Git, target: str, head: str) -> str | None:
    if target == head:
        return head
    found = await git.run("merge-base", target, head)
    if found.code not in (0, 1):
        raise TercetError(f"git cannot find the merge base: {found.reason}. Check the repository with `git fsck`.")
    return found.output.decode().strip() or None


async def is_shallow(git: Git) -> bool:
    return await git.output("rev-parse", "--is-shallow-repository") == b"true\n"


async def no_merge_base(git: Git, target: str | None, head: str) -> BadInput:
    if await is_shallow(git):
        return BadInput(f"This shallow clone lacks the commit where {head} left {target}. Run `git fetch --unshallow`.")
    return BadInput(f"{head} and {target} have unrelated histories. Choose a base that {head} grew from.")


def _commit(fields: list[str]) -> Commit:
    name, tree, parents, author, subject, body = fields
    return Commit(name, tree, tuple(parents.split()), author, subject, body.strip())
