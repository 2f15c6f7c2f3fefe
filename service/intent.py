"""Gathers what stands around a change: its commit messages, its linked issues and its failing checks."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, islice

import structlog

from checks.secrets import mask
from integrations.answers import Unreadable
from integrations.forge import STATUS_CONTEXT, Forbidden, Host
from review.change import Change
from review.english import join_names
from review.errors import TercetError
from review.intent import Intent, Issue
from review.record import Review
from review.source import Source
from review.statement import references
from review.value import clipped

MAX_MESSAGE_LENGTH, MAX_MESSAGES_LENGTH = 1_000, 4_000
MAX_ISSUES, MAX_ISSUES_TRIED = 3, 6
MAX_TITLE_LENGTH, MAX_BODY_LENGTH = 200, 6_000
MAX_CHECKS, MAX_NAME_LENGTH = 10, 80

_CREDIT = re.compile(r"^[\w-]+-by: .*$", re.MULTILINE | re.IGNORECASE)


async def with_intent(review: Review, source: Source, host: Host | None) -> Review:
    """Fills the intent of a review that is about to begin, and sets its notices. An outage raises."""
    messages = await source.messages()
    commits = await asyncio.to_thread(_telling, messages, review.change)
    linked = await asyncio.to_thread(references, review.change, messages)
    issues, notices = await _issues(host, linked) if host else ([], [])
    return await with_failing_checks(review.but(intent=Intent(commits=commits, issues=issues), notices=notices), host)


async def with_failing_checks(review: Review, host: Host | None) -> Review:
    """Names the checks that fail at this moment. No verdict rests on them, so no trouble with them stops a review."""
    if host is None or review.status in ("failed", "skipped"):
        return review
    try:
        failing = await host.failing_checks(review.change)
    except TercetError as error:
        structlog.get_logger().warning("could not read the other checks", cause=str(error))
        return review
    others = sorted(name for name in failing if name.strip() and name.lower() != STATUS_CONTEXT)
    names = [_capped(" ".join(name.split()), MAX_NAME_LENGTH) for name in others[:MAX_CHECKS]]
    return review.but(intent=review.intent.but(failing_checks=names))


def _telling(messages: Sequence[str], change: Change) -> list[str]:
    """The latest messages that fit, less what the title and description say already."""
    said = {*_paragraphs(change.title), *_paragraphs(change.description)}
    kept = []
    for message in messages:
        new = [text for words, text in _paragraphs(mask(message)).items() if words not in said]
        if text := _capped("\n\n".join(new), MAX_MESSAGE_LENGTH):
            kept.append(text)
    latest_first = list(dict.fromkeys(kept))[::-1]
    fitting = sum(total <= MAX_MESSAGES_LENGTH for total in accumulate(map(len, latest_first)))
    return latest_first[:fitting][::-1]


def _paragraphs(text: str) -> dict[tuple[str, ...], str]:
    """Each paragraph by its words, without lines such as `Signed-off-by`."""
    parts = re.split(r"\n\s*\n", _CREDIT.sub("", text.replace("\r\n", "\n")))
    return {tuple(part.split()): part.strip() for part in parts if part.strip()}


async def _issues(host: Host, linked: Mapping[int, bool]) -> tuple[list[Issue], list[str]]:
    """The first few issues that can be read, and notices about those that matter and were not."""
    issues: list[Issue] = []
    refused: dict[str, str] = {}
    untried = dict(linked)
    for number, closes in islice(linked.items(), MAX_ISSUES_TRIED):
        if len(issues) == MAX_ISSUES:
            break
        del untried[number]
        try:
            issue = await host.issue(number)
        except (Forbidden, Unreadable) as refusal:
            refused[f"#{number}"] = str(refusal)
            continue
        if issue:
            issues.append(await asyncio.to_thread(_shown, issue.but(closes=closes)))
    notices = [f"{_unchecked([*refused])} {next(iter(refused.values()))}"] if refused else []
    if left_out := [f"#{number}" for number, closes in untried.items() if closes]:
        notices.append(f"{_unchecked(left_out)} At most {MAX_ISSUES} linked issues are read.")
    if cut := [f"#{issue.number}" for issue in issues if issue.closes and len(issue.body) == MAX_BODY_LENGTH]:
        notices.append(f"Only the first {MAX_BODY_LENGTH:,} characters of {join_names(cut)} were read.")
    return issues, notices


def _unchecked(names: Sequence[str]) -> str:
    return f"The change was not checked against {join_names(names)}."


def _shown(issue: Issue) -> Issue:
    body = issue.body.replace("\r\n", "\n")
    return issue.but(title=_capped(issue.title, MAX_TITLE_LENGTH), body=_capped(body, MAX_BODY_LENGTH))


def _capped(text: str, length: int) -> str:
    """Masks before it cuts, since half a secret matches no format."""
    return clipped(mask(text).strip(), length)
