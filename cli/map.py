"""`tercet map`. Start-up is much of an answer's time, so these commands load no settings."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.map_options import Base, Head, Home, Repo, Rev, SearchModel, opened, opened_change
from cli.map_structure import COMMANDS
from cli.output import JsonOption, as_json, note, write
from reports.commands.map import Answer, Status, document, listing, summary
from review.errors import BadInput

Name = Annotated[str, Argument(metavar="SYMBOL", help="name, Class.name or path::Class.name.")]


def register(group: Typer) -> Typer:
    for command in (build, status, callers, callees, list_tests, importers, subclasses, impact, search, *COMMANDS):
        group.command(command.__name__.removeprefix("list_").replace("_", "-"))(command)
    return group


def build(
    meaning: Annotated[bool, Option("--meaning", help="Also prepare the search by meaning.")] = False,
    search_model: SearchModel = None,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """Parse every file ahead of time, on all cores. No question needs this."""
    from codemap.build import build
    from service.map.load import root_of
    from service.map.semantic import open_model, prepare
    from service.map.status import status

    with opened(repo, rev, home) as code_map:
        model = open_model(search_model, may_wait=True) if meaning else None
        with _progress() as progress:
            code_map.index.store.remove_other_versions()
            found = status(code_map, parsed=build(code_map.index, partial(progress, "Parsing")))
            prepared = model and prepare(root_of(repo), code_map, model, progress)
    _show_status(found, json)
    if prepared:
        note(prepared)


def status(repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """Show the languages found, and how much is in the cache."""
    from service.map.status import status

    with opened(repo, rev, home) as code_map:
        _show_status(status(code_map), json)


def callers(symbol: Name, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List the calls to a symbol."""
    from codemap.code_map import CodeMap
    from service.map.symbols import ask

    with opened(repo, rev, home) as code_map:
        show(ask(code_map, symbol, CodeMap.callers), "call", json)


def callees(symbol: Name, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List what a symbol calls in this repository."""
    from service.map.symbols import callees

    with opened(repo, rev, home) as code_map:
        show(callees(code_map, symbol), "callee", json)


def list_tests(symbol: Name, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List the tests that reach a symbol."""
    from codemap.code_map import CodeMap
    from service.map.symbols import ask

    with opened(repo, rev, home) as code_map:
        show(ask(code_map, symbol, CodeMap.tests), "test", json)


def importers(
    name: Annotated[str, Argument(metavar="PATH|SYMBOL", help="A file, from the repository's top, or a symbol.")],
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """List the imports of a file or a symbol."""
    from service.map.symbols import importers

    with opened(repo, rev, home) as code_map:
        show(importers(code_map, name), "import", json)


def subclasses(symbol: Name, repo: Repo = None, rev: Rev = None, json: JsonOption = False, home: Home = None) -> None:
    """List the classes that inherit from a class, directly or not."""
    from codemap.code_map import CodeMap
    from service.map.symbols import ask

    with opened(repo, rev, home) as code_map:
        show(ask(code_map, symbol, CodeMap.subclasses), "subclass", json)


def impact(
    symbol: Annotated[str | None, Argument(metavar="[SYMBOL]", help="By default, all that the change touches.")] = None,
    base: Base = None,
    head: Head = None,
    depth: Annotated[int, Option(min=1, max=10, help="How many calls away to look.")] = 2,
    repo: Repo = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """List the callers of a symbol or of a change, their callers, and so on."""
    from service.map.symbols import impact, impact_of_change

    if symbol is not None and (base or head):
        raise BadInput("--base and --head name a change. Leave out the symbol, or use --rev.")
    if symbol is None:
        with opened_change(repo, base, head, rev, home) as change:
            show(impact_of_change(change, depth), "call", json, of_change=True)
    else:
        with opened(repo, rev, home) as code_map:
            show(impact(code_map, symbol, depth), "call", json)


def search(
    text: Annotated[str, Argument(help="Parts of a name, in any letter case; with --meaning, a question.")],
    meaning: Annotated[bool, Option("--meaning", help="Find definitions by what they do.")] = False,
    limit: Annotated[int | None, Option(min=1, help="The most to list: 50, or 10 with --meaning.")] = None,
    search_model: SearchModel = None,
    repo: Annotated[
        list[Path] | None, Option(metavar="PATH", help="The code; by default the repository here. Repeatable.")
    ] = None,
    rev: Rev = None,
    json: JsonOption = False,
    home: Home = None,
) -> None:
    """Find definitions by a part of their name, or by what they do."""
    from reports.commands.search import document, listing
    from service.map.load import cache_folder
    from service.map.search import by_meaning, by_name, open_maps
    from service.map.semantic import open_model

    with open_maps(repo or (), rev, cache_folder(home)) as maps:
        if meaning:
            model = open_model(search_model, may_wait=True)
            with _progress() as progress:
                found = by_meaning(maps, text, limit or 10, model, progress)
        else:
            found = by_name(maps, text, limit or 50)
    write(as_json(document(found)) if json else listing(found))
    if not (meaning or json or found.results) and len(text.split()) > 1:
        note("No name holds all of these words. To search by what the code does, add --meaning.")


def show(answer: Answer, noun: str, json: bool, *, of_change: bool = False) -> None:
    write(as_json(document(answer)) if json else listing(answer, noun, of_change=of_change))


def _show_status(found: Status, json: bool) -> None:
    write(as_json(found._asdict()) if json else summary(found))


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields what to tell of each step: the activity, how many are done, and of how many."""
    if not sys.stderr.isatty():
        yield lambda activity, done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task_of = cache(bars.add_task)
        yield lambda activity, done, total: bars.update(task_of(activity), completed=done, total=total)
