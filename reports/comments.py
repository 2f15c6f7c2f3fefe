"""What Tercet posts on a pull request."""

from collections.abc import Mapping

from reports import escape, markers, wording
from reports.layout import Page, Writer, blocks
from review.finding import Finding
from review.record import Review
from review.wording import count

LIMIT = 65_536
"""GitHub refuses a longer body. It is held in bytes here, which is safe however characters are counted."""
_LIST_LENGTHS = (50, 25, 12, 6, 3, 1, 0)


def summary(review: Review, threads: Mapping[str, str]) -> str:
    """The one comment that is edited in place. `threads` has the address of each inline finding, by its id."""
    for most in _LIST_LENGTHS:
        write = Writer(most)
        page = Page(review, write, threads).render()
        whole = f"Shortened. `tercet show {review.id} --format markdown` prints it all." if write.shortened else ""
        body = blocks(markers.SUMMARY, page, whole)
        if _fits(body):
            break
    return body


def inline(finding: Finding) -> str:
    write = Writer(most=1)
    text = blocks(markers.for_finding(finding.id), write.title(finding), write.explanation(finding))
    footer = f"<sub>Tercet · {write.line(wording.source(finding))}</sub>"
    if finding.fix is None or finding.side == "old":
        return blocks(text, footer)
    fix = "".join(f"{line}\n" for line in wording.lines(finding.fix))
    body = blocks(text, escape.fence(fix, "suggestion"), footer)
    # One click commits the block as it stands, so it must be the whole fix, with nothing spelt out.
    if _fits(body) and escape.visible(fix) == fix:
        return body
    return blocks(text, "Suggested fix:", write.code(wording.fix_diff(finding), "diff"), footer)


def review_body(review: Review, new: int) -> str:
    """The line above `new` inline comments."""
    found = count(new, "new finding") if new else "No new findings"
    head = escape.code(review.change.head[:7])
    line = " ".join([f"Tercet: {wording.headline(review)}. {found} on {head}.", *wording.caveats(review)])
    # On the marker's own line, the text would belong to an HTML block and not be read as Markdown.
    return f"{markers.for_review(review.id)}\n{line}"


def _fits(body: str) -> bool:
    return len(body.encode()) < LIMIT
