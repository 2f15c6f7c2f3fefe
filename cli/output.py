"""Results go to stdout or a file; everything else goes to stderr."""

import io
import json
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from review.errors import BadInput

if TYPE_CHECKING:
    from rich.console import RenderableType

    from reports.commands.events import Event
    from review.excerpt import Excerpts
    from review.plan import Plan
    from review.record import Review
    from service.review_state import ReviewState


class Format(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    html = "html"
    sarif = "sarif"
    code_quality = "code-quality"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the review.")]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to this file.")]
TraceOption = Annotated[bool, typer.Option("--trace", help="Also show each step and model call.")]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="List the batches and their cost, and call no model.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def fail(message: str) -> None:
    note(f"tercet: {message}")


def note(message: str) -> None:
    from reports.escape import visible

    print(visible(message), file=sys.stderr)


def say(renderable: "RenderableType") -> None:
    from rich.console import Console

    Console(highlight=False, markup=False, emoji=False).print(
        renderable, crop=False, soft_wrap=isinstance(renderable, str)
    )


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def ensure_writable(output: Path | None) -> None:
    """Refuses an output path that cannot be written, before any money is spent."""
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise BadInput(f"Cannot write to {output}. Give --output a file in a folder that exists.")


def print_review(
    review: "Review",
    form: Format,
    output: Path | None,
    *,
    resumable: bool,
    trace: bool,
    events: Sequence["Event"] = (),
    excerpts: "Excerpts | None" = None,
    state: "ReviewState | None" = None,
) -> None:
    from reports import escape
    from reports.commands import events as trail
    from reports.formats import code_quality, markdown, sarif, terminal
    from reports.formats.json_review import document

    notice = state.notice if state else None
    if notice and form != Format.json:
        note(notice)
    if form == Format.text and output is None:
        say(terminal.report(review, resumable=resumable, trace=trace))
        return say(f"\n{trail.listing(events)}") if events else None
    if form == Format.text:
        text = _as_plain_text(terminal.report(review, resumable=resumable, trace=trace))
        text += f"\n{trail.listing(events)}" if events else ""
    elif form == Format.json:
        live = {"waiting": state.waiting, "ending": state.history.ending} if state else {}
        logged = {"events": [event.model_dump(mode="json") for event in events]} if events else {}
        text = as_json(document(review) | live | logged)
    elif form == Format.sarif:
        text = as_json(sarif.log(review))
    elif form == Format.code_quality:
        text = as_json(code_quality.issues(review))
    elif form == Format.html:
        from reports.web import html

        text = html.report(review, resumable=resumable, events=events, excerpts=excerpts, notice=notice)
    else:
        text = markdown.report(review, resumable=resumable, excerpts=excerpts)
        text += f"\n\n{escape.fence(trail.listing(events))}" if events else ""
    return write(text, output)


def _as_plain_text(renderable: "RenderableType") -> str:
    from rich.console import Console

    buffer = io.StringIO()
    Console(file=buffer, width=100).print(renderable)
    return buffer.getvalue()


def write_reports(review: "Review", folder: Path) -> None:
    """Writes the files that a CI job needs. The verdict comes last, so that it vouches for the rest."""
    from reports.formats import code_quality, sarif
    from reports.formats.annotations import annotations
    from reports.pull_request import oneshot

    write(as_json(sarif.log(review)), folder / "review.sarif")
    write(as_json(code_quality.issues(review)), folder / "code-quality.json")
    write(oneshot.page(review, {}), folder / "summary.md")
    write(annotations(review), folder / "annotations.txt")
    write(review.current_verdict or "", folder / "verdict")


def print_plan(plan: "Plan", form: Format, output: Path | None) -> None:
    from reports.commands.plan import document, text

    write(as_json(document(plan)) if form == Format.json else text(plan), output)


def write(text: str, output: Path | None = None) -> None:
    """Writes to the file or to stdout, as UTF-8 whatever the locale, and ends the last line."""
    data = (text.rstrip("\n") + "\n" if text else "").encode(errors="replace")
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        output.write_bytes(data)
    except OSError as error:
        write(text)
        raise BadInput(f"Cannot write to {output}: {error.strerror}. The result went to stdout instead.") from None
