"""Reviews and lessons for a coding agent, who pays for every character. What matters most comes first."""

from collections.abc import Iterator, Sequence

from reports import wording
from reports.escape import flat, visible
from review.english import count, join_names
from review.finding import Finding
from review.memory import Lesson
from review.record import Review

MAX_CHARACTERS = 8_000
MAX_LINE_LENGTH = 1_000
NOTE_ROOM = 200


def review_text(review: Review, notes: Sequence[str] = ()) -> str:
    lines = [
        f"{wording.headline(review)} · {review.change.label} at {review.change.head[:7]}",
        review.reason,
        *notes,
        *wording.caveats(review),
        " · ".join([count(len(review.open_findings), "open finding"), *wording.effort(review)]),
        *_unread(review),
        *review.notices,
        *(f"A person must decide: {question.text}" for question in review.questions if review.verdict == "NEEDS_HUMAN"),
        *_reach(review),
    ]
    return "\n\n".join(["\n".join(flat(line) for line in lines if line), *map(_finding, review.open_findings)])


def lessons_text(lessons: Sequence[Lesson]) -> str:
    lines = [f"- {lesson.author}, for {', '.join(lesson.paths) or 'all files'}: {lesson.text}" for lesson in lessons]
    return "\n".join(map(flat, [f"{count(len(lessons), 'lesson')}.", *lines]))


def capped(text: str) -> str:
    """Shortens text to the limit.

    It cuts the middle, since a listing's totals and caveats are in its last paragraph.
    """
    lines = [_shortened(line) for line in visible(text).split("\n")]
    if len(whole := "\n".join(lines)) <= MAX_CHARACTERS:
        return whole
    last = whole.rpartition("\n\n")[2]
    ending = last.split("\n") if len(last) <= MAX_CHARACTERS // 4 else []
    room = MAX_CHARACTERS - NOTE_ROOM - len("\n".join(ending))
    opening = whole[:room].split("\n")[:-1]
    left_out = count(len(lines) - len(opening) - len(ending), "line")
    return "\n".join([*opening, f"[{left_out} left out here. Ask a narrower question to see them.]", *ending])


def _shortened(line: str) -> str:
    over = len(line) - MAX_LINE_LENGTH
    return f"{line[:MAX_LINE_LENGTH]} [{count(over, 'character')} left out]" if over > 0 else line


def _finding(finding: Finding) -> str:
    removed = " (removed code)" if finding.side == "old" else ""
    others, doubt, fix = "; ".join(finding.other_failures), wording.open_question(finding), wording.fix_diff(finding)
    details = [flat(finding.message), others and f"Also: {flat(others)}.", doubt and f"Open question: {flat(doubt)}"]
    code = ["Suggested fix:", *fix.split("\n")] if fix else [f"> {line}" for line in wording.lines(finding.quote)[:3]]
    heading = flat(f"{wording.severity(finding)} {finding.where}{removed}: {finding.title}")
    return "\n  ".join(filter(None, [heading, *details, *code]))


def _unread(review: Review) -> Iterator[str]:
    for name, failure in review.failures.items():
        yield f"The {name} specialist did not finish: {failure}"
    for cause, paths in wording.paths_by_reason(review, "unreviewed").items():
        yield f"Not read: {join_names(paths)} ({cause})"
    for rule, paths in wording.paths_by_reason(review, "excluded").items():
        yield f"Excluded: {join_names(paths)} ({rule})"


def _reach(review: Review) -> Iterator[str]:
    yield wording.blast_radius(review)
    if untested := [symbol.name for symbol in review.reach.untested]:
        yield f"{wording.UNTESTED} {join_names(untested)}."
