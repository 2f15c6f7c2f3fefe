"""Where a change brings in secrets: on its added lines, in binary files, and in its commits."""

import asyncio
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from checks.masking import DiffSecrets, find_secrets
from checks.secrets import KEY_FRAGMENT, PRIVATE_KEY, Secret, secrets_by_line
from integrations.offload import offload
from integrations.text import decode
from review.diff import FileDiff
from review.source import Source, Version

_CONTEXT_LINES = 3
_MAX_PREFIX_LENGTH = 60
_TEXT_IN_BINARY = rb"[\t -~]{16,}+|\n"


class Occurrence(NamedTuple):
    secret: Secret
    path: str
    line: int
    end_line: int
    prefix: str
    """The text before it on its line, as far as that holds no other secret."""
    commit: str = ""


@dataclass
class Occurrences:
    in_diff: list[Occurrence] = field(default_factory=list)
    in_binaries: list[Occurrence] = field(default_factory=list)
    in_commits: list[Occurrence] = field(default_factory=list)
    """The oldest first."""
    inherited: set[str] = field(default_factory=set)
    """The secrets that were there before the change, which it has at most moved."""
    unsearched: list[Version] = field(default_factory=list)


async def find_occurrences(source: Source) -> Occurrences:
    found, diff = Occurrences(), await source.diff()
    for file in diff:
        if file.hunks:
            await asyncio.to_thread(_add_diff, found, file, await find_secrets(source, file))
    if binaries := [file for file in diff if file.content == "binary"]:
        await asyncio.to_thread(_add_binaries, found, source, binaries)
    await _add_commits(found, source)
    return found


def _add_diff(found: Occurrences, file: FileDiff, secrets: DiffSecrets) -> None:
    if secrets.old:
        found.inherited |= {secret.whole for line in file.lines() if line.mark == "-" for secret in secrets.on(line)}
    if secrets.new:
        added = {line.new or 0: line.text for line in file.lines() if line.mark == "+" and line.new in secrets.new}
        found.in_diff += _occurrences(file.path, added, secrets.new)


def _add_binaries(found: Occurrences, source: Source, files: Sequence[FileDiff]) -> None:
    old, new = source.tree(before=True), source.tree()
    if not (old and new):
        return
    with old as before, new as after:
        for file in files:
            earlier = b"" if file.status == "added" else before.read(file.old_path or file.path) or b""
            added, removed = _offloaded_compare(Version("", file.path, after.read(file.path), (earlier,)))
            found.in_binaries += added
            found.inherited |= removed


async def _add_commits(found: Occurrences, source: Source) -> None:
    brought_by: dict[str, str] = {}
    async with aclosing(source.history()) as versions:
        async for version in versions:
            if version.content is None:
                found.unsearched.append(version)
                continue
            added, removed = await asyncio.to_thread(_offloaded_compare, version)
            found.in_commits += added
            for occurrence in added:
                brought_by.setdefault(occurrence.secret.whole, version.commit)
            # What a commit removes, and no earlier one of the change added, came from the base.
            found.inherited |= {whole for whole in removed if brought_by.get(whole) in (None, version.commit)}


def _offloaded_compare(version: Version) -> tuple[list[Occurrence], set[str]]:
    return offload(len(version.content or b"") + sum(map(len, version.earlier)), partial(_compare, version))


def _compare(version: Version) -> tuple[list[Occurrence], set[str]]:
    """The secrets on the lines that are new in this version, and those on the lines that are gone from it."""
    lines, earlier = _lines(version.content or b""), [_lines(content) for content in version.earlier]
    added = _on_other_lines(version, lines, {line for parent in earlier for line in parent})
    kept = set(lines)
    return added, {gone.secret.whole for parent in earlier for gone in _on_other_lines(version, parent, kept)}


def _lines(content: bytes) -> list[str]:
    if (text := decode(content)) is None:
        text = b" ".join(re.findall(_TEXT_IN_BINARY, content)).decode()
    return text.split("\n")


def _on_other_lines(version: Version, lines: list[str], known: set[str]) -> list[Occurrence]:
    """The secrets on those lines that are not `known`. Only they are scanned, so a commit costs what it changed."""
    others = {number: line for number, line in enumerate(lines, 1) if line not in known and len(line) > 3}
    if not others:
        return []
    excerpt = [""] * len(lines)
    for number in others:
        near = slice(max(0, number - 1 - _CONTEXT_LINES), number + _CONTEXT_LINES)
        excerpt[near] = lines[near]
    secrets = secrets_by_line("\n".join(excerpt), fragment=True)
    # Only the whole file shows all of a secret that has several lines.
    found = (secret for on_line in secrets.values() for secret in on_line)
    if excerpt != lines and any(secret.continues or secret.kind in (KEY_FRAGMENT, PRIVATE_KEY) for secret in found):
        secrets = secrets_by_line("\n".join(lines))
    return [occurrence._replace(commit=version.commit) for occurrence in _occurrences(version.path, others, secrets)]


def _occurrences(path: str, lines: Mapping[int, str], secrets: Mapping[int, list[Secret]]) -> list[Occurrence]:
    """One occurrence for each secret on these lines, however many of them it takes."""
    occurrences: list[Occurrence] = []
    for number in sorted(lines.keys() & secrets.keys()):
        for secret, prefix in _with_prefixes(lines[number], secrets[number]):
            if not (secret.continues and occurrences and occurrences[-1].secret.whole is secret.whole):
                occurrences.append(Occurrence(secret, path, number, number, prefix))
            elif occurrences[-1].end_line == number - 1:
                occurrences[-1] = occurrences[-1]._replace(end_line=number)
    return [occurrence for occurrence in occurrences if occurrence.secret.kind != KEY_FRAGMENT]


def _with_prefixes(line: str, secrets: Iterable[Secret]) -> Iterator[tuple[Secret, str]]:
    done = 0
    for secret in secrets:
        yield secret, line[max(done, secret.start - _MAX_PREFIX_LENGTH) : secret.start].lstrip()
        done = secret.end
