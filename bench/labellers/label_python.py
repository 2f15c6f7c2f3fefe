"""Labels the callers and tests of a Python project's functions and methods, by a trace of its tests and by jedi.

    python label_python.py FOLDER SOURCE > labels.json

Run it with Python 3.12 or later, where pytest, jedi and the project (editable, from FOLDER) are installed. Symbols
are drawn from the subfolder SOURCE, and calls from all of FOLDER. Options for pytest go in PYTEST_ADDOPTS.
METHOD says what is labelled.
"""

import ast
import functools
import inspect
import itertools
import json
import platform
import random
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType, MethodType

import jedi
import pytest

SAMPLE = 120
METHOD = (
    "With seed 0, up to {sample} symbols were drawn from the non-dunder, non-property module-level functions and "
    "methods outside test files that have at least 2 true call sites, a true site being a call expression in any .py "
    "file that was seen calling the symbol under its own name while the tests ran (CPython {python} sys.monitoring, "
    "one pytest process per test file) or that jedi {jedi} resolves to it. 'unknown' holds same-name calls that were "
    "neither executed nor resolved to a function or class, 'direct_tests' the collected tests whose body (nested "
    "functions included) holds a true site, and 'test_files' the files whose process ran the symbol, import time "
    "included. A site's line is that of the called name."
)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Tracer:
    """Records the tests that pytest collects, the project's functions that run, and what each call reaches."""

    def __init__(self, folder):
        self.prefix = f"{folder}/"
        self.tests = set()
        self.started = set()
        self.reached = defaultdict(set)

    def run(self, test_file):
        monitoring, events, tool = sys.monitoring, sys.monitoring.events, sys.monitoring.PROFILER_ID
        monitoring.use_tool_id(tool, "labels")
        monitoring.register_callback(tool, events.PY_START, self.on_start)
        monitoring.register_callback(tool, events.CALL, self.on_call)
        monitoring.set_events(tool, events.PY_START | events.CALL)
        # Rewritten assertions would move the calls in them.
        pytest.main([test_file, "--assert=plain", "-q", "--tb=no", "-p", "no:cacheprovider"], plugins=[self])
        monitoring.set_events(tool, events.NO_EVENTS)
        calls = [(*self.end_of(*call), [self.name(code) for code in codes]) for call, codes in self.reached.items()]
        return {"tests": list(self.tests), "ran": list(self.started), "calls": calls}

    def pytest_itemcollected(self, item):
        if code := getattr(inspect.unwrap(getattr(item, "function", None)), "__code__", None):
            self.tests.add(self.name(code))

    def on_start(self, code, _offset):
        if code.co_filename.startswith(self.prefix):
            self.started.add(self.name(code))
        return sys.monitoring.DISABLE

    def on_call(self, code, offset, target, _argument):
        if not code.co_filename.startswith(self.prefix):
            return sys.monitoring.DISABLE
        # Code objects from two files can be equal, so the file is part of the key.
        reached = self.reached[code.co_filename, code, offset]
        # Exact types only: asking a proxy or a mock for an attribute would run its code.
        while type(target) in (MethodType, FunctionType, functools._lru_cache_wrapper):
            if type(target) is FunctionType:
                reached.add(target.__code__)
            target = target.__func__ if type(target) is MethodType else vars(target).get("__wrapped__")
        return None

    def name(self, code):
        return f"{code.co_filename.removeprefix(self.prefix)}::{code.co_qualname}"

    def end_of(self, file, code, offset):
        _, line, _, column = next(itertools.islice(code.co_positions(), offset // 2, None))
        return file.removeprefix(self.prefix), line, column


@dataclass(frozen=True)
class Call:
    path: str
    line: int
    column: int
    end: tuple[int, int]
    inside: str | None


def last_name(node):
    """Returns the name in `f`, `x.f` or `f(...)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "id", None) or getattr(node, "attr", "")


def functions(node, prefix=""):
    """Yields the qualified name and node of each function that no other function holds."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            yield prefix + child.name, child
        else:
            yield from functions(child, f"{prefix}{child.name}." if isinstance(child, ast.ClassDef) else prefix)


def is_eligible(function):
    is_dunder = function.name.startswith("__") and function.name.endswith("__")
    decorators = map(last_name, function.decorator_list)
    return not is_dunder and not any(name.endswith(("property", "setter", "deleter")) for name in decorators)


class Project:
    """The functions and calls in a folder, with what the trace and jedi say of them."""

    def __init__(self, folder):
        self.folder = folder
        self.symbols, self.defined, self.scripts, self.resolved = {}, {}, {}, {}
        self.calls, self.aliases = defaultdict(list), defaultdict(set)
        self.tests, self.ran_in, self.reached = set(), defaultdict(set), {}
        for file in sorted(folder.rglob("*.py")):
            self.read(file)

    def read(self, file):
        path = file.relative_to(self.folder).as_posix()
        tree = ast.parse(file.read_bytes(), path)
        inside = {}
        for name, function in functions(tree):
            symbol = self.defined[file, function.lineno] = f"{path}::{name}"
            inside |= dict.fromkeys(itertools.chain.from_iterable(map(ast.walk, function.body)), symbol)
            if is_eligible(function):
                self.symbols[symbol] = function.lineno
        for node in ast.walk(tree):
            match node:
                case ast.Call(func=ast.Name() | ast.Attribute() as name):
                    end = (node.end_lineno, node.end_col_offset)
                    call = Call(path, name.end_lineno, name.end_col_offset, end, inside.get(node))
                    self.calls[last_name(name)].append(call)
                case ast.alias(name=name, asname=str(alias)):
                    self.aliases[name].add(alias)
                case ast.Assign(targets=[target], value=ast.Name() | ast.Attribute() as name):
                    self.aliases[last_name(name)].add(last_name(target))

    def trace(self):
        collect = [sys.executable, "-m", "pytest", "--collect-only", "--verbosity=-1", "-p", "no:cacheprovider"]
        listing = subprocess.run(collect, cwd=self.folder, capture_output=True, text=True).stdout
        test_files = sorted({line.partition("::")[0] for line in listing.splitlines() if ".py::" in line})
        if not test_files:
            sys.exit(f"pytest collected no tests:\n{listing}")
        for test_file in test_files:
            with TemporaryDirectory() as scratch:
                output = Path(scratch) / "trace.json"
                command = [sys.executable, Path(__file__).resolve(), "--trace", test_file, output]
                subprocess.run(command, cwd=self.folder, stdout=sys.stderr, check=True)
                trace = json.loads(output.read_bytes())
            self.tests.update(trace["tests"])
            for symbol in trace["ran"]:
                self.ran_in[symbol].add(test_file)
            for path, line, column, symbols in trace["calls"]:
                self.reached.setdefault((path, (line, column)), set()).update(symbols)

    def resolve(self, call):
        """Returns the functions and classes that jedi finds for a call; None stands for any that is not a symbol."""
        if call not in self.resolved:
            if call.path not in self.scripts:
                self.scripts[call.path] = jedi.Script(path=self.folder / call.path, project=jedi.Project(self.folder))
            script = self.scripts[call.path]
            line = (self.folder / call.path).read_bytes().splitlines()[call.line - 1]
            position = (call.line, len(line[: call.column].decode()) - 1)
            names = script.goto(*position, follow_imports=True)
            if not any(name.type in ("function", "class") for name in names):
                names = script.infer(*position)
            found = [name for name in names if name.type in ("function", "class")]
            self.resolved[call] = {self.defined.get((name.module_path, name.line)) for name in found}
        return self.resolved[call]

    def label(self, symbol):
        path, name = symbol.split("::")
        called = name.rpartition(".")[2]
        true, unknown = [], []
        for call in self.calls[called]:
            reached = self.reached.get((call.path, call.end))
            if symbol in (reached or ()) or symbol in self.resolve(call):
                true.append(call)
            elif reached is None and not self.resolve(call):
                unknown.append(call)
        for alias in self.aliases[called] - {called}:
            true += [call for call in self.calls[alias] if symbol in self.resolve(call)]
        callers = places(true)
        return {
            "path": path,
            "name": name,
            "line": self.symbols[symbol],
            "callers": callers,
            "unknown": [place for place in places(unknown) if place not in callers],
            "direct_tests": sorted({call.inside for call in true} & self.tests),
            "test_files": sorted(self.ran_in[symbol]),
        }


def places(calls):
    return [f"{path}:{line}" for path, line in sorted({(call.path, call.line) for call in calls})]


def main(folder, source):
    # Guessing a parameter from the calls of its function would tie a callback to whatever is passed in.
    jedi.settings.dynamic_params = False
    project = Project(folder)
    project.trace()
    files = {symbol: Path(symbol.partition("::")[0]) for symbol in sorted(project.symbols)}
    symbols = [symbol for symbol, file in files.items() if file.is_relative_to(source) and "tests" not in file.parts]
    random.Random(0).shuffle(symbols)
    labels = itertools.islice((label for label in map(project.label, symbols) if len(label["callers"]) > 1), SAMPLE)
    method = METHOD.format(sample=SAMPLE, python=platform.python_version(), jedi=jedi.__version__)
    labels = sorted(labels, key=lambda label: (label["path"], label["name"]))
    json.dump({"folder": str(folder), "language": "python", "method": method, "symbols": labels}, sys.stdout, indent=1)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--trace", test_file, output]:
            sys.path[0] = str(Path.cwd())
            Path(output).write_text(json.dumps(Tracer(Path.cwd()).run(test_file)))
        case [folder, source] if Path(folder, source).is_dir():
            main(Path(folder).resolve(), source)
        case _:
            sys.exit("Give a folder of code and its source subfolder: python label_python.py FOLDER SOURCE")
