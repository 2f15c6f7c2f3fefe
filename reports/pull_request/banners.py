"""The lines on top of a summary that say what has happened since it was written."""

import re
from typing import Literal, NamedTuple, cast

from reports import escape
from reports.formats.markdown_writer import blocks
from reports.pull_request import markers
from review.authority import Override
from review.english import count
from review.record import Review

Kind = Literal["reviewing", "override", "ended"]

MAX_BYTES = 4_000
"""Of all banners together. A summary leaves this much room."""

_BANNER = re.compile(r"\s*<!-- tercet:(reviewing|override|ended) (\w+) -->\s+> ([^\r\n]*)")


class Banner(NamedTuple):
    kind: Kind
    head: str
    text: str


def reviewing(head: str) -> Banner:
    return Banner("reviewing", head, f"**Reviewing {_short(head)}.** What follows is about an earlier commit.")


def overridden(override: Override) -> Banner:
    by = f"**Override: {escape.code(override.author[:100])} passed {_short(override.head)}, whatever its review says.**"
    return Banner("override", override.head, f"{by} Reason: {escape.line(override.reason)}")


def override_ended(override: Override) -> Banner:
    return Banner("override", override.head, f"**The override of {_short(override.head)} has ended.**")


def ended(review: Review, *, merged: bool) -> Banner | None:
    """The banner for a merged or closed change. None if the summary asks nothing more of its readers."""
    serious = sum(finding.severity != "suggestion" for finding in review.open_findings)
    asked = review.verdict == "NEEDS_HUMAN"
    if not (asked or (merged and serious)):
        return None
    left = f" with {count(serious, 'finding')} still open" if merged and serious else ""
    question = " Tercet no longer waits for an answer." if asked else ""
    return Banner("ended", review.change.head, f"**{'Merged' if merged else 'Closed'}{left}.**{question}")


def find(summary: str, kind: Kind) -> Banner | None:
    return next((banner for banner in _split(summary)[0] if banner.kind == kind), None)


def add(summary: str, new: Banner) -> str:
    """The summary with this banner on top, in place of any other of its kind."""
    shown, rest = _split(summary)
    return _join([new, *(banner for banner in shown if banner.kind != new.kind)], rest)


def remove(summary: str, kind: Kind) -> str:
    shown, rest = _split(summary)
    return _join([banner for banner in shown if banner.kind != kind], rest)


def _split(summary: str) -> tuple[list[Banner], str]:
    shown, rest = [], summary.removeprefix(markers.SUMMARY)
    while found := _BANNER.match(rest):
        shown.append(Banner(cast("Kind", found[1]), found[2], found[3]))
        rest = rest[found.end() :]
    return shown, rest.lstrip()


def _join(shown: list[Banner], rest: str) -> str:
    return blocks(markers.SUMMARY, *(f"<!-- tercet:{kind} {head} -->\n> {text}" for kind, head, text in shown), rest)


def _short(head: str) -> str:
    return escape.code(head[:7])
