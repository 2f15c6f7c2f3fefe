"""Where a program is entered, and what runs from there."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from codemap.atlas import Atlas
from codemap.facts import NO_CALL, Call
from codemap.index import File, Symbol
from codemap.network import Caller, Network, implied, place
from integrations.text import decode

VERBS = "get|post|put|patch|delete|head|options|route|websocket"
DECORATORS = {
    "route": re.compile(rf"(?i)\W*((\w+\.)*(http)?({VERBS}|api_view|api_route)|\w+Mapping)\b(?!\.)"),
    "command": re.compile(r"\W*(\w+\.)*(command|group)\b(?!\.)"),
    "task": re.compile(r"\W*(\w+\.)*(task|shared_task|receiver|Scheduled|\w+Listener)\b(?!\.)"),
}
ROUTERS = re.compile(rf"(?i){VERBS}|all|handle|handlefunc")
URL_TABLES = ("path", "re_path")
_ROUTE = re.compile(r"""\(\s*r?(["'`])(?P<path>.*?)\1\s*,(?P<rest>.*)""")
_MAIN_GUARD = re.compile(r"""if __name__ == ["']__main__""")


class Entry(NamedTuple):
    kind: str
    name: str
    file: File
    line: int
    end_line: int
    starts: tuple[Caller, ...]


def entries(network: Network) -> Iterator[Entry]:
    for file in network.files:
        for symbol in file.symbols:
            if kind := _kind(symbol):
                yield Entry(kind, symbol.qualified, file, symbol.definition.line, symbol.definition.end_line, (symbol,))
        lines = (decode(network.atlas.index.tree.read(file.path) or b"") or "").split("\n")
        guard = next((number for number, line in enumerate(lines, 1) if _MAIN_GUARD.match(line)), None)
        if (guard or basename(file.path) == "__main__.py") and not any(each.name == "main" for each in file.symbols):
            yield Entry("main", basename(file.path), file, guard or 1, len(lines), (file,))
        for call in file.facts.calls:
            if call.name in URL_TABLES or ROUTERS.fullmatch(call.name):
                yield from _route(network.atlas, file, call, lines)


def walk(network: Network, entry: Entry) -> dict[Caller, Caller | None]:
    """All that resolved calls reach, the nearest first, each with the step before it."""
    before: dict[Caller, Caller | None] = dict.fromkeys(entry.starts)
    queue = list(before)
    for caller in queue:
        for each in sorted({*network.callees.get(caller, ()), *_run_with(caller)} - before.keys(), key=place):
            before[each] = caller
            queue.append(each)
    return before


def _run_with(caller: Caller) -> list[Symbol]:
    if isinstance(caller, Symbol) and caller.definition.kind == "class":
        return [each for each in implied(caller) if each.name in caller.file.language.constructors]
    return [each for each in implied(caller) if each.definition.kind == "function"]


def _kind(symbol: Symbol) -> str | None:
    if symbol.definition.kind != "function":
        return None
    if symbol.name in ("main", "Main"):
        return "main"
    if symbol.name == "handle" and symbol.parent and symbol.parent.name.endswith("Command"):
        return "command"
    marks = symbol.definition.decorators
    return next((kind for mark in marks for kind, pattern in DECORATORS.items() if pattern.match(mark)), None)


def _route(atlas: Atlas, file: File, call: Call, lines: Sequence[str]) -> Iterator[Entry]:
    """A call such as `router.get("/cart", show)`, whose handler is named or written on the spot."""
    text = " ".join(lines[call.line - 1 : call.line + 2])
    found = _ROUTE.match(text, text.find(f"{call.name}(") + len(call.name))
    if not found or call.arguments == NO_CALL or not (call.name in URL_TABLES or "/" in found["path"][:8]):
        return
    name = f"{call.name} {found['path']}".strip()
    if inline := next((s for s in file.symbols if s.definition.line == call.line and s.scope != call.scope), None):
        inside = (atlas.target(file, each) for each in file.facts.calls if inline in file.around(each.scope))
        starts = [each.thing for each in inside if each and isinstance(each.thing, Symbol)]
        yield Entry("route", name, file, call.line, inline.definition.end_line, tuple(starts))
        return
    chains = re.findall(r"(?<![\w\"'])[A-Za-z_][\w.]*", re.split(r"[()=]", found["rest"])[0])
    named = (atlas.resolver.evaluate(file, call.scope, each.removesuffix(".as_view"), call.line) for each in chains)
    if handlers := [each.thing for each in named if each and isinstance(each.thing, Symbol)]:
        methods = [each for view in handlers for each in view.file.symbols if each.is_member and each.parent == view]
        yield Entry("route", name, file, call.line, call.line, (*handlers, *methods))
