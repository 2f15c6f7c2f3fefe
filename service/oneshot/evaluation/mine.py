"""Cases from a repository's own history: the commits that later fixes and reverts trace back to, and controls."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from checks.secrets import mask
from codemap.registry import is_built_in
from integrations.git import history
from integrations.git.checkout import open_checkout
from integrations.git.history import Layout
from integrations.git.process import Git
from review.diff import FileDiff
from review.errors import TercetError
from review.evaluation import Case
from review.paths import is_doc, is_test
from review.source import Source
from review.value import storable
from service.oneshot.evaluation.behaviour import rewritten_lines

FIX = r"\b(fix(e[sd])?|bug(fix)?|hotfix|regression|crash|revert)\b"
NOT_A_BUG = (
    r"\b(typos?|spell\w*|misspel\w*|grammar|wording|docs?|documentation|docstrings?|(go|java|js|rust)doc"
    r"|comments?|readme|changelog|format(ting|ter)?|style|whitespace|lint\w*|ruff|flake8|pyflakes|pylint|pep ?8|isort"
    r"|[et]slint|prettier|clippy|rubocop|golint|golangci|go ?fmt|go ?vet|staticcheck|pre-commit"
    r"|mypy|pyright|typings?|types?|annotations?|tests?|ci|flaky|deps)\b"
)
SHOWCASE = r"(?i)(^|/)_?(docs?|examples?|samples?)/"
MAX_COMMITS = 2_000
MAX_FIX_LINES = 40
MIN_CONTROL_LINES = 10
MAX_CHANGE_LINES = 600
MAX_LABEL_LINES = 10


class Commit(NamedTuple):
    id: str
    parent: str
    subject: str
    size: int

    @property
    def is_fix(self) -> bool:
        return bool(re.search(FIX, self.subject, re.I) and not re.search(NOT_A_BUG, self.subject, re.I))

    @property
    def is_focused(self) -> bool:
        """Whether the fix is small enough to blame. A large one is mostly other things."""
        return self.size <= MAX_FIX_LINES or self.subject.lower().startswith("revert")


class Origin(NamedTuple):
    """Where lines that a fix removes were written."""

    commit: str
    path: str
    lines: list[int]


async def mine(path: Path, max_bugs: int, progress: Callable[[int, int], None]) -> list[Case]:
    """Up to `max_bugs` bugs, newest first, and half as many controls."""
    layout = await history.locate(Git(path))
    commits = await _commits(layout.git)
    small = {commit.id: commit for commit in commits if commit.size <= MAX_CHANGE_LINES}
    fixes = [commit for commit in commits if commit.is_fix]
    bugs: dict[str, Case] = {}
    blamed: set[str] = set()
    reached = 0
    for done, fix in enumerate(fixes):
        if len(bugs) >= max_bugs:
            break
        progress(done, len(fixes))
        reached = commits.index(fix)
        origins = await _origins(layout, fix) if fix.id in small else []
        blamed |= {origin.commit for origin in origins}
        cause = next((origin for origin in origins if origin.commit in small and origin.commit not in bugs), None)
        if cause and fix.is_focused:
            bugs[cause.commit] = _bug(_control(layout, small[cause.commit]), cause, fix)
    # Only a commit that is older than some of the fixes traced has had the chance to be blamed.
    spared = [commit for commit in commits[reached // 2 :] if commit.id not in blamed and not commit.is_fix]
    return [*bugs.values(), *await _controls(layout, spared, max(len(bugs) // 2, 1))]


async def _controls(layout: Layout, commits: Sequence[Commit], limit: int) -> list[Case]:
    controls: list[Case] = []
    for commit in commits:
        if len(controls) == limit:
            break
        if MIN_CONTROL_LINES <= commit.size <= MAX_CHANGE_LINES and await _source_files(layout, commit):
            controls.append(_control(layout, commit))
    return controls


def _control(layout: Layout, commit: Commit) -> Case:
    name = f"{Path(layout.name).name}-{commit.id[:8]}"
    return Case(id=name, repo=layout.name, base=commit.parent, head=commit.id, kind="control")


def _bug(case: Case, cause: Origin, fix: Commit) -> Case:
    first, last = cause.lines[0], cause.lines[-1]
    return case.but(kind="bug", path=cause.path, line=first, end_line=last, what=mask(fix.subject), fix=fix.id)


async def _commits(git: Git) -> list[Commit]:
    options = "--no-merges", "--no-renames", "--no-show-signature", "--shortstat", "--format=%x00%H %P%n%s"
    log = await git.output("log", f"-{MAX_COMMITS}", *options)
    commits = []
    for entry in log.decode(errors="replace").split("\0")[1:]:
        ids, subject, stat = entry.split("\n", 2)
        if len(pair := ids.split()) == 2:
            size = sum(map(int, re.findall(r"(\d+) (?:ins|del)", stat)))
            commits.append(Commit(pair[0], pair[1], storable(subject), size))
    return commits


async def _source_files(layout: Layout, commit: Commit) -> dict[str, list[int]]:
    """The product's files whose behaviour the commit changes, by old path, each with the old lines that do it."""
    try:
        async with open_checkout(layout.git.folder, base=commit.parent, head=commit.id) as (_, source):
            files = [file for file in await source.diff() if _is_product(file.path)]
            changed = {file.old_path or file.path: await _rewritten(source, file) for file in files}
    except TercetError:
        return {}
    return {path: lines for path, lines in changed.items() if lines is not None}


def _is_product(path: str) -> bool:
    return is_built_in(path) and not (is_test(path) or is_doc(path) or re.search(SHOWCASE, path))


async def _rewritten(source: Source, file: FileDiff) -> list[int] | None:
    before, after = await source.read(file.old_path or file.path, before=True), await source.read(file.path)
    return rewritten_lines(file, before or "", after or "")


async def _origins(layout: Layout, fix: Commit) -> list[Origin]:
    """Where the lines that a fix rewrites came from, the origin of the most lines first."""
    found: dict[tuple[str, str], list[int]] = {}
    for path, lines in (await _source_files(layout, fix)).items():
        for commit, line, name in await _blame(layout.git, fix, path, lines):
            found.setdefault((commit, name), []).append(int(line))
    ranked = sorted(found.items(), key=lambda item: -len(item[1]))
    return [
        Origin(*place, [line for line in sorted(lines) if line < min(lines) + MAX_LABEL_LINES])
        for place, lines in ranked
    ]


async def _blame(git: Git, fix: Commit, path: str, lines: Sequence[int]) -> list[tuple[str, str, str]]:
    """For each of these lines before the fix: the commit that wrote it, and its number and file there."""
    ranges = [f"-L{line},{line}" for line in lines]
    if not ranges:
        return []
    options = "-w", "--line-porcelain", "--no-textconv", *ranges
    git = git.configured({"core.quotePath": "false"})
    blame = await git.run("blame", *options, fix.parent, "--", path)
    return re.findall(r"(?ms)^([0-9a-f]{40,64}) (\d+) \d+.*?^filename ([^\n]+)", blame.output.decode(errors="replace"))
