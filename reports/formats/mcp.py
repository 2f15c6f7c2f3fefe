"""Reviews and lessons for a coding agent, who pays for every character. What matters most comes first."""

from collections.abc import Iterator, Sequence

from reports import dependencies, finding_text, proofs, selection, wording
from reports.contents import Contents, unread
from reports.escape import flat, visible
from review.english import count, join_names
from review.finding import Finding
from review.memory import Lesson
from review.record import Review

MAX_CHARACTERS = 8_000
MAX_LINE_LENGTH = 1_000
NOTE_ROOM = 200
MAX_DEPENDENCIES = 10


def review_text(review: Review, notes: Sequence[str] = ()) -> str:
    contents = Contents(review)
    lines = [
        f"{wording.headline(review)} · {review.change.label} at {review.change.head[:7]}",
        contents.reason,
        *notes,
        *wording.caveats(review),
        review.overview and f"Overview: {review.overview}",
        wording.failing_checks(review),
        " · ".join([count(len(review.open_findings), "open finding"), *wording.coverage_and_cost(review)]),
        *_unread(review),
        *wording.notices(review),
        *_to_decide(contents),
        *(f"Passed by {author}'s approval: {'; '.join(names)}." for author, names in contents.passed.items()),
        *(f"Requirement not met: {wording.requirement(stated)}" for stated in review.purpose.unmet),
        wording.requirements_tally(contents.other_requirements),
        *_dependencies(review),
        *_reach(review),
    ]
    findings = selection.shown_findings(review)
    shared = {finding.shares_fix for finding in findings}
    parts = ["\n".join(flat(line) for line in lines if line)]
    parts += [_finding(finding, named=finding.id in shared) for finding in findings]
    # A patch goes in only if `capped` will cut nothing, since what is left of one might still apply.
    for index, finding in enumerate(findings, 1):
        if finding.edits and (patch := finding_text.patch(finding)).diff:
            whole = parts[index].removesuffix(finding_text.PATCH_ELSEWHERE.caption) + "\n".join(patch)
            text = "\n\n".join([*parts[:index], whole, *parts[index + 1 :]])
            if len(text) <= MAX_CHARACTERS and max(map(len, finding_text.split_lines(patch.diff))) <= MAX_LINE_LENGTH:
                parts[index] = whole
    return "\n\n".join(parts)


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


def _finding(finding: Finding, *, named: bool) -> str:
    removed = " (removed code)" if finding.side == "old" else ""
    fix = finding_text.fix_diff(finding)
    code = (
        ["Suggested fix:", *fix.split("\n")]
        if fix
        else [f"> {line}" for line in finding_text.split_lines(finding.quote)[:3]]
    )
    heading = flat(f"{finding_text.severity(finding)} {finding.where}{removed}: {finding.title}")
    proof = proofs.shown(finding)
    tested = f"{proof.label}. {proof.why} `tercet explain {finding.id}` prints it." if proof else ""
    details = map(flat, [finding.message, *finding_text.remarks(finding), tested])
    patch = finding_text.PATCH_ELSEWHERE.caption if finding.edits else ""
    return "\n  ".join(filter(None, [f"{heading} (ID {finding.id})" if named else heading, *details, *code, patch]))


def _to_decide(contents: Contents) -> Iterator[str]:
    for topic in contents.topics:
        subjects = [*(finding.where for finding in topic.findings), *topic.paths]
        yield f"A person must decide: {topic.text} {f'({join_names(subjects)})' if subjects else ''} {topic.why}"


def _dependencies(review: Review) -> Iterator[str]:
    unusual, describe = dependencies.unusual(review), dependencies.describer(review)
    yield from (f"Dependency {describe(change)}" for change in unusual[:MAX_DEPENDENCIES])
    if rest := unusual[MAX_DEPENDENCIES:]:
        yield f"And {len(rest):,} more that are not routine."
    yield dependencies.tally(review)


def _unread(review: Review) -> Iterator[str]:
    for left in unread(review):
        yield f"Not read: {join_names(left.paths)} ({left.cause})" if left.paths else f"{left.by}: {left.cause}"
    for rule, paths in selection.paths_by_reason(review, "excluded").items():
        yield f"Excluded: {join_names(paths)} ({rule})"


def _reach(review: Review) -> Iterator[str]:
    yield wording.blast_radius(review)
    if untested := [symbol.name for symbol in review.reach.untested]:
        yield f"{wording.UNTESTED} {join_names(untested)}."
