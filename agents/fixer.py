"""The cheaper model writes a fix for a confirmed finding. Only one that parses when applied is offered."""

import asyncio
import re

from pydantic import BaseModel

from agents.calls.caller import Purpose
from agents.calls.inquiry import Inquiry, NoAnswer
from agents.context import AgentContext, changed_file
from agents.prompts import prompt
from checks.secrets import MASK_MARK
from checks.syntax import can_parse, parse_error
from integrations.encodings import UTF_8, WIDE
from integrations.models.conversation import Request
from review.diff import FileDiff
from review.finding import Finding
from review.prompt.encoded import LEFT_OUT
from review.prompt.render import show_hunk_near, show_lines, show_path, show_prose
from review.value import Text

IMPORT = r"(import|from|use|using|#include|require|package)\b|(const|var|let) .*require\(|\t(\w+ )?\"[\w./-]+\"$"
MAX_IMPORTS = 60
CONTEXT_LINES = 30
MAX_FIX_LENGTH = 4_000


class Fix(BaseModel):
    replacement: Text | None


def fixable(finding: Finding) -> bool:
    """Whether to ask for a fix. Masked lines get none, since the fix would write the mask into the file."""
    anchored = finding.side == "new" and finding.place != "outside" and MASK_MARK not in finding.quote
    wanted = finding.ruled("confirmed") and not finding.certain and not finding.fix_tried
    return anchored and wanted and can_parse(finding.path)


async def fix(context: AgentContext, finding: Finding, round_: int) -> Finding:
    tried = finding.but(fix_tried=True)
    text = await context.source.read(finding.path)
    # A grammar that lags behind its language refuses the file as it is, and so could vouch for no fix.
    if text is None or await asyncio.to_thread(parse_error, finding.path, text) is not None:
        return tried
    lines, file = text.split("\n"), await changed_file(context.source, finding.path)
    if not file or not await _can_rewrite(context, file, finding, text):
        return tried

    async def fault(answer: Fix) -> str | None:
        if answer.replacement is None:
            return None
        new = _lines(answer.replacement)
        if new == lines[finding.line - 1 : finding.end_line]:
            return "the replacement changes nothing."
        if MASK_MARK in answer.replacement or len(answer.replacement) > MAX_FIX_LENGTH:
            return "the replacement is too long, or holds a secret."
        if LEFT_OUT in answer.replacement:
            return "the replacement holds a note on what was left out, in place of the data."
        if file.encoding != UTF_8 and not answer.replacement.isascii():
            return f"the file's encoding is {file.encoding}, so the replacement must be ASCII."
        applied = "\n".join([*lines[: finding.line - 1], *new, *lines[finding.end_line :]])
        error = await asyncio.to_thread(parse_error, finding.path, applied)
        return error and f"with the replacement applied, the file does not parse: {error}"

    request = Request(
        model=context.fix_model.name, system=prompt("fixer"), form=Fix, task=_task(finding, text, file), effort="low"
    )
    try:
        answered = await Inquiry(request, Fix, None, fault).ask(
            context.caller, Purpose("fixer", round_, context.fix_model)
        )
    except NoAnswer:
        return tried
    replacement = answered.answer.replacement
    return (
        tried if replacement is None or await fault(answered.answer) else tried.but(fix="\n".join(_lines(replacement)))
    )


async def _can_rewrite(context: AgentContext, file: FileDiff, finding: Finding, text: str) -> bool:
    """Whether a suggestion would leave the file whole. A forge writes it as UTF-8, over lines that the model saw."""
    if file.encoding != UTF_8 and (file.encoding in (None, *WIDE) or not text.isascii()):
        return False
    whole = (text, await context.inputs.unmasked.read(file.path) or "")
    shown, real = ("\n".join(version.split("\n")[finding.line - 1 : finding.end_line]) for version in whole)
    return shown == real and "\ufffd" not in real


def _lines(replacement: str) -> list[str]:
    return replacement.replace("\r\n", "\n").removesuffix("\n").split("\n") if replacement else []


def _task(finding: Finding, text: str, file: FileDiff) -> str:
    first = finding.line - CONTEXT_LINES
    code = show_lines(text, first, finding.end_line + CONTEXT_LINES)
    above = enumerate(text.split("\n")[: max(first - 1, 0)], 1)
    head = "".join([f"{number} {line[:200]}\n" for number, line in above if re.match(IMPORT, line)][:MAX_IMPORTS])
    described = show_prose(f"{finding.title}\n{finding.message}", 3_000)
    hunk = show_hunk_near(file, finding.line, "new", reach=12) if file.hunks else ""
    sections = [
        f"You are the fixer. The finding:\n{described}",
        f"{show_path(finding.path)}:\n{head}{code}",
        f"What the change did there (`-` marks removed lines):\n{hunk}" if "\n-" in hunk else "",
        f"Replace:\n{show_lines(text, finding.line, finding.end_line)}",
    ]
    return "\n\n".join(filter(None, sections))
