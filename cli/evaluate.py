"""`tercet eval`."""

import json
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cli.exits import UNFINISHED
from cli.flags import ProveOption, command
from cli.output import JsonOption, as_json, ensure_writable, note, say, write
from review.errors import BadInput
from service.settings import Settings


@command("home", "model", "concurrency", "review_budget_usd")
async def evaluate(
    settings: Settings,
    cases: Annotated[Path | None, Argument(help="A JSON file of labelled changes.")] = None,
    clones: Annotated[Path, Option(metavar="FOLDER", help="Where the cases' repositories are cloned.")] = Path(),
    budget: Annotated[float, Option(metavar="USD", min=0, help="The most that the whole run may cost.")] = 10,
    judge: Annotated[str | None, Option(metavar="MODEL", help="Match bugs by meaning, not by lines.")] = None,
    prove: ProveOption = None,
    replay: Annotated[bool, Option("--replay", help="Use cached answers only, as when there is no key.")] = False,
    estimate: Annotated[bool, Option("--dry-run", help="Only estimate the cost.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Save the run or the cases here.")
    ] = None,
    mine: Annotated[Path | None, Option(metavar="REPO", help="Build cases from this clone's history instead.")] = None,
    limit: Annotated[int, Option(min=1, help="The most bugs to mine.")] = 20,
    compare: Annotated[
        tuple[Path, Path] | None, Option(metavar="RUN RUN", help="Compare two saved runs instead.")
    ] = None,
    json: JsonOption = False,
) -> int:
    """Measure reviews against changes whose bugs are known.

    Exits 0 when every case was reviewed, and 4 when some were not. Run it again to go on.
    """
    from reports.commands import evaluation as report
    from service.oneshot.evaluation.files import read_cases, read_run

    if sum(choice is not None for choice in (cases, mine, compare)) != 1:
        raise BadInput("Give a file of cases, or --mine REPO, or --compare RUN RUN.")
    ensure_writable(output)
    if compare:
        say(report.comparison([path.name for path in compare], *map(read_run, compare)))
        return 0
    if mine:
        await _mine(mine, limit, output)
        return 0
    assert cases
    labelled = read_cases(cases)

    from rich.console import Console

    from reports.commands.progress import Progress
    from reports.wording import dollars
    from service.logs import start_logging
    from service.oneshot.evaluation.setup import open_evaluation
    from service.proving import proving_in

    start_logging(logging.WARNING, readable=True)
    async with open_evaluation(
        proving_in(settings, prove), cases, clones, output, judge=judge, replay=replay, limit_usd=budget
    ) as evaluation:
        remaining = evaluation.remaining(labelled)
        cost = (
            "no model is called"
            if evaluation.free and not estimate
            else f"about {dollars(await evaluation.estimate(remaining))}"
        )
        (say if estimate else note)(
            f"{len(remaining)} of {len(labelled)} cases to review: {cost}, with a budget of {dollars(budget)}."
        )
        if estimate:
            return 0
        with Progress(Console(stderr=True)) as progress:

            def show(name: str, done: bool) -> None:
                progress.update(name, done)
                if done:
                    note(f"{len(evaluation.run.results)}/{len(labelled)} {name}")

            await evaluation.review_cases(remaining, lambda case, done: show(case.id, done))
    note(f"The run is saved in {evaluation.saved_at}.")
    say(as_json(report.document(evaluation.run)) if json else report.text(evaluation.run))
    return UNFINISHED if evaluation.run.unfinished else 0


async def _mine(repository: Path, limit: int, output: Path | None) -> None:
    from rich.console import Console

    from service.oneshot.evaluation.mine import mine

    with Console(stderr=True).status("Reading the history") as status:
        found = await mine(repository, limit, lambda done, total: status.update(f"Tracing fix {done + 1} of {total}"))
    bugs = sum(case.kind == "bug" for case in found)
    if not bugs:
        raise BadInput(f"No fix in {repository} traces back to an earlier commit. If the clone is shallow, deepen it.")
    write(json.dumps([case.model_dump(exclude_none=True) for case in found], indent=1, ensure_ascii=False), output)
    note(f"Bugs: {bugs}. Controls: {len(found) - bugs}. They come from commit subjects and blame, so read them first.")
