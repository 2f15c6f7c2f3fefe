import asyncio
import re
import subprocess
from dataclasses import replace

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


@pytest.mark.parametrize("padding", [" ", "  ", "   "])
async def test_spaces_after_a_patchs_headers_are_no_part_of_a_path(tmp_path, padding):
    repo, _ = awkward(tmp_path / "repo")
    patch = repo.git("diff", "main") + "\n"
    padded = re.sub(r"(?m)^(diff --git|---|\+\+\+|rename|new|old|deleted|index|Binary) .*", rf"\g<0>{padding}", patch)
    clean, read = [
        {path: replace(file, fingerprint="") for path, file in (await files_of(text.encode())).items()}
        for text in (patch, padded)
    ]
    assert read == clean


@pytest.mark.parametrize("after", ["  ", "    2026-01-02 03:04:05.000000000 +0000", " \r"])
async def test_padding_or_a_date_after_spaces_is_no_part_of_a_path(after):
    assert (await files_of(EDIT.replace(b"app.py", b"app.py" + after.encode()))).keys() == {"app.py"}


async def test_a_name_that_really_ends_in_a_space_keeps_it(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({"odd ": "1\n"})
    assert (await files_of(repo.git("show").encode())).keys() == {"odd "}


@pytest.mark.parametrize(("on", "off"), [("\x1b[1;32m", "\x1b[0;0m"), ("\x1b[38:5:2m", "\x1b(B\x1b[m")])
async def test_a_patch_coloured_by_another_tool_reads_the_same(on, off):
    coloured = re.sub(r"(?m)^[-+].*", lambda row: on + row[0] + off, EDIT.decode())
    assert await files_of(coloured.encode()) == await files_of(EDIT)


def test_a_coloured_word_diff_is_refused_and_the_colour_named(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({"app.py": "    allow = False\n"})
    repo.commit({"app.py": "    allow = True\n"})
    with pytest.raises(BadInput, match=r"colour codes.*--no-color"):
        open_patch(repo.git("show", "--color-words").encode(), "fix.patch")


def test_carriage_returns_in_place_of_line_feeds_are_named():
    with pytest.raises(BadInput, match="carriage return"):
        open_patch(EDIT.replace(b"\n", b"\r"), "fix.patch")
