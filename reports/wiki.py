"""The wiki: an index, and a Markdown page for each part of the code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count as numbers
from posixpath import basename

from reports.commands.map_structure import mermaid_text
from reports.escape import code, fence, line
from reports.overview import (
    FEW_PARTS,
    NO_PURPOSE,
    CodeOverview,
    Dependency,
    PartOverview,
    address,
    backbone,
    first_sentence,
    short_name,
)
from reports.structure import Location, RankedLocation, SurprisingLink, UntestedHub, surest_first
from review.english import count, join_names

INDEX = "index.md"
MAX_NAME_LENGTH = 100
MAX_NEIGHBOURS = 6
"""How many parts a drawing shows on each side."""
MAX_OPEN_ROWS = 10
MAX_TESTS = 40
LINK = "A link is one pair of caller and callee."


def signature(name: str) -> str:
    """The first line of a page, by which a later run knows it."""
    return f"<!-- `tercet map wiki` wrote {name} and will replace it. To keep your edits, rename the file. -->"


def pages(overview: CodeOverview, source: str) -> dict[str, str]:
    """The text of each page, by file name. `source` is the address of the repository's top."""
    wiki = _Wiki(overview, source)
    blocks = {INDEX: wiki.index()} | {wiki.names[part.name]: wiki.page(part) for part in overview.parts}
    return {name: "\n\n".join([signature(name), *filter(None, page)]) + "\n" for name, page in blocks.items()}


class _Wiki:
    def __init__(self, overview: CodeOverview, source: str) -> None:
        self._overview, self._source = overview, source
        self.names = _file_names(part.name for part in overview.parts)

    def index(self) -> Iterator[str]:
        overview = self._overview
        yield "# A guide to the code"
        yield line(overview.purpose)
        files = sum(len(part.files) for part in overview.parts)
        yield f"The code has {count(len(overview.parts), 'part')}, with {count(files, 'source file')} outside tests."
        if most_used := overview.most_used()[:3]:
            yield f"Other parts build mostly on {self._parts(most_used)}."
        yield from self._main_chart()
        yield "## Parts"
        rows = [
            (
                self._part(part.name),
                line(first_sentence(part.purpose) or part.contents),
                self._symbols(part.main_names),
                f"{len(part.files):,}",
            )
            for part in overview.parts
        ]
        yield _table(("Part", "What it is for", "Main names", "Files:"), rows)
        yield from self._surprises(overview.surprising_links)
        yield from self._untested([hub for part in overview.parts for hub in part.untested_hubs])
        if overview.incomplete:
            yield "## What the map could not read"
            yield "\n".join(f"- {line(reason)}" for reason in overview.incomplete)

    def page(self, part: PartOverview) -> Iterator[str]:
        uses, users = self._overview.uses(part.name), self._overview.used_by(part.name)
        yield f"# {code(part.name)}"
        yield f"[All parts]({INDEX}) · {part.size}"
        if part.purpose:
            yield f"> {line(part.purpose)}\n>\n> From {self._file(Location(part.purpose_path, 1, None), part)}"
        else:
            yield f"{line(part.contents)} {NO_PURPOSE}"
        if part.main_names:
            yield f"Start reading at {self._symbols(part.main_names)}."
        if inner := self._overview.inside(part):
            yield f"These subfolders have their own pages: {self._parts(inner)}."
        if uses or users:
            yield _neighbourhood(part.name, users[:MAX_NEIGHBOURS], uses[:MAX_NEIGHBOURS])
            some = " Only the strongest are drawn." if max(len(uses), len(users)) > MAX_NEIGHBOURS else ""
            yield f"An arrow leads to the part that is used, and counts the links. {LINK}{some}"
        yield from self._definitions(part)
        yield from self._untested(part.untested_hubs)
        yield from self._dependencies("Uses", "It uses no other part.", [(edge.target, edge) for edge in uses])
        yield from self._dependencies("Used by", "No other part uses it.", [(edge.source, edge) for edge in users])
        yield from self._surprises(self._overview.surprises(part.name))
        yield from self._tests(part.tests)
        yield "## Files"
        files = [(self._file(file, part), line(file.purpose), f"{file.count:,}") for file in part.files]
        yield _folded(("File, the most linked first", "What it is for", "Definitions:"), files)

    def _main_chart(self) -> Iterator[str]:
        overview, foundations = self._overview, self._overview.foundations()
        largest = sorted(overview.parts, key=lambda part: -len(part.files))
        main = [part.name for part in largest if part.name not in foundations][:FEW_PARTS]
        if drawn := backbone([edge for edge in overview.dependencies if edge.source in main and edge.target in main]):
            yield _dependency_chart(drawn)
            notes = ["An arrow leads to the part that is used."]
            if len(drawn) < len(overview.dependencies):
                notes.append("Only the strongest links among the largest parts are drawn; each page has the rest.")
            if foundations:
                notes.append(f"Left out, since most parts use them: {self._parts(foundations)}.")
            yield " ".join(notes)

    def _definitions(self, part: PartOverview) -> Iterator[str]:
        yield "## Entry points"
        if part.interface:
            yield f"Other parts enter it mostly through {self._symbols(part.interface)}."
        elif not part.entry_points:
            yield "The map found no route, command, task or `main` here, and no call from another part."
        points = [
            (self._symbol(point), point.kind, line(point.purpose), code(part.within(point.path)))
            for point in part.entry_points
        ]
        yield _folded(("Run from outside", "Kind", "What it is for", "File"), points)
        yield "## Hubs"
        hubs = [(self._symbol(hub), line(hub.purpose), f"{hub.count:,}") for hub in part.hubs]
        yield _table(("Most called", "What it is for", "Callers:"), hubs) or "The map found no call to this part."

    def _dependencies(self, heading: str, otherwise: str, parts: Sequence[tuple[str, Dependency]]) -> Iterator[str]:
        yield f"## {heading}"
        rows = [
            (self._part(name), self._symbols(edge.most_used), f"{edge.links:,}", f"{edge.imports:,}")
            for name, edge in parts
        ]
        yield _folded(("Part", "Mostly for", "Links:", "Importing files:"), rows) or otherwise

    def _tests(self, tests: Sequence[RankedLocation]) -> Iterator[str]:
        yield "## Tests"
        if not tests:
            yield "No test file calls or imports it directly. Tests of the parts that use it may still run it."
            return
        some = f" These {MAX_TESTS} call the most of it." if len(tests) > MAX_TESTS else ""
        yield f"Test files that call it, import it or lie in a folder of its name: {len(tests):,}.{some}"
        rows = [(self._link(code(test.path), test), f"{test.count:,}") for test in tests[:MAX_TESTS]]
        yield _folded(("Test file", "Definitions called:"), rows)

    def _surprises(self, links: Sequence[SurprisingLink]) -> Iterator[str]:
        rows = [
            (
                f"{self._part(link.source)} → {self._part(link.target)}",
                line(link.reason),
                f"{self._symbol(link.caller)} uses {self._symbol(link.callee)}",
            )
            for link in links
        ]
        yield from ("## Surprising links", _folded(("Link", "Why", "Example"), rows)) if rows else ()

    def _untested(self, hubs: Sequence[UntestedHub]) -> Iterator[str]:
        rows = [(self._symbol(hub), code(hub.path), f"{hub.count:,}", hub.doubt) for hub in surest_first(hubs)]
        yield from ("## Hubs that no test reaches", _folded(("Hub", "File", "Callers:", "Doubt"), rows)) if rows else ()

    def _part(self, name: str) -> str:
        return f"[{code(name)}]({self.names[name]})"

    def _parts(self, names: Sequence[str]) -> str:
        return join_names([self._part(name) for name in names], limit=len(names))

    def _symbols(self, locations: Sequence[Location]) -> str:
        """Links to the symbols. Those of one name are told apart by their files."""
        names = Counter(location.symbol for location in locations)
        labels = (
            code(place.symbol or "") + (f" in {code(basename(place.path))}" if names[place.symbol] > 1 else "")
            for place in locations
        )
        return ", ".join(map(self._link, labels, locations))

    def _symbol(self, location: Location) -> str:
        return self._link(code(location.symbol or location.path), location)

    def _file(self, location: Location, part: PartOverview) -> str:
        return self._link(code(part.within(location.path)), location)

    def _link(self, label: str, location: Location) -> str:
        return f"[{label}]({address(self._source, location)})"


