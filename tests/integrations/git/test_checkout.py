import asyncio
import os

import pytest

from integrations.git.checkout import open_checkout
from review.diff import MAX_FILE_BYTES, MAX_FILES
from review.errors import BadInput, TooLarge
from tests.repos import Repo, awkward


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"src/app.py": "one\n", "rules.yml": "strict\n", ".gitignore": "*.log\n"}, "Begin")
    repo.branch("change")
    return repo


async def look(path, **options):
    async with open_checkout(path, **options) as (change, source):
        return change, {file.path: file for file in await source.diff()}


def edits(file):
    return [line.mark + line.text for line in file.lines() if line.mark != " "]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


async def test_every_awkward_file_is_shown_whatever_the_settings(tmp_path, monkeypatch):
    repo, shown = awkward(tmp_path / "odd: name")
    for key, value in {"diff.external": "false", "diff.ignoreSubmodules": "all", "color.ui": "always"}.items():
        repo.git("config", key, value)
    repo.write({".git/info/attributes": "* -diff\n"})
    monkeypatch.setenv("GIT_DIR", str(tmp_path))
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    change, files = await look(repo.path)
    assert change.head == repo.git("rev-parse", "HEAD")
    assert files.keys() == shown.keys()
    assert [path for path, text in shown.items() if text and text not in "\n".join(edits(files[path]))] == []
    assert list(files["crlf.py"].lines())[1:] == [(" ", 2, 2, "height = 5"), ("+", None, 3, "depth = 6")]
    assert [files[path].content for path in ("icon.png", "shortcut", "library")] == ["binary", "symlink", "submodule"]
    assert (files["rates.py"].old_path, files["deploy.sh"].mode) == ("old_rates.py", "made executable")


async def test_uncommitted_work_is_reviewed_and_nothing_is_written(repo):
    repo.commit({"done.py": "done\n"}, "Finish\n\nBecause.")
    repo.git("config", "filter.hide.clean", "touch .git/ran")
    repo.write({"src/app.py": "two\n", "new.py": "new\n", "run.log": "x", ".gitattributes": "new.py filter=hide\n"})
    Repo(repo.path / "nested")
    before = contents(repo.path)
    change, files = await look(repo.path / "src")
    assert files.keys() == {"done.py", "src/app.py", "new.py", ".gitattributes"}
    assert edits(files["src/app.py"]) == ["-one", "+two"]
    assert (change.repository, change.title, change.description) == (str(repo.path), "Finish", "Because.")
    assert contents(repo.path) == before


async def test_staged_work_is_the_index_alone(repo):
    repo.commit({"done.py": "done\n"})
    repo.write({"staged.py": "staged\n", "loose.py": "loose\n"})
    repo.git("add", "staged.py")
    assert (await look(repo.path, staged=True))[1].keys() == {"staged.py"}
    assert (await look(repo.path, staged=True, base="main"))[1].keys() == {"done.py", "staged.py"}


async def test_other_kinds_of_checkout_work(repo, tmp_path):
    repo.commit({"done.py": "done\n"})
    repo.git("worktree", "add", "--detach", tmp_path / "linked")
    repo.git("clone", "--bare", ".", tmp_path / "bare")
    fresh = Repo(tmp_path / "fresh")
    fresh.write({"done.py": "done\n"})
    repo.switch("main")
    repo.write({"done.py": "done\n"})
    for folder, head in [("linked", None), ("bare", "change"), ("fresh", None), ("shop", None)]:
        assert (await look(tmp_path / folder, head=head))[1].keys() == {"done.py"}


async def test_odd_contents_and_names_are_really_diffed(repo):
    odd = os.fsdecode(b"caf\xe9.py")
    script = "run the first step\n# \0\nrun the second step\n"
    base = repo.commit({"wide.ps1": "a\r\nb\r\n".encode("utf-16")})
    (repo.path / "rules.yml").unlink()
    (repo.path / "rules.yml").symlink_to("src/app.py")
    big = "x\n" * MAX_FILE_BYTES
    repo.commit({"wide.ps1": "a\r\nc\r\n".encode("utf-16"), odd: "odd\n", "nul.sh": script, "big.txt": big})
    async with open_checkout(repo.path, base=base, head="HEAD") as (_, source):
        files = {file.path: file for file in await source.diff()}
        paths = ["big.txt", "caf\\xe9.py", "rules.yml", "wide.ps1"]
        assert await asyncio.gather(*map(source.read, paths)) == [None, "odd\n", None, "a\nc\n"]
    assert edits(files["wide.ps1"]) == ["-b", "+c"]
    assert edits(files["caf\\xe9.py"]) == ["+odd"]
    assert "+run the second step" in edits(files["nul.sh"])
    assert (files["big.txt"].content, files["big.txt"].hunks) == ("too_large", ())
    assert files["rules.yml"].mode == "changed from a file to a symlink"


async def test_tools_see_only_this_commit_and_take_text_literally(repo):
    repo.commit({"src/app.py": "--flag a.*[b]\\\nzzz\nzzz\n", "rules.yml": "lax\n"})
    repo.switch("main")
    repo.commit({"rules.yml": "stricter\n"})
    async with open_checkout(repo.path, head="change") as (_, source):
        assert await source.read("./src/app.py", before=True) == "one\n"
        assert await source.read_trusted("rules.yml") == b"stricter\n"
        for path in ["../shop/rules.yml", ".git/config", ":(glob)**", "src/*", "main:rules.yml", "x\nHEAD", "\0"]:
            assert await source.read(path) is None
            assert await source.search("zzz", under=path) == []
        assert [match.line for match in await source.search("--flag a.*[b]\\")] == [1]
        assert await source.search("z.z") == []
        for under in ("", "src/", "src/app.py"):
            assert await source.search("zzz", under=under, limit=1) == [("src/app.py", 2, "zzz")]


async def test_a_change_past_the_limits_is_refused(repo):
    repo.commit({f"{n}.txt": "x" * (MAX_FILE_BYTES - 1) for n in range(26)})
    with pytest.raises(TooLarge, match="50 MB"):
        await look(repo.path, head="HEAD")
    repo.commit({f"many/{n}": "" for n in range(MAX_FILES)})
    with pytest.raises(TooLarge, match="5,000 files"):
        await look(repo.path, head="HEAD")


async def test_bad_input_names_the_cure(repo, tmp_path, monkeypatch):
    repo.commit({"done.py": "done\n"})
    repo.git("clone", "--depth=1", "--no-single-branch", repo.path.as_uri(), tmp_path / "shallow")
    unrelated = repo.git("commit-tree", "-m", "Apart", "HEAD^{tree}")
    for path, base, message in [
        (tmp_path, None, "not in a git repository"),
        (tmp_path / "absent", None, "No such file"),
        (repo.path, "mian", "Check the spelling"),
        (repo.path, "--all", "not a branch"),
        (repo.path, unrelated, "unrelated histories"),
        (tmp_path / "shallow", "origin/main", "git fetch --unshallow"),
    ]:
        with pytest.raises(BadInput, match=message):
            await look(path, base=base)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInput, match="git was not found"):
        await look(repo.path)
