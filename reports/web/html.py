"""HTML: the console's pages, and a review as one file."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from reports import approval, audit, dependencies, escape, finding_text, proofs, selection, wording
from reports.commands import stats
from reports.commands.events import Event, summary
from reports.contents import Contents
from reports.web.highlight import highlighted, highlighted_hunk
from reports.web.waiting import Wait, for_poll
from review.english import count, join_names
from review.excerpt import Excerpts, is_flagged
from review.record import Review, Step, now

TEMPLATES = Path(__file__).parent.parent / "templates"
_INLINE_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


class Round(NamedTuple):
    number: int
    steps: list[Step]
    seconds: float
    cost_usd: float


@dataclass(frozen=True)
class WebContents(Contents):
    """A review's contents, with what only a web page shows beside them."""

    excerpts: Excerpts = field(default_factory=Excerpts)
    reactions: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    """How many thumbs are up and down, by the finding's id."""
    wait: Wait | None = None

    @property
    def headline(self) -> str:
        return (self.wait and self.wait.headline) or wording.headline(self.review)


def report(
    review: Review,
    *,
    resumable: bool = False,
    events: Sequence[Event] = (),
    excerpts: Excerpts | None = None,
    notice: str | None = None,
) -> str:
    """The review as one HTML file that loads nothing and runs nothing."""
    style = stylesheet()
    allowed = b64encode(sha256(style.encode()).digest()).decode()
    commands = wording.resume_commands(review) if resumable else []
    contents = WebContents(review, excerpts=excerpts or Excerpts())
    return page(
        "report",
        contents=contents,
        events=events,
        notice=notice,
        commands=commands,
        style=Markup(style),
        style_hash=allowed,
    )


def page(template: str, /, **values: object) -> str:
    return _environment().get_template(f"{template}.html").render(values)


@cache
def stylesheet() -> str:
    return (TEMPLATES / "style.css").read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        approval=approval,
        audit=audit,
        dependencies=dependencies,
        finding_text=finding_text,
        proofs=proofs,
        selection=selection,
        stats=stats,
        wording=wording,
        count=count,
        for_poll=for_poll,
        highlighted=highlighted,
        highlighted_hunk=highlighted_hunk,
        is_flagged=is_flagged,
        join_names=join_names,
        rounds=_rounds,
        tone=_tone,
    )
    environment.tests.update(web_address=_is_web_address)
    environment.filters.update(
        ago=_ago,
        utc=lambda at: f"{at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        dollars=wording.dollars,
        duration=stats.duration,
        summary=summary,
        subject=approval.subject,
        split_code=_INLINE_CODE.split,
    )
    return environment


def _shown(value: object) -> object:
    return escape.visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _is_web_address(url: str | None) -> bool:
    return bool(url and re.match(r"https?://", url, re.IGNORECASE))


def _tone(review: Review) -> str:
    tones = {"APPROVE": "good", "REQUEST_CHANGES": "bad", "NEEDS_HUMAN": "ask", "failed": "bad"}
    return tones.get(review.current_verdict or review.status, "quiet")


def _ago(at: datetime) -> str:
    seconds = (now() - at).total_seconds()
    units = (("day", 86_400), ("hour", 3_600), ("minute", 60))
    return next((f"{count(int(seconds // size), unit)} ago" for unit, size in units if seconds >= size), "just now")


def _rounds(review: Review) -> list[Round]:
    rounds = []
    for number in sorted({step.round for step in review.trace}):
        steps = [step for step in review.trace if step.round == number]
        cost = sum(call.usage.cost_usd for call in review.calls if call.round == number)
        # The specialists read side by side.
        reading = max((step.seconds for step in steps if step.node in review.scores), default=0)
        rest = sum(step.seconds for step in steps if step.node not in review.scores)
        rounds.append(Round(number + 1, steps, reading + rest, cost))
    return rounds
