"""Source releases from PyPI, fetched once through whatever index pip is set to use."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path


def release(name: str, version: str) -> Path:
    """The unpacked folder. Other runs share it, so copy it before changing anything."""
    folder = user_cache_path("tercet-bench", ensure_exists=True) / f"{name}-{version}".lower()
    if not folder.exists():
        with TemporaryDirectory(dir=folder.parent) as scratch:
            download = ["download", "--quiet", "--no-deps", "--no-binary", name, "--dest", scratch]
            subprocess.run([*_pip(), *download, f"{name}=={version}"], check=True)
            [archive] = Path(scratch).iterdir()
            safely = {} if archive.suffix == ".zip" else {"filter": "data"}
            shutil.unpack_archive(archive, unpacked := Path(scratch, "unpacked"), **safely)
            [root] = unpacked.iterdir()
            root.rename(folder)
    return folder


def _pip() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    return [shutil.which("pip") or sys.exit("Fetching a release needs pip. Run `python -m ensurepip`.")]
