"""`FileDiff.patch` tells any two changes of a file apart, and nothing else."""

import pytest

from checks.masking import MaskedSource
from integrations.git.checkout import open_checkout
from integrations.git.patch import open_patch
from review.diff import MAX_FILE_BYTES
from tests.repos import Repo

FILLER = "".join(f"line {number}\n" for number in range(20))
LOOK_ALIKES = {
    "an undecodable byte": (b"name = '\xe9'\n", "name = 'é'\n".encode()),
    "a NUL": (b"x = 1 # " + b"-" * 99 + b"\0\n", b"x = 1 # " + b"-" * 99 + "\ufffd\n".encode()),
    "a carriage return": (b"x = 1\n", b"x = 1\r\n"),
    "the last newline": (b"x = 1\n", b"x = 1"),
    "a byte order mark": (b"x = 1\n", b"\xef\xbb\xbfx = 1\n"),
}
UNSHOWN = {
    "a lone surrogate": (b"\xff\xfex\0\0\xd8\n\0", b"\xff\xfex\0\1\xd8\n\0"),
    "binary data": (bytes(99) + b"1", bytes(99) + b"2"),
    "a large file": (b"1" * (MAX_FILE_BYTES + 1), b"2" * (MAX_FILE_BYTES + 1)),
}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"z.txt": FILLER})
    return repo


async def patch(repo, path, base="main"):
    async with open_checkout(repo.path, base=base, head="HEAD") as (_, source):
        real, masked = [{file.path: file.patch for file in await s.diff()} for s in (source, MaskedSource(source))]
        assert real == masked
        return real[path]


@pytest.mark.parametrize("versions", (LOOK_ALIKES | UNSHOWN).values(), ids=LOOK_ALIKES | UNSHOWN)
async def test_versions_that_read_alike_hash_differently(repo, versions):
    repo.branch("change")
    patches = set()
    for version in versions:
        repo.commit({"a.py": version})
        patches.add(await patch(repo, "a.py"))
    assert len(patches) == 2


@pytest.mark.parametrize("versions", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
async def test_patches_that_read_alike_hash_differently(repo, versions):
    repo.branch("change")
    patches = set()
    for version in versions:
        repo.commit({"a.py": version})
        repo.git("diff", "--text", "main", f"--output={repo.path.parent / 'a.patch'}")
        [file] = await open_patch((repo.path.parent / "a.patch").read_bytes(), "a.patch")[1].diff()
        patches.add(file.patch)
    assert len(patches) == 2


@pytest.mark.parametrize("mode", ["100644", "160000"])
async def test_what_has_no_hunks_is_known_by_both_versions(repo, mode):
    commits = []
    for number in range(3):
        repo.write({"data": bytes(99) + bytes([number])})
        repo.git("update-index", "--add", "--cacheinfo", f"{mode},{repo.git('hash-object', '-w', 'data')},data")
        repo.git("commit", "--message", "Update")
        commits.append(repo.git("rev-parse", "HEAD"))
    assert await patch(repo, "data", commits[0]) != await patch(repo, "data", commits[1])


async def test_a_rebase_and_other_files_leave_the_hash_alone(repo):
    repo.commit({"a.py": FILLER})
    repo.branch("change")
    repo.commit({"a.py": FILLER + "x = 1\n"})
    before = await patch(repo, "a.py")
    repo.commit({"z.txt": "other\n"})
    repo.switch("main")
    repo.commit({"a.py": "def first():\n" + FILLER})
    repo.git("rebase", "main", "change")
    assert await patch(repo, "a.py") == before
