"""What `tercet review` prints and exits with when its answer rests on other reviews than one of its own."""

from collections.abc import Sequence
from pathlib import Path

from cli.exits import UNFINISHED, FailOn, exit_code
from cli.output import write
from reports.pull_request import verdicts
from reports.pull_request.verdicts import Outcome


def print_outcomes(outcomes: Sequence[Outcome], output: Path | None, reports: Path | None) -> None:
    """Prints each verdict. It writes no list of findings, since an empty one would clear those of earlier runs."""
    if reports:
        (reports / "review.sarif").unlink(missing_ok=True)
        (reports / "code-quality.json").unlink(missing_ok=True)
        write(verdicts.page(outcomes), reports / "summary.md")
        write(verdicts.annotations(outcomes), reports / "annotations.txt")
        given = {outcome.verdict for outcome in outcomes} if all(map(_is_decided, outcomes)) else set()
        worst = next((verdict for verdict in ("REQUEST_CHANGES", "NEEDS_HUMAN", "APPROVE") if verdict in given), "")
        write(worst, reports / "verdict")
    write("\n".join(map(verdicts.line, outcomes)), output)


def exit_code_of(outcomes: Sequence[Outcome], fail_on: FailOn) -> int:
    codes = {exit_code(outcome.verdict, fail_on) if _is_decided(outcome) else UNFINISHED for outcome in outcomes}
    return min(codes - {0}, default=0)


def _is_decided(outcome: Outcome) -> bool:
    return outcome.verdict is not None or outcome.state == "success"
