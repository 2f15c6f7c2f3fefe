"""A team's rules and guide files, from the base branch."""

import asyncio
import re
from collections.abc import Sequence

from integrations.rules.cursor import parse_cursor_rule
from integrations.rules.nodes import Unreadable, compose
from integrations.rules.reader import Reader
from integrations.text import decode
from review.errors import BadInput
from review.prompt.guidance import MAX_GUIDANCE_CHARS, Guide, shorten
from review.rules import Rules, RulesFile
from review.source import Source

MAX_RULES_BYTES = 256 * 1024
MAX_FAULTS = 10
RULES_NAMES = tuple(
    f".{stem}.{ending}" for stem in ("tercet", "Tercet", "TERCET") for ending in ("yml", "yaml", "YML", "YAML")
)
GUIDE_NAMES = ("REVIEW.md", "AGENTS.md", "CLAUDE.md")
ROOT_GUIDE_NAMES = (".github/copilot-instructions.md", ".cursorrules")
CURSOR_RULES = ".cursor/rules"
MAX_CURSOR_RULES = 200
"""In one folder."""


async def load_rules(source: Source, paths: Sequence[str]) -> Rules:
    """The rules for a change to `paths`. A broken file never raises: see `Rules.fault`."""
    found, faults = await _read(source, RULES_NAMES)
    names = list(found)
    rules = await asyncio.to_thread(parse_rules, found[names[0]], names[0]) if names else Rules()
    faults += [f"{name} is ignored, since {names[0]} exists too. Join the two." for name in names[1:]]
    guides: list[Guide | None] = []
    unread: list[str] = []
    for folder in _guide_folders(paths):
        files, errors = await _read(source, await _guide_paths(source, folder))
        guides += [_guide(folder, path.removeprefix(folder), data) for path, data in files.items()]
        unread += errors
    return rules.but(
        guides=tuple(filter(None, guides)),
        fault="\n".join(filter(None, [*faults, rules.fault, *unread])) or None,
    )


def parse_rules(data: bytes, name: str) -> Rules:
    """Parses a rules file. Keeps every key that is valid, and lists what is wrong with the others in `fault`."""
    if len(data) > MAX_RULES_BYTES:
        return Rules(fault=f"{name} is over the limit of {MAX_RULES_BYTES // 1024} KB. Make it smaller.")
    if (text := decode(data)) is None:
        return Rules(fault=f"{name} is not text. Save it as UTF-8.")
    reader, written = Reader(), None
    try:
        if root := compose(text):
            written = reader.section(root, RulesFile, "the file")
    except Unreadable as error:
        reader.faults.append((error.line, str(error)))
    if isinstance(written, RulesFile) and written.only_approvers_decide and not written.approvers:
        reader.faults.append((None, '"only_approvers_decide" needs "approvers". Name them, or delete it.'))
    faults = [f"{name}{f' line {line}' if line else ''}: {problem}" for line, problem in dict.fromkeys(reader.faults)]
    if len(faults) > MAX_FAULTS:
        faults[MAX_FAULTS:] = [f"{name}: and {len(faults) - MAX_FAULTS:,} more."]
    return Rules(**dict(written or {}), fault="\n".join(faults) or None)


async def _read(source: Source, paths: Sequence[str]) -> tuple[dict[str, bytes], list[str]]:
    """The files that exist, and why any of them could not be read."""
    found, faults = {}, []
    for path in paths:
        try:
            if (data := await source.read_trusted(path)) is not None:
                found[path] = data
        except BadInput as error:
            faults.append(str(error))
    return found, faults


def _guide_folders(paths: Sequence[str]) -> list[str]:
    """The folders above these paths, each with its closing slash: the deepest first, and the root last."""
    folders = {path[: slash.end()] for path in paths for slash in re.finditer("/", path)}
    return sorted(folders | {""}, key=lambda folder: (-folder.count("/"), folder))


async def _guide_paths(source: Source, folder: str) -> list[str]:
    """Where a folder's guides may be. Those written for reviews come first, since the last are left out to fit."""
    names = GUIDE_NAMES if folder else (*GUIDE_NAMES, *ROOT_GUIDE_NAMES)
    listed = await source.list_trusted(folder + CURSOR_RULES)
    cursor_rules = [path for path in listed if path.lower().endswith((".mdc", ".md"))][:MAX_CURSOR_RULES]
    # Some teams have one file in the place of Cursor's folder.
    return [*(folder + name for name in names), *(cursor_rules or [folder + CURSOR_RULES])]


def _guide(folder: str, name: str, data: bytes) -> Guide | None:
    text = (decode(data) or "").replace("\r\n", "\n").strip()
    globs: tuple[str, ...] = ()
    if name.startswith(CURSOR_RULES):
        text, globs = parse_cursor_rule(text) or ("", ())
    # Many a CLAUDE.md only points at its neighbour, which is read anyway.
    if not text or re.fullmatch(r"@(\./)?(AGENTS|CLAUDE|REVIEW)\.md", text):
        return None
    return Guide(folder=folder, name=name, text=shorten(text, MAX_GUIDANCE_CHARS), globs=globs)
