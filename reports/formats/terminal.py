"""Reviews on a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.syntax import Syntax
from rich.text import Text

from reports import approval, audit, dependencies, escape, finding_text, proofs, selection, wording
from reports.contents import Contents, Topic, Unread
from review.english import join_names
from review.finding import DismissalKind, Finding
from review.intent import Requirement
from review.record import Review

_COLOURS: dict[str | None, str] = {
    "APPROVE": "green",
    "REQUEST_CHANGES": "red",
    "NEEDS_HUMAN": "yellow",
    "critical": "red",
    "warning": "yellow",
    "suggestion": "cyan",
    "not_met": "red",
    "met": "dim",
}
_MAX_NAMED_PATHS = 5
_MAX_UNUSUAL_DEPENDENCIES = 50
_MAX_ROUTINE_DEPENDENCIES = 10


@dataclass(frozen=True)
class _Wrapped:
    """Text that wraps under a hanging indent. Rich's tables and padding would fill each line with spaces."""

    text: Text
    lead: str = ""
    lead_style: str = "dim"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(options.max_width - len(self.lead), 10)
        lines = self.text.wrap(console, width, justify="default", overflow="fold", tab_size=4, no_wrap=False)
        for index, line in enumerate(lines):
            whole = Text.assemble((" " * len(self.lead) if index else self.lead, self.lead_style), line)
            whole.rstrip()
            yield _Unbroken(whole)


@dataclass(frozen=True)
class _Unbroken:
    """A line that rich does not wrap. Only `Console.print(..., crop=False)` keeps what is wider than the console."""

    text: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self.text.render(console)
        yield Segment.line()


def report(review: Review, *, resumable: bool = True, trace: bool = False) -> RenderableType:
    paused, contents = review.current_verdict == "NEEDS_HUMAN", Contents(review)
    commands = [_Unbroken(Text(f"  {command}")) for command in wording.resume_commands(review)]
    footer = " · ".join([*wording.coverage_and_cost(review), f"review {review.id}"])
    return Group(
        *([_paragraph(review.shortfall, "bold red"), Text()] if review.shortfall else ()),
        *_opening(review, contents.reason),
        *_section("Coverage", map(_item, audit.coverage(review.audit)) if review.audit else ()),
        *_section("Decisions", _decisions(contents)),
        *(part for finding in contents.findings for part in _finding(finding, finding_text.age(review, finding))),
        *_section(contents.requirements_heading, map(_requirement, [*contents.unmet, *contents.other_requirements])),
        *_section("Dependencies", _dependencies(review)),
        *_section("Fixed", map(_mention, selection.fixed(review))),
        *_section("Dismissed", _dismissed(review, "dismissed")),
        *_section("Waived", _dismissed(review, "waived")),
        *_section("Notices", map(_item, contents.notices)),
        *_section(finding_text.PREEXISTING, map(_mention, selection.ruled(review, "preexisting"))),
        *_section("Reach", map(_item, _reach(review))),
        *_section("Measures", _measures(review)),
        *_section("Not read", map(_unread, contents.unread)),
        *_section("Excluded", _excluded(review)),
        *(part for topic in contents.topics for part in _topic(review, topic)),
        *_section(approval.ALSO_PASSES, map(_item, map(approval.named, contents.also_passed)) if resumable else ()),
        *_section("To answer, run one of these", commands if paused and resumable else ()),
        *_section("Steps", _steps(review) if trace else ()),
        *_section("Model calls", _calls(review) if trace else ()),
        Text(),
        _paragraph(footer, "dim"),
    )


class Row(NamedTuple):
    review: Review
    pending: str = ""
    """Stands in place of a verdict that does not hold yet."""
    ending: str | None = None


def listing(listed: Iterable[Row]) -> RenderableType:
    rows = [
        (
            review.id,
            pending or _outcome(review),
            f"{review.created_at:%Y-%m-%d %H:%M}",
            review.change.label + (f" ({ending})" if ending else ""),
        )
        for review, pending, ending in listed
    ]
    return Group(*_table(("ID", "OUTCOME", "CREATED (UTC)", "CHANGE"), rows)) if rows else Text("No reviews.")


def _outcome(review: Review) -> str:
    if review.override:
        asked = review.current_verdict == "NEEDS_HUMAN"
        return "Passed by override" if asked else f"{wording.headline(review)} (overridden)"
    return wording.headline(review) + (" (no model)" if review.current_verdict and review.model is None else "")


