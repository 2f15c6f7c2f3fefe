import shutil
import subprocess
import sys
from pathlib import Path

import pytest

VITEST = Path(sys.prefix, "vitest")


@pytest.fixture
def bubblewrap():
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")


@pytest.fixture
def venv(bubblewrap):
    """The suite's own virtual environment, which has pytest."""
    return Path(sys.prefix)


@pytest.fixture
def node_modules(bubblewrap, tmp_path):
    if not shutil.which("node") or subprocess.run(["node", "--test-force-exit", "--version"]).returncode:
        pytest.skip("Node.js 20.14 or later is not installed")
    (folder := tmp_path / "env/node_modules").mkdir(parents=True)
    return folder


@pytest.fixture
def vitest(node_modules):
    if not (VITEST / "node_modules/vitest").exists():
        pytest.skip("Vitest is not installed; `make test` installs it")
    return VITEST
