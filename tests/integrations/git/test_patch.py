import asyncio
import subprocess

import pytest

from integrations.git.patch import open_patch
from review.errors import BadInput
from tests.repos import Repo, awkward

EDIT = b"--- a/app.py\n+++ b/app.py\n@@ -1,2 +1,2 @@\n keep\n--- old\n+++ new\n"


async def files_of(data):
    return {file.path: file for file in await open_patch(data, "fix.patch")[1].diff()}


@pytest.mark.parametrize(
    "command", ["diff main", "diff --color main", "diff --no-prefix main", "format-patch --stdout main"]
)
async def test_every_awkward_file_in_a_patch_is_accounted_for(tmp_path, command):
    repo, shown = awkward(tmp_path / "repo")
    repo.git(*(word for word in command.split() if word != "--stdout"), f"--output={tmp_path / 'patch'}")
    files = await files_of((tmp_path / "patch").read_bytes())
    assert files.keys() == shown.keys()
    hidden = [path for path, text in shown.items() if text and not any(text in x.text for x in files[path].lines())]
    # Git leaves the text of these two out of the patch.
    assert {path: files[path].content for path in hidden} == {"setup.ps1": "binary", "masked.py": "binary"}
    assert (files["rates.py"].old_path, files["deploy.sh"].mode) == ("old_rates.py", "made executable")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_patch_saved_on_windows_reads_the_same(encoding):
    files = await files_of(EDIT.decode().replace("\n", "\r\n").encode(encoding))
    assert list(files["app.py"].lines()) == [(" ", 1, 1, "keep"), ("-", 2, None, "-- old"), ("+", None, 2, "++ new")]


async def test_plain_diff_of_two_folders(tmp_path):
    Repo(tmp_path).write({"old/a b.py": "1\n", "new/a b.py": "2\n", "new/added.py": "3\n"})
    patch = await asyncio.to_thread(subprocess.run, ["diff", "-ruN", "old", "new"], cwd=tmp_path, capture_output=True)
    files = await files_of(patch.stdout)
    assert {path: file.status for path, file in files.items()} == {"a b.py": "modified", "added.py": "added"}


async def test_a_series_keeps_every_edit_of_a_file(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({})
    repo.commit({"app.py": "1\n"}, "Add the café\n\nIt opens soon.")
    repo.commit({"app.py": "2\n"})
    change, source = open_patch(repo.git("format-patch", "--stdout", "-2").encode(), "series")
    [file] = await source.diff()
    assert (change.title, change.description, file.status) == ("Add the café", "It opens soon.", "added")
    assert [line.mark + line.text for line in file.lines()] == ["+1", "-1", "+2"]


async def test_empty_input_is_an_empty_diff():
    assert await files_of(b"\n") == {}


@pytest.mark.parametrize(
    "data", [b"hello\n", bytes(range(256)), EDIT[:-8], EDIT[:26], EDIT + b"+extra\n", EDIT + b"diff --git a/x b/x\n"]
)
def test_a_damaged_patch_is_refused(data):
    with pytest.raises(BadInput, match=r"fix\.patch.*git diff"):
        open_patch(data, "fix.patch")
