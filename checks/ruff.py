"""Runs the installed ruff on Python text, out of reach of the change's own settings."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ruff import find_ruff_bin  # type: ignore[import-untyped]

_TIMEOUT_SECONDS = 30
_NEWEST_PYTHON = "py315"
_FLAGS = ("--isolated", "--ignore-noqa", "--no-cache", "--exit-zero", "--output-format=json-lines")


class Diagnostic(NamedTuple):
    path: str
    line: int
    end_line: int
    code: str
    message: str
    """May quote the code, and so a secret."""


def run_ruff(
    files: Mapping[str, str], codes: Collection[str], wanted: Callable[[Diagnostic], bool] = bool
) -> list[Diagnostic]:
    """Breaches of the rules `codes`, and syntax errors. Raises `SubprocessError` if ruff dies or stalls."""
    paths = list(files)
    with tempfile.TemporaryDirectory(prefix="tercet-ruff-") as folder:
        for index, path in enumerate(paths):
            copy = Path(folder, str(index), _neutral_name(path))
            copy.parent.mkdir()
            # To ruff a lone carriage return ends a line, and to git it does not.
            copy.write_bytes(files[path].replace("\r", " ").encode(errors="replace"))
        options = ["--no-respect-gitignore", f"--target-version={_NEWEST_PYTHON}", f"--select={','.join(codes)}"]
        command = [find_ruff_bin(), "check", *_FLAGS, *options]
        # There can be millions, so they are read one at a time.
        with tempfile.TemporaryFile() as output:
            subprocess.run(
                command,
                cwd=folder,
                env={},
                stdout=output,
                stderr=subprocess.DEVNULL,
                check=True,
                timeout=_TIMEOUT_SECONDS,
            )
            output.seek(0)
            return sorted(filter(wanted, (_diagnostic(json.loads(row), paths) for row in output)))


def _diagnostic(row: dict[str, Any], paths: Sequence[str]) -> Diagnostic:
    return Diagnostic(
        path=paths[int(row["filename"].rsplit(os.sep, 2)[1])],
        line=row["location"]["row"],
        end_line=row["end_location"]["row"],
        code=row["code"],
        message=row["message"],
    )


def _neutral_name(path: str) -> str:
    """A file name that keeps only what changes the meaning of a file: being a package or a stub."""
    name = PurePosixPath(path.lower())
    return ("__init__" if name.stem == "__init__" else "module") + (".pyi" if name.suffix == ".pyi" else ".py")
