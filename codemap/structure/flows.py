"""Where a program is entered, and what runs from there."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from codemap.code_map import CodeMap
from codemap.facts import NO_CALL, Call
from codemap.structure.call_graph import Caller, CallGraph, implied, sort_key
from codemap.symbols import File, Symbol

VERBS = "get|post|put|patch|delete|head|options|route|websocket"
DECORATORS = {
    "route": re.compile(rf"(?i)\W*((\w+\.)*(http)?({VERBS}|api_view|api_route)|\w+Mapping)\b(?!\.)"),
    "command": re.compile(r"\W*(\w+\.)*(command|group)\b(?!\.)"),
    "task": re.compile(r"\W*(\w+\.)*(task|shared_task|receiver|Scheduled|\w+Listener)\b(?!\.)"),
}
ROUTERS = re.compile(rf"(?i){VERBS}|all|handle|handlefunc")
URL_TABLES = ("path", "re_path")
_ROUTE = re.compile(r"""\(\s*r?(["'`])(?P<path>.*?)\1\s*,(?P<rest>.*)""")
MAIN_GUARD = re.compile(r"""(?m)^if __name__ == ["']__main__""")


class EntryPoint(NamedTuple):
    kind: str
    name: str
    file: File
    line: int
    end_line: int
    starts: tuple[Caller, ...]


def find_entry_points(call_graph: CallGraph) -> Iterator[EntryPoint]:
    """Yields each route, command, task and `main`."""
    for file in call_graph.files:
        for symbol in file.symbols:
            if kind := entry_kind(symbol):
                yield EntryPoint(
                    kind, symbol.qualified, file, symbol.definition.line, symbol.definition.end_line, (symbol,)
                )
        lines = call_graph.code_map.index.text(file.path).split("\n")
        guard = next((number for number, line in enumerate(lines, 1) if MAIN_GUARD.match(line)), None)
        is_script = guard or basename(file.path) == "__main__.py"
        if is_script and not any(symbol.name == "main" for symbol in file.symbols):
            yield EntryPoint("main", basename(file.path), file, guard or 1, len(lines), (file,))
        for call in file.facts.calls:
            if call.name in URL_TABLES or ROUTERS.fullmatch(call.name):
                yield from _route(call_graph.code_map, file, call, lines)


def walk(call_graph: CallGraph, entry: EntryPoint) -> dict[Caller, Caller | None]:
    """All that resolved calls reach, the nearest first, each with the step before it."""
    before: dict[Caller, Caller | None] = dict.fromkeys(entry.starts)
    queue = list(before)
    for caller in queue:
        for callee in sorted(
            {*call_graph.callees.get(caller, ()), *_implicit_callees(caller)} - before.keys(), key=sort_key
        ):
            before[callee] = caller
            queue.append(callee)
    return before


def _implicit_callees(caller: Caller) -> list[Symbol]:
    if isinstance(caller, Symbol) and caller.definition.kind == "class":
        return [symbol for symbol in implied(caller) if symbol.name in caller.file.language.constructors]
    return [symbol for symbol in implied(caller) if symbol.definition.kind == "function"]


def entry_kind(symbol: Symbol) -> str | None:
    """The kind of entry point that a function is, by its name or its decorators. None if it is none."""
    if symbol.definition.kind != "function":
        return None
    if symbol.name in ("main", "Main"):
        return "main"
    if symbol.name == "handle" and symbol.parent and symbol.parent.name.endswith("Command"):
        return "command"
    marks = symbol.definition.decorators
    return next((kind for mark in marks for kind, pattern in DECORATORS.items() if pattern.match(mark)), None)


def _route(code_map: CodeMap, file: File, call: Call, lines: Sequence[str]) -> Iterator[EntryPoint]:
    """Yields the route of a call such as `router.get("/cart", show)`, whose handler is named or written inline."""
    text = " ".join(lines[call.line - 1 : call.line + 2])
    found = _ROUTE.match(text, text.find(f"{call.name}(") + len(call.name))
    if not found or call.arguments == NO_CALL or not (call.name in URL_TABLES or "/" in found["path"][:8]):
        return
    name = f"{call.name} {found['path']}".strip()
    on_line = (symbol for symbol in file.symbols if symbol.definition.line == call.line)
    if inline := next((symbol for symbol in on_line if symbol.scope != call.scope), None):
        inside = (code_map.target(file, inner) for inner in file.facts.calls if inline in file.around(inner.scope))
        starts = [target.entity for target in inside if target and isinstance(target.entity, Symbol)]
        yield EntryPoint("route", name, file, call.line, inline.definition.end_line, tuple(starts))
        return
    chains = re.findall(r"(?<![\w\"'])[A-Za-z_][\w.]*", re.split(r"[()=]", found["rest"])[0])
    named = (
        code_map.resolver.evaluate(file, call.scope, chain.removesuffix(".as_view"), call.line) for chain in chains
    )
    if handlers := [target.entity for target in named if target and isinstance(target.entity, Symbol)]:
        methods = [
            symbol for view in handlers for symbol in view.file.symbols if symbol.is_member and symbol.parent == view
        ]
        yield EntryPoint("route", name, file, call.line, call.line, (*handlers, *methods))