def _paragraph(text: str, style: str = "", lead: str = "") -> _Wrapped:
    return _Wrapped(escape.terminal(text, style), lead)


def _item(text: str, style: str = "") -> _Wrapped:
    return _paragraph(escape.flat(text), style, lead="  - ")


def _mention(finding: Finding) -> _Wrapped:
    return _item(f"{finding.where}: {finding.title}")


def _section(title: str, parts: Iterable[RenderableType]) -> list[RenderableType]:
    body = list(parts)
    return [Text(), _paragraph(title, "bold"), *body] if body else []


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[RenderableType]:
    """Yields the lines of a table. Only the last column gives way, by wrapping."""
    cells = [[escape.flat(cell) for cell in row] for row in (header, *rows)]
    widths = [max(cell_len(row[column]) for row in cells) for column in range(len(header) - 1)]
    for index, row in enumerate(cells if rows else ()):
        lead = "".join(cell + " " * (width + 2 - cell_len(cell)) for cell, width in zip(row, widths, strict=False))
        yield _Wrapped(Text(row[-1], "" if index else "dim"), indent + lead, "" if index else "dim")


def _opening(review: Review, reason: str) -> Iterator[RenderableType]:
    colour = _COLOURS.get(review.current_verdict, "")
    label, commit = review.change.label, review.change.head[:7]
    change = escape.flat(label if label.endswith(f"@{commit}") else f"{label} at {commit}")
    yield _Wrapped(Text.assemble((wording.headline(review), f"bold {colour}"), (f" · {change}", "dim")))
    if reason:
        yield _paragraph(reason)
    if progress := wording.progress(review):
        yield _paragraph(progress)
    yield from (_paragraph(caveat, "yellow") for caveat in wording.caveats(review))
    if checks := wording.failing_checks(review):
        yield _paragraph(escape.flat(checks), "yellow")
    if review.overview:
        yield Text()
        yield _paragraph(escape.flat(f"Overview: {review.overview}"))
    if scores := wording.scores(review):
        yield Text()
        yield _paragraph(scores)


def _decisions(contents: Contents) -> Iterator[RenderableType]:
    for decision in contents.decisions:
        note = f": {decision.note}" if decision.note.strip() else "."
        yield _item(f"{decision.author} {wording.decided(contents.review, decision)}{note}")
    for author, names in contents.passed.items():
        yield from (_item(f"Passed by {author}'s approval. {name}") for name in names)


def _requirement(stated: Requirement) -> RenderableType:
    return _item(f"{wording.STATES[stated.state]}: {wording.requirement(stated)}", _COLOURS.get(stated.state, ""))


def _dependencies(review: Review) -> Iterator[RenderableType]:
    describe, unusual, routine = (
        dependencies.describer(review),
        dependencies.unusual(review),
        dependencies.routine(review),
    )
    yield from (_item(describe(change), "yellow") for change in unusual[:_MAX_UNUSUAL_DEPENDENCIES])
    if rest := unusual[_MAX_UNUSUAL_DEPENDENCIES:]:
        yield _item(f"and {len(rest):,} more that are not routine. `--format json` lists them all.", "yellow")
    if len(routine) > _MAX_ROUTINE_DEPENDENCIES:
        yield _item(dependencies.tally(review), "dim")
    else:
        yield from (_item(describe(change), "dim") for change in routine)


def _dismissed(review: Review, kind: DismissalKind) -> Iterator[RenderableType]:
    for finding, dismissal in selection.dismissed(review, kind):
        reason = f": {dismissal.reason}" if dismissal.reason.strip() else "."
        yield _item(f"{finding.where}: {finding.title.rstrip('.')}. {kind.capitalize()} by {dismissal.author}{reason}")


def _finding(finding: Finding, age: str) -> Iterator[RenderableType]:
    label = (f"{finding_text.severity(finding)}: ", f"bold {_COLOURS[finding.weight]}")
    removed = " (removed code)" if finding.side == "old" else ""
    yield Text()
    yield _Wrapped(Text.assemble(label, (escape.flat(finding.title), "bold")))
    facts = [f"{finding.where}{removed}", finding_text.source(finding), age, f"ID {finding.id}"]
    yield _paragraph(escape.flat(" · ".join(filter(None, facts))), "dim", "  ")
    yield from _code(finding)
    yield _paragraph(finding.message, lead="  ")
    yield from (_paragraph(escape.flat(remark), lead="  ") for remark in finding_text.remarks(finding))
    if proof := proofs.shown(finding):
        yield from _proof(proof)
    if finding.edits:
        yield from _patch(finding_text.patch(finding))
    elif diff := finding_text.fix_diff(finding):
        yield _paragraph("Suggested fix:", "dim", "  ")
        yield from (_paragraph(line, "green" if line[0] == "+" else "red", "    ") for line in diff.split("\n"))


