"""Runs a test file inside the sandbox, with the environment's Python, and reports how each of its tests ended.

Nothing of the change is on the path until pytest has started, so its settings, plugins and conftest.py play no part.
"""

from __future__ import annotations

import errno
import json
import os
import socket
import sys
import traceback
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

SANDBOX_ERRORS = (errno.EAGAIN, errno.EFBIG, errno.EMFILE, errno.ENETUNREACH, errno.ENOSPC, errno.ENOSYS, errno.EROFS)


class Recorder:
    def __init__(self, test: Path, paths: list[str]) -> None:
        """`paths` are the finding's file, and then the changed ones."""
        self.tree, self.test = test.parent, test
        self.paths = [self.tree / path for path in paths if path.endswith(".py")]
        self.roots = list(dict.fromkeys([self.tree, self.tree / "src", *map(self.root_of, self.paths[:1])]))
        self.preloaded: set[str] = set()
        self.cases: list[dict[str, str]] = []

    def root_of(self, path: Path) -> Path:
        """The folder from which a file is imported."""
        packages = [folder for folder in path.parents if self.tree in folder.parents and _is_package(folder)]
        return (packages[-1] if packages else path).parent

    def pytest_sessionstart(self) -> None:
        self.preloaded = set(sys.modules)
        installed = next(index for index, folder in enumerate(sys.path) if folder.endswith("site-packages"))
        sys.path[installed:installed] = map(str, self.roots)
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
        if any(map(self.is_environment, _chain(error))):
            ending = "environment"
        elif not (in_test and frames):
            ending = "test"
        elif isinstance(error, (AssertionError, pytest.fail.Exception)):
            ending = "assertion"
        else:
            ending = "test" if Path(frames[-1].filename) == self.test else "code"
        places = [f"{Path(frame.filename).relative_to(self.tree)}:{frame.lineno}: {frame.line}" for frame in frames]
        text = f"{type(error).__name__}: {error}".partition("Full diff:")[0]
        self.cases.append({"ending": ending, "error": text, "trace": "\n".join(places)})

    def is_environment(self, error: BaseException) -> bool:
        if isinstance(error, ImportError) and error.name:
            top = error.name.partition(".")[0]
            return not any((root / name).exists() for root in self.roots for name in (top, f"{top}.py"))
        denied = isinstance(error, OSError) and error.errno in SANDBOX_ERRORS
        return denied or isinstance(error, (MemoryError, socket.gaierror))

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
