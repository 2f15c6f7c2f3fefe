"""Finds PostgreSQL's server programs, which most systems keep off the PATH."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from integrations.tools import PROVIDED
from review.errors import BadInput

USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "usr/local/pgsql/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
)


@dataclass(frozen=True)
class Programs:
    folder: Path
    major: str


def find_programs(major: str | None = None) -> Programs:
    """The first whole installation; of the `major` version, when data already written demands one."""
    others = []
    for folder in _folders():
        if all(os.access(folder / name, os.X_OK) for name in ("initdb", "pg_ctl", "postgres")):
            version = re.search(r"\d+", _output(folder / "pg_ctl", "--version"))
            if version and major in (None, version[0]):
                return Programs(folder, version[0])
            if version:
                others.append(version[0])
    if others:
        raise BadInput(
            f"The private database was made by PostgreSQL {major}, but this machine has PostgreSQL {others[0]}.\n"
            f"Install PostgreSQL {major} again, convert the data with pg_upgrade, or choose a new TERCET_HOME."
        )
    raise BadInput(
        "PostgreSQL's server programs (initdb, pg_ctl, postgres) are not installed.\n"
        "Install them (`apt install postgresql`, `brew install postgresql`), or set TERCET_DATABASE_URL."
    )


def _folders() -> Iterator[Path]:
    if pg_ctl := shutil.which("pg_ctl"):
        yield Path(pg_ctl).resolve().parent
    if (pg_config := shutil.which("pg_config")) and (folder := _output(Path(pg_config), "--bindir")):
        yield Path(folder)
    for pattern in USUAL_FOLDERS:
        yield from sorted(Path("/").glob(pattern), reverse=True)
    if conda := os.environ.get("CONDA_PREFIX"):
        yield Path(conda, "bin")
    yield PROVIDED


def _output(program: Path, option: str) -> str:
    try:
        return subprocess.run([program, option], capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return ""
