"""The `tercet map` commands that look at a whole repository."""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Option

from cli.map_options import Home, Repo, Rev, opened
from cli.output import JsonOption, as_json, write
from review.errors import BadInput

Limit = Annotated[int, Option(min=1, help="The most to list.")]


def hubs(limit: Limit = 20, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List the most-called code, and the bridges between communities."""
    from reports.commands.map_structure import hubs_text
    from service.map.structure import hubs

    with opened(repo, rev, home) as mapped:
        found = hubs(mapped, limit)
    write(as_json(asdict(found)) if json else hubs_text(found))


def dead_code(
    possible: Annotated[bool, Option("--all", help="Also list what a framework or another project may use.")] = False,
    limit: Limit = 50,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """List the definitions that nothing seems to use, the surest first."""
    from reports.commands.map_structure import dead_code_text
    from service.map.structure import dead_code

    with opened(repo, rev, home) as mapped:
        found = dead_code(mapped, limit, possible=possible)
    write(as_json(asdict(found)) if json else dead_code_text(found))


def large(limit: Limit = 10, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List the largest functions, classes and files."""
    from reports.commands.map_structure import large_text
    from service.map.structure import large

    with opened(repo, rev, home) as mapped:
        found = large(mapped, limit)
    write(as_json(asdict(found)) if json else large_text(found))


def flows(
    changed: Annotated[bool, Option("--changed", help="Only those that the change touches.")] = False,
    base: Annotated[str | None, Option(metavar="REF", help="What the change is compared with.")] = None,
    head: Annotated[str | None, Option(metavar="REF", help="The change's last commit.")] = None,
    limit: Limit = 20,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """List the entry points, such as routes and commands, and what runs from each."""
    from reports.commands.map_structure import flows_text
    from service.map.load import cache_folder, open_change
    from service.map.structure import flows, flows_of_change

    if head and rev:
        raise BadInput("For a change, --rev means the same as --head. Give only one of them.")
    if changed or base or head:
        with open_change(repo, base, head or rev, cache_folder(home)) as change:
            found = flows_of_change(change, limit)
    else:
        with opened(repo, rev, home) as mapped:
            found = flows(mapped, limit)
    write(as_json(asdict(found)) if json else flows_text(found))


def architecture(
    form: Annotated[Literal["text", "mermaid"], Option("--format", help="How to show it.")] = "text",
    limit: Limit = 20,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """Show the communities of files, and how they are coupled."""
    from reports.commands.map_structure import architecture_text, mermaid
    from service.map.structure import architecture

    _refuse_both(json, form, plain="text")
    with opened(repo, rev, home) as mapped:
        found = architecture(mapped, limit)
    write(as_json(asdict(found)) if json else mermaid(found) if form == "mermaid" else architecture_text(found))


def export(
    form: Annotated[Literal["json", "graphml"], Option("--format", help="How to write it.")] = "json",
    limit: Annotated[int | None, Option(min=1, help="Keep only this many nodes, the most linked.")] = None,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """Print the files, definitions and calls as a graph."""
    from reports.commands.map_structure import graphml
    from service.map.structure import export

    _refuse_both(json, form, plain="json")
    with opened(repo, rev, home) as mapped:
        found = export(mapped, limit)
    write(graphml(found) if form == "graphml" else as_json(asdict(found)))


def _refuse_both(json: bool, form: str, plain: str) -> None:
    if json and form != plain:
        raise BadInput(f"--json and --format {form} ask for different output. Give only one of them.")


COMMANDS = hubs, dead_code, large, flows, architecture, export
