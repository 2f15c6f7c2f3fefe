"""The test runners. Each is a command, a few words for the prover, and a reader of its report."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from proofs.bubblewrap import HARNESS, REPORT
from proofs.results import Case, read_cases, read_javascript

PATHS = f"{HARNESS}/paths.json"
"""Lists the finding's file, and then the changed ones."""


@dataclass(frozen=True)
class Runner:
    name: str
    endings: tuple[str, ...]
    """Of the files whose findings it can test."""
    file_name: Callable[[str], str]
    """The name that a test gets, at the root of the tree."""
    command: tuple[str, ...]
    """`{test}` stands for that name."""
    read: Callable[[str], Iterable[Case]]
    instructions: str
    sample: str
    """A test that fails an assertion wherever the runner works."""
    variables: Mapping[str, str] = field(default_factory=dict)


PYTEST = Runner(
    name="pytest",
    endings=(".py",),
    file_name=lambda test: "test_tercet_proof.py",
    command=("/env/bin/python", "-s", "-B", f"{HARNESS}/run_pytest.py", "{test}", REPORT, PATHS),
    read=read_cases,
    instructions="Write one pytest function. Import the project by its package's name. There is no conftest.py and no "
    "plugin, so use only pytest's own fixtures, and `asyncio.run` for a coroutine.",
    sample="def test_runs():\n    assert 1 + 1 == 3\n",
    variables={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONHASHSEED": "0"},
)
NODE = Runner(
    name="Node's test runner",
    endings=(".js", ".cjs", ".mjs"),
    file_name=lambda test: f"tercet-proof.test.{'mjs' if re.search(r'(?m)^import[ {]', test) else 'cjs'}",
    command=("node", f"--test-reporter={HARNESS}/node_reporter.mjs", "--test-force-exit", "{test}"),
    read=read_javascript,
    instructions="Write one test with `node:test` and `node:assert`, using either `require` or `import`. Load the "
    "project by a relative path.",
    sample="require('node:test')('runs', () => require('node:assert').equal(1 + 1, 3));\n",
)
VITEST = Runner(
    name="Vitest",
    endings=(*NODE.endings, ".jsx", ".ts", ".cts", ".mts", ".tsx"),
    file_name=lambda test: "tercet-proof.test.ts",
    command=(
        *("node", "node_modules/vitest/vitest.mjs", "run", "--config", f"{HARNESS}/vitest.config.mjs"),
        *("--root", HARNESS),
    ),
    read=read_javascript,
    instructions="Write one Vitest test in TypeScript, without JSX. Import the project by a relative path. The "
    "project's own Vitest settings, aliases and set-up files are not used, and there is no DOM.",
    sample="import { expect, test } from 'vitest';\ntest('runs', () => expect(1 + 1).toBe(3));\n",
)