def _proof(proof: proofs.ProofText) -> Iterator[RenderableType]:
    yield _Wrapped(Text.assemble((f"{proof.label}. ", "bold"), proof.why), "  ")
    for line in finding_text.split_lines(escape.visible(proof.test)):
        yield _Unbroken(Text(f"    {line}".rstrip()))
    yield _paragraph(proofs.FAILURE.format(file=proof.file), "dim", "  ")
    yield from (_paragraph(line, "red", "    ") for line in finding_text.split_lines(proof.failure))


def _patch(patch: finding_text.Patch) -> Iterator[RenderableType]:
    """A patch's lines, neither indented nor wrapped, so that a copy applies."""
    yield _paragraph(patch.caption, "dim", "  ")
    for line in finding_text.split_lines(patch.diff):
        yield _Unbroken(Text.assemble((line, {"+": "green", "-": "red"}.get(line[:1], ""))))


def _code(finding: Finding) -> Iterator[RenderableType]:
    lines = finding_text.split_lines(escape.visible(finding.quote))
    code = "\n".join(lines)
    syntax = Syntax(code, Syntax.guess_lexer(finding.path), theme="ansi_dark", background_color="default")
    width = len(str(finding.line + len(lines)))
    for number, line in enumerate(syntax.highlight(code).split(allow_blank=True)[: len(lines)], finding.line):
        yield _Wrapped(line, f"  {number:>{width}} │ ")


def _reach(review: Review) -> Iterator[str]:
    if radius := wording.blast_radius(review):
        yield radius
    if untested := [symbol.name for symbol in review.reach.untested]:
        yield f"{wording.UNTESTED} {join_names(untested, _MAX_NAMED_PATHS)}."


def _measures(review: Review) -> Iterator[RenderableType]:
    for measure in review.audit.measures if review.audit else ():
        yield _item(audit.heading(measure))
        yield from (_paragraph(escape.flat(line), "dim", "      ") for line in audit.evidence(measure))


def _unread(unread: Unread) -> RenderableType:
    return _item(f"{', '.join(unread.paths)}{unread.by}: {unread.cause}")


def _excluded(review: Review) -> Iterator[RenderableType]:
    for rule, paths in selection.paths_by_reason(review, "excluded").items():
        rest = f" and {len(paths) - _MAX_NAMED_PATHS:,} more" if len(paths) > _MAX_NAMED_PATHS else ""
        yield _item(f"{', '.join(paths[:_MAX_NAMED_PATHS])}{rest}: {rule}")


def _topic(review: Review, topic: Topic) -> Iterator[RenderableType]:
    yield Text()
    yield _paragraph(escape.flat(f"To decide: {topic.text}"), "bold")
    if topic.why:
        yield _paragraph(escape.flat(topic.why), "dim")
    yield from map(_requirement, topic.requirements)
    yield from map(_unread, topic.unread)
    if topic.paths:
        yield _item(", ".join(topic.paths))
    for finding in topic.findings:
        yield from _finding(finding, finding_text.age(review, finding))


def _steps(review: Review) -> Iterator[RenderableType]:
    rows = [(str(step.round), step.node, f"{step.seconds:.2f}", step.note) for step in review.trace]
    return _table(("ROUND", "STEP", "SECONDS", "NOTE"), rows, "  ")


def _calls(review: Review) -> Iterator[RenderableType]:
    rows = [
        (
            str(call.round),
            call.role,
            f"{call.usage.input_tokens:,}",
            f"{call.usage.cache_read_tokens:,}",
            f"{call.usage.output_tokens:,}",
            "replayed" if call.replayed else f"${call.usage.cost_usd:.4f}",
            call.model,
        )
        for call in review.calls
    ]
    return _table(("ROUND", "ROLE", "INPUT", "CACHED", "OUTPUT", "COST", "MODEL"), rows, "  ")
