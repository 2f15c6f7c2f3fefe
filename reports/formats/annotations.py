"""A review as GitHub Actions' workflow commands, one on each line."""

from reports import escape, finding_text, wording
from review.finding import Finding, Severity
from review.record import Review

COMMANDS: dict[Severity, str] = {"critical": "error", "warning": "warning", "suggestion": "notice"}
IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
IN_PROPERTY = IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotations(review: Review) -> str:
    """The review as commands.

    The verdict and the worst findings come first, since GitHub shows only ten of each kind.
    """
    kind = {"failed": "error", "awaiting_human": "warning"}.get(review.status, "notice")
    outcome = " ".join([review.reason, *wording.caveats(review), *wording.notices(review)])
    return "".join(
        [
            command(kind, outcome, title=f"Tercet: {wording.headline(review)}"),
            *map(_finding, review.open_findings),
            *(
                command("warning", wording.requirement(unmet), title="Requirement not met")
                for unmet in review.purpose.unmet
            ),
        ]
    )


def _finding(finding: Finding) -> str:
    lines = {"line": str(finding.line), "endLine": str(finding.end_line)} if finding.side == "new" else {}
    title = escape.flat(finding.title)
    return command(COMMANDS[finding.weight], finding_text.body(finding), file=finding.path, **lines, title=title)


def command(name: str, message: str, **properties: str) -> str:
    listed = ",".join(f"{key}={_escaped(value, IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {listed}::{_escaped(message, IN_MESSAGE)}\n"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return escape.visible(text).translate(str.maketrans(escapes))
