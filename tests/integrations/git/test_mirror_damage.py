"""A mirror is a cache, so no damage to it outlasts one attempt."""

import os
import shutil

import pytest

from integrations.git.mirror import Mirror
from integrations.github.kind import GITHUB
from review.change import Change
from review.errors import AccessDenied, BadInput, Outage
from tests.fakes.model import FakeModel
from tests.fakes.tls import Authority
from tests.repos import Repo


def overwrite(pattern, content=b""):
    def damage(folder):
        files = [file for file in folder.glob(pattern) if file.is_file()]
        assert files
        for file in files:
            file.unlink()
            file.write_bytes(content)

    return damage


def replace_with_file(path):
    shutil.rmtree(path)
    path.write_text("no folder")


def replace_with_folder(path):
    path.unlink()
    path.mkdir()


DAMAGE = {
    "empty HEAD": overwrite("HEAD"),
    "empty loose objects": overwrite("objects/??/*"),
    "empty packs": overwrite("objects/pack/*.pack"),
    "garbled pack indexes": overwrite("objects/pack/*.idx", b"junk"),
    "no packs": lambda folder: shutil.rmtree(folder / "objects/pack"),
    "no objects": lambda folder: shutil.rmtree(folder / "objects"),
    "empty refs": overwrite("refs/**/*"),
    "refs to nothing": overwrite("refs/**/*", b"a" * 40 + b"\n"),
    "no refs": lambda folder: shutil.rmtree(folder / "refs"),
    "garbled packed refs": lambda folder: (folder / "packed-refs").write_text("junk"),
    "garbled config": overwrite("config", b"[junk"),
    "every file empty": overwrite("**/*"),
    "a file for the folder": replace_with_file,
    "a file for the objects": lambda folder: replace_with_file(folder / "objects"),
    "a folder for the lock": lambda folder: replace_with_folder(folder / "writer"),
    "a folder for the seal": lambda folder: replace_with_folder(folder / "ready"),
}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    # Git keeps a fetch of a hundred objects as a pack, and a smaller one loose.
    repo.commit({f"{number}.txt": str(number) for number in range(101)})
    return repo


@pytest.fixture
def mirror(repo, tmp_path):
    return Mirror(tmp_path / "mirror", repo.path.as_uri(), GITHUB)


@pytest.fixture
async def fetched(repo, mirror):
    await read(mirror, await mirror.default_branch("team/shop", None))
    repo.branch("change")
    head = repo.commit({"0.txt": "edited"})
    repo.git("update-ref", "refs/pull/7/head", head)
    return (await read(mirror, Change(repository="team/shop", number=7, head=head, target="main")))[0]


async def read(mirror, change):
    async with mirror.open(change, None) as (opened, source):
        return opened, [line.text for file in await source.diff() for line in file.lines()]


@pytest.mark.parametrize("reopened", [True, False], ids=["reopened", "new"])
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
async def test_a_damaged_mirror_is_fetched_afresh(mirror, fetched, tmp_path, damage, reopened):
    damage(tmp_path / "mirror")
    assert await read(mirror, fetched if reopened else fetched.but(base=None)) == (fetched, ["0", "edited"])


async def test_damage_that_leaves_no_trace_costs_one_attempt(repo, mirror, fetched, tmp_path):
    blob = repo.git("rev-parse", "change:0.txt")
    file = tmp_path / "mirror/objects" / blob[:2] / blob[2:]
    was = file.stat()
    file.chmod(0o644)
    file.write_bytes(bytes(was.st_size))
    file.chmod(was.st_mode)
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    with pytest.raises(Outage, match="was damaged"):
        await read(mirror, fetched)
    assert await read(mirror, fetched) == (fetched, ["0", "edited"])


async def test_a_sound_mirror_is_kept_though_its_seal_is_not(repo, mirror, fetched, tmp_path):
    (tmp_path / "mirror/ready").write_text("")
    shutil.rmtree(repo.path)
    assert await read(mirror, fetched) == (fetched, ["0", "edited"])


async def test_a_merge_base_is_known_without_the_network_only_for_what_was_fetched(mirror, fetched, tmp_path):
    current = fetched.but(target_hint=fetched.base)
    assert await mirror.fetched_merge_base(current) == fetched.base
    assert await mirror.fetched_merge_base(fetched.but(target_hint="a" * 40)) is None
    DAMAGE["empty HEAD"](tmp_path / "mirror")
    assert await mirror.fetched_merge_base(current) is None


async def test_a_private_certificate_authority_is_named_with_its_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("GIT_SSL_CAINFO", raising=False)
    authority, change = Authority(tmp_path), Change(repository="team/shop", head="a" * 40, target="main")
    with FakeModel(authority.context()) as server:
        mirror = Mirror(tmp_path / "mirror", f"{server.url}/shop.git", GITHUB)
        with pytest.raises(AccessDenied, match=r"private certificate authority.*GIT_SSL_CAINFO"):
            await read(mirror, change)
        with pytest.raises(BadInput, match=r"private certificate authority.*GIT_SSL_CAINFO"):
            await mirror.default_branch("team/shop", None)
        monkeypatch.setenv("GIT_SSL_CAINFO", str(tmp_path / "missing.pem"))
        with pytest.raises(AccessDenied, match="GIT_SSL_CAINFO to a PEM file that exists"):
            await read(mirror, change)
        monkeypatch.setenv("GIT_SSL_CAINFO", str(authority.file))
        with pytest.raises(Outage) as not_a_git_server:
            await read(mirror, change)
        assert "certificate" not in str(not_a_git_server.value).replace(str(tmp_path), "")