def _file_names(parts: Iterable[str]) -> dict[str, str]:
    """A file name for each part. They differ even where letter case does not count."""
    names: dict[str, str] = {}
    for part in parts:
        stem = re.sub(r"[^a-z0-9_]+", "-", part.lower())[-MAX_NAME_LENGTH:].strip("-") or "part"
        choices = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in numbers(1))
        names[part] = next(name for name in choices if name not in (INDEX, "readme.md", *names.values()))
    return names


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table without its empty columns. A heading that ends in a colon marks a column of numbers."""
    columns = [column for column in zip(headings, *rows, strict=True) if any(column[1:])]
    ruled = [(first.removesuffix(":"), "--:" if first.endswith(":") else "---", *rest) for first, *rest in columns]
    # A bar ends a cell even inside code.
    return "\n".join(
        "| " + " | ".join(re.sub(r"\\?\|", r"\\|", cell) for cell in row) + " |" for row in zip(*ruled, strict=True)
    )


def _folded(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table whose later rows are folded away."""
    if len(rows) <= MAX_OPEN_ROWS + 2:
        return _table(headings, rows)
    first, rest = rows[:MAX_OPEN_ROWS], rows[MAX_OPEN_ROWS:]
    summary = f"<details><summary>{len(rest):,} more</summary>"
    return "\n\n".join([_table(headings, first), summary, _table(headings, rest), "</details>"])


def _dependency_chart(dependencies: Sequence[Dependency]) -> str:
    names = dict.fromkeys(name for edge in dependencies for name in (edge.source, edge.target))
    ids = {name: f"p{number}" for number, name in enumerate(names)}
    nodes = [f'{ids[name]}["{_label(name)}"]' for name in names]
    return _flowchart("TD", [*nodes, *(f"{ids[edge.source]} --> {ids[edge.target]}" for edge in dependencies)])


def _neighbourhood(part: str, users: Sequence[Dependency], uses: Sequence[Dependency]) -> str:
    """Its users on the left and what it uses on the right. A part that is both appears twice, so no arrows cross."""
    left = [f'in{number}["{_label(edge.source)}"] {_arrow(edge)} here' for number, edge in enumerate(users)]
    right = [f'here {_arrow(edge)} out{number}["{_label(edge.target)}"]' for number, edge in enumerate(uses)]
    return _flowchart("LR", [f'here["{_label(part)}"]', *left, *right, "style here stroke-width:4px"])


def _label(part: str) -> str:
    return mermaid_text(short_name(part))


def _arrow(dependency: Dependency) -> str:
    return f"-->|{dependency.links}|" if dependency.links else "-.->|imports|"


def _flowchart(direction: str, lines: Iterable[str]) -> str:
    return fence("\n    ".join([f"flowchart {direction}", *lines]), "mermaid")
