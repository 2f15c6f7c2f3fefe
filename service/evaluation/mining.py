"""Cases from a repository's own history: the commits that later fixes and reverts trace back to, and controls."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from checks.secrets import mask
from codemap.language import language_of
from integrations.git import history
from integrations.git.checkout import open_checkout
from integrations.git.process import Git
from review.diff import FileDiff
from review.errors import TercetError
from review.evaluation import Case
from review.globs import matches
from review.packing import DOCS, TESTS
from review.value import storable

FIX = r"\b(fix(e[sd])?|bug(fix)?|hotfix|regression|crash|revert)\b"
NOT_A_BUG = (
    r"\b(typos?|docs?|docstrings?|comments?|lint\w*|format\w*|style"
    r"|tests?|ci|flaky|spelling|mypy|typing|types?|deps|readme)\b"
)
MOST_COMMITS = 2_000
LARGEST_FIX, LARGEST_CHANGE = 40, 600
"""In changed lines. A large fix is mostly other things, and blaming it says little."""


class Commit(NamedTuple):
    id: str
    parent: str
    subject: str
    size: int


async def mine(path: Path, most_bugs: int, progress: Callable[[int, int], None]) -> list[Case]:
    """Up to `most_bugs` bugs, newest first, and half as many controls."""
    layout = await history.locate(Git(path))
    commits = await _commits(layout.git)
    by_id = {commit.id: commit for commit in commits}
    fixes = [
        each for each in commits if re.search(FIX, each.subject, re.I) and not re.search(NOT_A_BUG, each.subject, re.I)
    ]
    bugs: dict[str, Case] = {}
    blamed: set[str] = set()
    reached = 0
    for done, fix in enumerate(fixes):
        if len(bugs) >= most_bugs:
            break
        progress(done, len(fixes))
        reached = commits.index(fix)
        for origin, file, lines in await _origins(layout.git, path, fix):
            blamed.add(origin)
            small = fix.size <= LARGEST_FIX or fix.subject.lower().startswith("revert")
            if (
                small
                and (cause := by_id.get(origin))
                and cause.size <= LARGEST_CHANGE
                and origin not in bugs
                and not any(each.fix == fix.id for each in bugs.values())
            ):
                label = {
                    "path": file,
                    "line": lines[0],
                    "end_line": lines[-1],
                    "what": mask(fix.subject),
                    "fix": fix.id,
                }
                bugs[origin] = _case(layout.name, cause, "bug").but(**label)
    # Only a commit that is older than some of the fixes traced has had the chance to be blamed.
    aged = commits[reached // 2 :]
    controls: list[Case] = []
    for each in aged:
        if len(controls) >= max(len(bugs) // 2, 1):
            break
        if (
            each.id not in blamed
            and each not in fixes
            and 10 <= each.size <= LARGEST_CHANGE
            and await _source_files(path, each)
        ):
            controls.append(_case(layout.name, each, "control"))
    return [*bugs.values(), *controls]


def _case(repository: str, commit: Commit, kind: str) -> Case:
    case = Case(
        id=f"{Path(repository).name}-{commit.id[:8]}",
        repo=repository,
        base=commit.parent,
        head=commit.id,
        kind="control",
    )
    return case.but(kind=kind)


async def _commits(git: Git) -> list[Commit]:
    log = await git.output(
        "log",
        "--no-merges",
        f"-{MOST_COMMITS}",
        "--no-renames",
        "--no-show-signature",
        "--shortstat",
        "--format=%x00%H %P%n%s",
    )
    commits = []
    for entry in log.decode(errors="replace").split("\0")[1:]:
        ids, subject, stat = entry.split("\n", 2)
        if len(pair := ids.split()) == 2:
            commits.append(
                Commit(pair[0], pair[1], storable(subject), sum(map(int, re.findall(r"(\d+) (?:ins|del)", stat))))
            )
    return commits


async def _source_files(path: Path, commit: Commit) -> list[FileDiff]:
    try:
        async with open_checkout(path, base=commit.parent, head=commit.id) as (_, source):
            return [
                file for file in await source.diff() if language_of(file.path) and not matches(file.path, TESTS + DOCS)
            ]
    except TercetError:
        return []


async def _origins(git: Git, path: Path, fix: Commit) -> list[tuple[str, str, list[int]]]:
    """The commits that wrote the lines which a fix removes, most lines first, with the first run of them there."""
    found: dict[tuple[str, str], list[int]] = {}
    for file in await _source_files(path, fix) if fix.size <= LARGEST_CHANGE else ():
        removed = [
            line.old for line in file.lines() if line.mark == "-" and re.match(r"\s*(?!#|//|/?\*)\S.*\w", line.text)
        ]
        ranges = [f"-L{line},{line}" for line in removed]
        if not ranges:
            continue
        blame = await git.run(
            "-c",
            "core.quotePath=false",
            "blame",
            "-w",
            "--line-porcelain",
            "--no-textconv",
            *ranges,
            fix.parent,
            "--",
            file.old_path or file.path,
        )
        for commit, line, name in re.findall(
            r"(?ms)^([0-9a-f]{40,64}) (\d+) \d+.*?^filename ([^\n]+)", blame.output.decode(errors="replace")
        ):
            found.setdefault((commit, name), []).append(int(line))
    ranked = sorted(found.items(), key=lambda each: -len(each[1]))
    return [
        (commit, name, [line for line in sorted(lines) if line < min(lines) + 10]) for (commit, name), lines in ranked
    ]
