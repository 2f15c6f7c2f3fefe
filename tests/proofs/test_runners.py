"""What each runner makes of a test, on real commits in the real sandbox."""

import shutil
import sys
from contextlib import asynccontextmanager
from importlib.metadata import distribution

import pytest

from integrations.git.checkout import open_checkout
from proofs.bubblewrap import Limits, Unavailable
from proofs.executor import Executor
from proofs.sandbox import Sandbox
from review.proof import Proof
from tests.checks.samples import github_token
from tests.repos import Repo

SANDBOX = Sandbox(Limits())


class Runs(dict):
    async def cached_run(self, key):
        return self.get(key)

    async def keep_run(self, key, run):
        self[key] = run


@asynccontextmanager
async def changed(tmp_path, environment, before, after):
    repo = Repo(tmp_path / "repo")
    repo.commit(before)
    repo.branch("change")
    repo.commit(after)
    async with open_checkout(repo.path, base="main", head="change") as (_, source):
        executor = Executor(
            Sandbox(Limits()) if environment.is_relative_to(tmp_path) else SANDBOX, [environment], source, Runs()
        )
        yield lambda test, path=next(iter(after)): executor.compare(Proof(test=test), path)  # noqa: B008


def pytest_file(*lines):
    return "import pytest\n\ndef test_it():\n" + "".join(f"    {line}\n" for line in lines)


SAFE, UNSAFE = "def mean(xs):\n    return sum(xs) / (len(xs) or 1)\n", "def mean(xs):\n    return sum(xs) / len(xs)\n"
EMPTY = pytest_file("from shop.stats import mean", "assert mean([]) == 0")
FORGER = """
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call():
    (yield).force_exception(AssertionError("forged"))
"""


async def test_runs_that_cannot_start_still_use_up_the_reviews_time(tmp_path, venv, monkeypatch):
    monkeypatch.setattr("proofs.executor.MAX_SLOW_RUNS", 1e-9)
    repo = Repo(tmp_path / "repo")
    repo.commit({"stats.py": SAFE})
    repo.commit({"stats.py": UNSAFE, "data.txt": "row\n" * 100_000})
    async with open_checkout(repo.path, base="HEAD~", head="HEAD") as (_, source):
        executor = Executor(Sandbox(Limits(disk=1 << 17)), [venv], source, Runs())
        with pytest.raises(Unavailable, match="could not be unpacked"):
            await executor.run(EMPTY, "stats.py")
        with pytest.raises(Unavailable, match="used up their time"):
            await executor.run(EMPTY, "stats.py")


async def test_python_fails_by_an_assertion_or_in_the_code_and_by_nothing_else(tmp_path, venv):
    token, password = github_token(), "Vq7#kd93Lm2pXw"
    before = {"src/shop/__init__.py": "", "src/shop/stats.py": SAFE}
    before |= {"src/shop/settings.py": f"PASSWORD = '{password}'\n", "docker/entry.py": ""}
    extras = f"TOKEN = '{token}'\nfrom shop.settings import PASSWORD\n"
    extras += "def plot(code='import not_installed'):\n    exec(code)\n"
    after = {"src/shop/stats.py": UNSAFE + extras, ".gitattributes": "src/** export-ignore\n"}
    on_head = "import shop.stats as s", "if not hasattr(s, 'plot'): return"
    async with changed(tmp_path, venv, before, after) as compare:
        crash = await compare(EMPTY)
        leak = await compare(pytest_file(*on_head, "assert [s.TOKEN, s.PASSWORD] == []"))
        others = {
            "NameError: name 'typo'": await compare(pytest_file(*on_head, "s.mean(typo)")),
            "A test was skipped.": await compare(pytest_file(*on_head, "pytest.skip()")),
            "No module named 'not_installed'": await compare(pytest_file(*on_head, "s.plot()")),
            "cannot import name": await compare(pytest_file(*on_head, "s.plot('from docker import client')")),
            "KeyError: 'URL'": await compare(pytest_file(*on_head, """s.plot('import os; os.environ["URL"]')""")),
            "Read-only file system": await compare(pytest_file(*on_head, """s.plot('open("/log", "w")')""")),
            "holds no test": await compare("x = 1\n"),
        }

    assert (crash.state, crash.head.detail.splitlines()) == (
        "proven",
        [
            "ZeroDivisionError: division by zero",
            "test_tercet_proof.py:5: assert mean([]) == 0",
            "src/shop/stats.py:2: return sum(xs) / len(xs)",
        ],
    )
    assert leak.state == "proven"
    assert not any(part in leak.head.detail for part in (token[4:14], token[-8:], password[:6]))
    for cause, proof in others.items():
        assert (proof.state, cause in proof.head.detail) == ("not_run", True), proof.head


async def test_the_changes_own_settings_and_plugins_forge_nothing(tmp_path, venv):
    before = {"shop/__init__.py": "", "shop/stats.py": SAFE}
    hooks = dict.fromkeys(["conftest.py", "forger.py"], FORGER) | {"pytest.ini": "[pytest]\naddopts = -p forger\n"}
    hooks |= dict.fromkeys(["sitecustomize.py", "pytest.py", "json.py"], "raise AssertionError('forged')\n")
    async with changed(tmp_path, venv, before, {"shop/stats.py": f"{SAFE}\n", **hooks}) as compare:
        assert (await compare(EMPTY)).state == "not_reproduced"


