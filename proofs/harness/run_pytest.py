"""Runs a test file inside the sandbox, with the environment's Python, and reports how each of its tests ended.

Nothing of the change is on the path until pytest has started, so its settings, plugins and conftest.py play no part.
"""

from __future__ import annotations

import errno
import json
import os
import sys
import traceback
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

PROJECT_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", "src")
NO_PROJECTS = ("test", "tests", "testing", "examples", "docs", "vendor", "third_party", "node_modules")


class Recorder:
    def __init__(self, test: Path, paths: list[str]) -> None:
        """`paths` are the finding's file, and then the changed ones."""
        self.tree, self.test = test.parent, test
        self.paths = [self.tree / path for path in paths if path.endswith(".py")]
        above = [folder for path in self.paths[:1] for folder in path.parents if self.tree in folder.parents]
        package = [folder.parent for folder in above if _is_package(folder)][-1:]
        projects = [root for project in (self.tree, *self.projects()) for root in (project, project / "src")]
        self.roots = [root for root in dict.fromkeys([*projects[:2], *package, *projects]) if root.is_dir()]
        """They come before the installed packages."""
        self.last_resorts = [folder for folder in above if not _is_package(folder)]
        """Where scripts and namespace packages are imported from. A file there may be named like a library."""
        self.preloaded: set[str] = set()
        self.cases: list[dict[str, Any]] = []

    def projects(self) -> Iterator[Path]:
        for folder, folders, files in os.walk(self.tree):
            folders[:] = sorted(set(folders).difference(NO_PROJECTS))
            if not {*files, *folders}.isdisjoint(PROJECT_MARKS) and not _is_package(Path(folder)):
                yield Path(folder)

    def pytest_sessionstart(self) -> None:
        self.preloaded = set(sys.modules)
        installed = next(index for index, folder in enumerate(sys.path) if folder.endswith("site-packages"))
        sys.path[installed:installed] = map(str, self.roots)
        sys.path += map(str, self.last_resorts)
        os.environ["PYTHONPATH"] = os.pathsep.join(map(str, self.roots))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.skipped or hasattr(report, "wasxfail"):
            self.cases.append({"ending": "skipped"})
        elif call.excinfo:
            self.record(call.excinfo.value, in_test=call.when == "call")
        elif call.when == "call":
            self.cases.append({"ending": "passed" if report.passed else "test"})

    def pytest_exception_interact(self, call: pytest.CallInfo[None]) -> None:
        if call.when == "collect" and call.excinfo:
            self.record(call.excinfo.value.__cause__ or call.excinfo.value, in_test=False)

    def record(self, error: BaseException, *, in_test: bool) -> None:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if self.tree in Path(frame.filename).parents
        ]
        if any(map(self.lacks_something, _chain(error))):
            ending = "environment"
        elif not (in_test and frames):
            ending = "test"
        elif isinstance(error, (AssertionError, pytest.fail.Exception)):
            ending = "assertion"
        else:
            ending = "test" if Path(frames[-1].filename) == self.test else "code"
        places = [f"{Path(frame.filename).relative_to(self.tree)}:{frame.lineno}: {frame.line}" for frame in frames]
        text = f"{type(error).__name__}: {error}".partition("Full diff:")[0].encode(errors="replace").decode()
        self.cases.append({"ending": ending, "error": text, "trace": "\n".join(places), "causes": list(_causes(error))})

    def lacks_something(self, error: BaseException) -> bool:
        """Whether a package, a variable or a program is missing. Only the tree and the traceback can tell that."""
        if isinstance(error, ImportError) and error.name:
            top, roots = error.name.partition(".")[0], [*self.roots, *self.last_resorts]
            is_ours = any((root / f"{top}.py").exists() or any((root / top).rglob("*.py")) for root in roots)
            # With no path, the module is only some folder of that name.
            return not is_ours or not (error.path or isinstance(error, ModuleNotFoundError))
        raised_in = traceback.extract_tb(error.__traceback__)[-1:]
        return isinstance(error, (KeyError, FileNotFoundError)) and any(
            frame.filename.endswith(("<frozen os>", "/os.py", "/subprocess.py")) for frame in raised_in
        )

    def installed_copies(self) -> Iterator[str]:
        """The modules of the project that were loaded from the environment."""
        for name, module in list(sys.modules.items()):
            file = str(getattr(module, "__dict__", {}).get("__file__")).partition("/site-packages/")[2]
            # What pytest needs for itself is a copy only of the very file that the finding is in.
            paths = self.paths[:1] if name in self.preloaded else self.paths
            changed = any(str(path).endswith(f"/{file}") and self.is_root(str(path)[: -len(file)]) for path in paths)
            if file and (changed or (name not in self.preloaded and any((r / file).exists() for r in self.roots))):
                yield name

    def is_root(self, folder: str) -> bool:
        return Path(folder) == self.tree or not _is_package(Path(folder))


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").exists()


def _causes(error: BaseException) -> Iterator[str]:
    """The class names and system error codes of an error and of those behind it, for `results.py` to judge."""
    for cause in _chain(error):
        yield from (kind.__name__ for kind in type(cause).__mro__)
        if isinstance(cause, OSError) and (code := errno.errorcode.get(cause.errno or 0)):
            yield code


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is not None:
            yield error
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def main(test: str, report: str, paths: str) -> None:
    recorder = Recorder(Path(test).absolute(), json.loads(Path(paths).read_text()))
    isolated = ["-c", os.devnull, "--rootdir", ".", "--noconftest", "--import-mode=append", "-p", "no:cacheprovider"]
    # Verbose, since half of a secret in a shortened value could not be masked.
    code = pytest.main([*isolated, "-vv", "--tb=no", "--no-header", "--capture=fd", test], plugins=[recorder])
    if code in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        return
    if copy := next(recorder.installed_copies(), None):
        recorder.cases = [{"ending": "environment", "error": f"`{copy}` came from the environment, not from the code"}]
    Path(report).write_text(json.dumps(recorder.cases))
    os._exit(0)  # Whatever threads the test has left.


if __name__ == "__main__":
    main(*sys.argv[1:])
