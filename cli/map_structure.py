"""The `tercet map` commands that look at a whole repository."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from cli.map_options import Base, Head, Home, Repo, Rev, opened, opened_change
from cli.output import JsonOption, as_json, ensure_writable, note, write
from review.errors import BadInput

Limit = Annotated[int, Option(min=1, help="The most to list.")]
SourceUrl = Annotated[
    str | None,
    Option(metavar="URL", help="Link to the source under this address, not to the files on disk."),
]


def hubs(limit: Limit = 20, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List the most-called code, and the bridges between parts."""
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
    base: Base = None,
    head: Head = None,
    limit: Limit = 20,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """List the entry points, such as routes and commands, and what runs from each."""
    from reports.commands.map_structure import flows_text
    from service.map.structure import flows, flows_of_change

    if changed or base or head:
        with opened_change(repo, base, head, rev, home) as change:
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
    """Show the parts of the code, their coupling, surprising links, and hubs that no test reaches."""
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


def wiki(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the pages.")],
    source_url: SourceUrl = None,
    repo: Repo = None,
    rev: Rev = None,
    home: Home = None,
) -> None:
    """Write a Markdown page for each part of the code, and an index."""
    from reports.wiki import INDEX, pages
    from review.english import count
    from service.map.overview import overview
    from service.map.pages import replace_pages, source_prefix

    output = output.expanduser()
    source = source_prefix(source_url, repo, output)
    with opened(repo, rev, home) as mapped:
        written = pages(overview(mapped), source)
    removed = replace_pages(output, written)
    stale = f" and removed {count(len(removed), 'stale page')}" if removed else ""
    note(f"Wrote {count(len(written), 'page')}{stale}. Start at {output / INDEX}")


def view(
    symbol: Annotated[str | None, Argument(metavar="[SYMBOL]", help="Draw the blast radius of this symbol.")] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file.")] = Path("tercet-map.html"),
    changed: Annotated[bool, Option("--changed", help="Draw the blast radius of the change.")] = False,
    base: Base = None,
    head: Head = None,
    depth: Annotated[int, Option(min=1, max=10, help="How many calls away a blast radius ends.")] = 2,
    source_url: SourceUrl = None,
    repo: Repo = None,
    rev: Rev = None,
    home: Home = None,
) -> None:
    """Draw the parts of the code, or a blast radius, in one HTML file that works offline."""
    from reports.picture import blast, page, parts
    from service.map.blast import radius_of_change, radius_of_symbol
    from service.map.overview import overview
    from service.map.pages import replace_picture, source_prefix

    of_change = changed or base or head
    if symbol is not None and of_change:
        raise BadInput("--changed, --base and --head name a change. Leave out the symbol, or use --rev.")
    ensure_writable(output := output.expanduser())
    source = source_prefix(source_url, repo, output.parent)
    if of_change:
        with opened_change(repo, base, head, rev, home) as change:
            picture = blast.picture(radius_of_change(change, depth))
    else:
        with opened(repo, rev, home) as mapped:
            if symbol is None:
                picture = parts.picture(overview(mapped))
            else:
                picture = blast.picture(radius_of_symbol(mapped, symbol, depth))
    replace_picture(output, page.html(picture, source))
    note(f"Wrote {output}. Open it in a browser.")


def _refuse_both(json: bool, form: str, plain: str) -> None:
    if json and form != plain:
        raise BadInput(f"--json and --format {form} ask for different output. Give only one of them.")


COMMANDS = hubs, dead_code, large, flows, architecture, export, wiki, view
