"""What Tercet posts on a pull request."""

from collections.abc import Callable, Mapping

from reports import escape, finding_text, wording
from reports.formats.markdown_sections import Page
from reports.formats.markdown_writer import Writer, blocks
from reports.pull_request import banners, markers
from review.english import count
from review.excerpt import Excerpts
from review.finding import Finding
from review.record import Review
from review.rules import Rules

LIMIT = 65_536
"""GitHub refuses a longer body. It is held in bytes here, which is safe however characters are counted."""
_LIST_LENGTHS = (50, 25, 12, 6, 3, 1, 0)


def summary(
    review: Review,
    threads: Mapping[str, str],
    rules: Rules | None = None,
    *,
    console: str | None = None,
    excerpts: Excerpts | None = None,
) -> str:
    """The one comment that is edited in place.

    `threads` has the address of each inline finding, by its id, and `console` that of the review's own page.
    """
    shown = review.but(override=None)  # That goes into a banner, which a poll can change without the review.

    def body(write: Writer) -> str:
        page = Page(shown, write, threads, team=rules or Rules(), console=console, excerpts=excerpts).render()
        whole = f"Shortened. `tercet show {review.id} --format markdown` prints it all." if write.shortened else ""
        return blocks(markers.SUMMARY, page, whole)

    text = fitted(body)
    return banners.add(text, banners.overridden(review.override)) if review.override else text


def fitted(body: Callable[[Writer], str]) -> str:
    """Writes a body with the longest lists that fit in a comment."""
    for length in _LIST_LENGTHS:
        if _fits(text := body(Writer(length)), banners.MAX_BYTES):
            break
    return text


def inline(finding: Finding, *, one_click: bool = True) -> str:
    hint = "Not a problem? Say why, or reply `/tercet dismiss reason`."
    return thread_opening(finding, hint, one_click=one_click)


def thread_opening(finding: Finding, *hints: str, one_click: bool) -> str:
    """A finding as an inline comment. Its fix is a suggestion where the forge has `one_click`, and else a diff."""
    write = Writer(_LIST_LENGTHS[0])
    text = blocks(markers.for_thread(finding), write.title(finding), write.explanation(finding), write.proof(finding))
    facts = "Tercet", write.line(finding_text.source(finding)), escape.code(finding.id), *hints
    footer = f"<sub>{' · '.join(facts)}</sub>"
    if one_click and finding.fix is not None and finding.side == "new" and not finding.edits:
        fix = "".join(f"{line}\n" for line in finding_text.split_lines(finding.fix))
        body = blocks(text, escape.fence(fix, "suggestion"), footer)
        # One click commits the block as it stands, so it must be the whole fix, with nothing spelt out.
        if _fits(body) and escape.is_exact(fix):
            return body
    body = blocks(text, write.fix(finding), footer)
    return body if _fits(body) else blocks(text, footer)


def review_body(review: Review, new: int, *, binding: bool = False) -> str:
    """The line above `new` inline comments. A `binding` one is a request for changes or an approval."""
    caveats = map(escape.line, wording.caveats(review))
    line = " ".join([f"Tercet: {wording.headline(review)}. {_found(review, new)}", *caveats])
    # On the marker's own line, the text would belong to an HTML block and not be read as Markdown.
    return blocks(f"{markers.for_review(review.id)}\n{line}", markers.for_verdict(review) if binding else "")


def findings_body(review: Review, new: int) -> str:
    """The line above `new` inline comments, when the verdict follows in a review of its own."""
    return f"{markers.for_review(review.id)}\n{_found(review, new)}"


def _found(review: Review, new: int) -> str:
    head = escape.code(review.change.head[:7])
    return f"{count(new, 'new finding')} on {head}." if new else f"The summary has the details of {head}."


def _fits(body: str, spare: int = 0) -> bool:
    return len(body.encode()) + spare < LIMIT
