"""The words about one finding that every format shares. Nothing here is escaped yet."""

from typing import NamedTuple

from reports import escape
from review.finding import Finding
from review.fix import as_diff
from review.record import Review

PREEXISTING = "Not caused by this change, and not counted"


class Patch(NamedTuple):
    caption: str
    diff: str = ""


PATCH_ELSEWHERE = Patch("Its fix cannot be shown here whole and exact. The review's JSON has it, as `patch`.")


def age(review: Review, finding: Finding) -> str:
    return "" if review.since is None else "still open" if finding.carried else "new"


def severity(finding: Finding) -> str:
    doubted = finding.ruled("uncertain") or finding.awaits_ruling
    return f"Unconfirmed {finding.weight}" if doubted and not finding.certain else finding.weight.capitalize()


def source(finding: Finding) -> str:
    """Who reported a finding."""
    specialists = ", ".join((finding.specialist, *finding.also))
    imported = finding.imported and f"imported from {', '.join(finding.imported)}"
    check = None if finding.check in finding.imported else finding.check
    return " · ".join(filter(None, [specialists, check, imported or ""]))


def body(finding: Finding) -> str:
    """All that is said of a finding below its title, as plain text."""
    parts = [
        finding.message,
        *remarks(finding),
        f"About code that was removed from line {finding.line}." if finding.side == "old" else "",
        f"{severity(finding)} · {source(finding)}",
    ]
    return "\n\n".join(filter(None, parts))


def remarks(finding: Finding) -> list[str]:
    """The sentences that follow a finding's message."""
    others, doubt = "; ".join(finding.other_failures), open_question(finding)
    sentences = [
        others and f"Also: {others}.",
        doubt and f"Open question: {doubt}",
        lowered(finding),
        finding.shares_fix and f"The fix for finding `{finding.shares_fix}` fixes this too.",
    ]
    return [sentence for sentence in sentences if sentence]


def lowered(finding: Finding) -> str:
    if not (finding.ruling and finding.ruling.lowered_from):
        return ""
    reason = "" if open_question(finding) else finding.ruling.reason
    return f"Lowered from {finding.ruling.lowered_from}{f': {reason}' if reason else '.'}"


def open_question(finding: Finding) -> str:
    return finding.ruling.reason if finding.ruling and finding.ruled("uncertain") else ""


def fix_diff(finding: Finding) -> str:
    """The finding's fix as a diff. Empty when there is no fix to show. Removed lines cannot be replaced."""
    if finding.fix is None or finding.side == "old":
        return ""
    return "\n".join(
        [*(f"-{line}" for line in split_lines(finding.quote)), *(f"+{line}" for line in split_lines(finding.fix))]
    )


def patch(finding: Finding) -> Patch:
    """The fix of a finding with `edits`. It is shown whole or not at all, since a part of it might still apply."""
    diff = as_diff(finding.edits)
    # No page or terminal keeps a carriage return in what is copied from it.
    shown = diff.replace("\r\n", "\n")
    if not escape.is_exact(shown):
        return PATCH_ELSEWHERE
    if shown != diff:
        return Patch(
            "Suggested fix, without the file's CRLF line ends. To apply it, take `patch` from the JSON:", shown
        )
    return Patch("Suggested fix, for `git apply`:", diff)


def split_lines(code: str) -> list[str]:
    """Splits lines as git does: `str.splitlines` also breaks at form feeds, which would shift the line numbers."""
    return code.replace("\r\n", "\n").removesuffix("\n").split("\n") if code else []
