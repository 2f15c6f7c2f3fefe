"""One change in a repository on disk: a branch, a range, staged work or uncommitted work."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from integrations.git import history
from integrations.git.history import LOCAL, Branch, Commit, Layout
from integrations.git.merging import merge_heads, without_own_work, write_merge
from integrations.git.objects import open_objects
from integrations.git.process import Git
from integrations.git.snapshot import snapshot
from integrations.git.source import GitSource
from review.change import Change
from review.errors import BadArgument, BadInput
from review.source import Source
from review.value import storable


@asynccontextmanager
async def open_checkout(
    path: Path, *, base: str | None = None, head: str | None = None, staged: bool = False, index: str | None = None
) -> AsyncIterator[tuple[Change, Source]]:
    """Yields the change and its code. Without `head`, it includes the index (`staged`) or all work that is not ignored.

    During a merge, what is reviewed is what will be new once it is committed.

    `index` names another index than the usual one, as git does to a hook for `git commit -a`.
    """
    if staged and head is not None:
        raise BadInput("--staged reviews the index and --head reviews a commit. Give only one of them.")
    layout = await history.locate(Git(path))
    if head is None and not layout.index:
        raise BadInput(f"{layout.name} has no work tree. Name the branch or commit to review with --head.")
    branches = await history.list_branches(layout.git)
    branch = history.checked_out(branches) if head in (None, "HEAD") else branches.get(f"{LOCAL}{head}")
    tip = await _tip(layout, branch, head)

    async with open_objects(layout.objects, layout.algorithm) as objects:
        change = Change(repository=layout.name, head="", title="Staged work" if staged else "Uncommitted work")
        start = trusted = objects.write("tree", b"")
        if tip:
            target, trusted = await _target(layout, branches, base, staged_on=tip if staged else None)
            start = await _start(layout.git, target, trusted, branch.name if branch else head or "HEAD", tip)
            change = change.but(head=tip.id, base=start, target=storable(target), branch=branch and branch.name)
            if start != tip.id:
                change = change.but(title=tip.subject, description=tip.description(start), author=tip.author)
            elif head is not None:
                change = change.but(title=tip.subject)
        elif base is not None:
            raise BadArgument(
                f"This branch has no commits yet to compare with {base!r}.", cli="Omit --base.", mcp="Omit `base`."
            )
        commits, before = (start, tip.id if tip else start), start
        if head is None and layout.index:
            staging = layout.git.folder / index if index else layout.index
            tree = await snapshot(layout.git, staging, objects.scratch, staged=staged)
            if not tip or tree != tip.tree:
                change = change.but(head=tree)
            if tip and (others := merge_heads(layout.index.parent)):
                parents = [tip.id, *others]
                if trusted == tip.id:
                    before = await without_own_work(objects, tree, parents)
                else:
                    merge = write_merge(objects, tree, parents)
                    before = await history.merge_base(objects.git, trusted, merge) or start
        partial = any(layout.objects.glob("pack/*.promisor"))
        yield (
            change,
            GitSource(objects, base=before, head=change.head, trusted=trusted, commits=commits, partial=partial),
        )


async def _tip(layout: Layout, branch: Branch | None, head: str | None) -> Commit | None:
    """The commit at the head of the change, or None before the first commit."""
    if branch:
        return branch.tip
    return await history.find_commit(layout.git, "HEAD") if head is None else await _commit(layout, head)


async def _target(
    layout: Layout, branches: Mapping[str, Branch], base: str | None, staged_on: Commit | None
) -> tuple[str, str]:
    """The name of what the change is compared with, and its commit."""
    current = history.checked_out(branches)
    if base is not None:
        known = branches.get(LOCAL + base)
        return base, (known.tip if known else await _commit(layout, base)).id
    if staged_on:
        return current.name if current else "HEAD", staged_on.id
    if default := history.default_branch(branches):
        return default.name, default.tip.id
    # A shallow clone's only branch is more likely the change itself, which would then look empty.
    if current and (not layout.index or len(branches) == 1) and not await history.is_shallow(layout.git):
        return current.name, current.tip.id
    raise BadArgument(
        "There is no default branch here, such as main.",
        cli="Fetch it, or name another with --base.",
        mcp="Fetch it, or name another with `base`.",
    )


async def _start(git: Git, target: str, target_tip: str, name: str, tip: Commit) -> str:
    if start := await history.merge_base(git, target_tip, tip.id):
        return start
    raise await history.no_merge_base(git, target, name)


async def _commit(layout: Layout, ref: str) -> Commit:
    if commit := await history.find_commit(layout.git, ref):
        return commit
    advice = "git fetch --unshallow" if await history.is_shallow(layout.git) else "git fetch"
    raise BadInput(f"{ref!r} is not a branch, tag or commit in {layout.name}. Check the spelling, or run `{advice}`.")