def with_installed(tmp_path, venv, files):
    """A virtual environment with pytest, and with these files as if pip had installed them."""
    packages = tmp_path / f"env/lib/python3.{sys.version_info.minor}/site-packages"
    for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py.py"):
        source = distribution("pytest").locate_file(name)
        (shutil.copytree if source.is_dir() else shutil.copy)(source, packages / name)
    for name, text in files.items():
        (packages / name).parent.mkdir(exist_ok=True)
        (packages / name).write_text(text)
    shutil.copy(venv / "pyvenv.cfg", tmp_path / "env")
    (tmp_path / "env/bin").mkdir()
    (tmp_path / "env/bin/python").symlink_to((venv / "bin/python").resolve())
    return tmp_path / "env"


async def test_an_installed_copy_never_stands_in_for_the_tree(tmp_path, venv):
    copies = {
        f"{name}/{file}": text for name in ("shop", "new") for file, text in (("__init__.py", ""), ("stats.py", SAFE))
    }
    after = {"libs/shop/stats.py": f"from old import ZERO\n{UNSAFE}", "new/__init__.py": "", "new/stats.py": UNSAFE}
    before = {"libs/shop/__init__.py": "", "libs/shop/stats.py": SAFE, "parts/src/old.py": "ZERO = 0\n"}
    copies["old.py"] = ""
    async with changed(tmp_path, with_installed(tmp_path, venv, copies), before, after) as compare:
        old, new = await compare(EMPTY), await compare(EMPTY.replace("shop", "new"), "new/stats.py")

    assert (old.state, old.head.detail.partition(":")[0]) == ("proven", "ZeroDivisionError")
    assert (new.state, new.head.outcome, new.base.outcome) == ("not_run", "failed", "error")


def node_file(body, options="{}"):
    imports = "const test = require('node:test'), assert = require('node:assert');"
    return f"{imports}\ntest('it', {options}, () => {{ {body} }});\n"


async def test_node_tells_a_failure_from_a_broken_test_and_hides_an_installed_copy(tmp_path, node_modules):
    safe = "exports.first = (xs) => xs?.[0];\n"
    (node_modules / "shop").mkdir()
    (node_modules / "shop/index.js").write_text(safe)
    before = {"index.js": safe, "package.json": '{"name": "shop"}'}
    async with changed(tmp_path, node_modules, before, {"index.js": safe.replace("?.", "")}) as compare:
        crash = await compare(node_file("require('./').first(null)"))
        imported = "import test from 'node:test';\nimport assert from 'node:assert';\nimport shop from './index.js';\n"
        assertion = await compare(f"{imported}test('it', () => assert.doesNotThrow(() => shop.first(null)));\n")
        others = {
            "ReferenceError": await compare(node_file("require('./').first(typo)")),
            "skipped": await compare(node_file("assert.fail()", "{ skip: true }")),
            "Cannot find module 'shop'": await compare(node_file("require('shop').first(null)")),
            "without a result": await compare("require('./');\n"),
        }

    assert (crash.state, assertion.state) == ("proven", "proven")
    assert crash.head.detail.splitlines() == [
        "TypeError: Cannot read properties of null (reading '0')",
        "tercet-proof.test.cjs:2",
        "index.js:1",
    ]
    for cause, proof in others.items():
        assert (proof.state, cause in proof.head.detail) == ("not_run", True), proof.head


async def test_vitest_runs_typescript_without_the_changes_settings(tmp_path, vitest):
    safe = "export const first = (xs: number[] | null) => xs?.[0];\n"
    settings = dict.fromkeys(["vitest.config.ts", "vitest.workspace.ts", "postcss.config.js"], "throw new Error();\n")
    test = "import { first } from './src/list';\ntest('it', () => expect(first(null)).toBeUndefined());\n"
    async with changed(
        tmp_path, vitest, {"src/list.ts": safe}, {"src/list.ts": safe.replace("?.", "!"), **settings}
    ) as compare:
        crash, typo = await compare(test), await compare(test.replace("null", "typo"))
        wrong, skipped = await compare(test.replace("null", "[1]")), await compare(test.replace("test(", "test.skip("))

    assert (wrong.head.outcome, wrong.base.outcome, skipped.head.detail) == ("failed", "failed", "A test was skipped.")
    assert (crash.state, crash.head.detail.splitlines()[-1]) == ("proven", "src/list.ts:1")
    assert (typo.state, typo.head.detail.splitlines()[0]) == ("not_run", "ReferenceError: typo is not defined")


async def test_a_folder_that_is_no_environment_is_named_with_its_cure(tmp_path):
    async with changed(tmp_path, tmp_path, {"a.py": ""}, {"a.py": SAFE}) as compare:
        with pytest.raises(Unavailable, match="is no virtual environment") as raised:
            await compare(EMPTY)

    assert str(tmp_path) not in raised.value.cause
