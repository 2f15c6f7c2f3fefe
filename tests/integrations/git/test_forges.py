import asyncio
import base64
import os
import shutil

import pytest

from integrations.git.local import LocalForge
from integrations.git.mirror import Mirror
from integrations.github.kind import GITHUB
from review.change import Change
from review.errors import AccessDenied, BadInput, Outage
from tests.repos import Repo


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"rules.yml": "strict\n"})
    repo.branch("change")
    repo.commit({"app.py": "one\n"}, "Add the app")
    repo.git("update-ref", "refs/pull/7/head", "HEAD")
    repo.switch("main")
    return repo


@pytest.fixture
def pull(repo):
    return Change(repository="team/shop", number=7, head=repo.git("rev-parse", "change"), target="main")


async def look(opening):
    async with opening as (change, source):
        return change, [file.path for file in await source.diff()], await source.read_trusted("rules.yml")


async def test_a_local_branch_is_a_change_until_it_is_merged(repo):
    forge = await LocalForge.open(repo.path)
    [change] = await forge.open_changes()
    assert (change.branch, change.target, change.title) == ("change", "main", "Add the app")
    repo.commit({"rules.yml": "stricter\n"})
    assert await forge.current(change) == change
    assert await look(forge.checkout(change)) == (change, ["app.py"], b"stricter\n")
    repo.git("merge", "change")
    assert (await forge.current(change), await forge.open_changes()) == (None, [])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
async def test_a_repository_of_another_user_can_be_served(repo):
    for path in [repo.path, *repo.path.rglob("*")]:
        os.chown(path, 12345, 12345)
    forge = await LocalForge.open(repo.path)
    [change] = await forge.open_changes()
    assert (await look(forge.checkout(change)))[1] == ["app.py"]


async def test_reviews_share_a_mirror_and_reopen_without_the_network(repo, pull, tmp_path):
    mirrors = [Mirror(tmp_path / "mirror", repo.path.as_uri(), GITHUB) for _ in range(3)]
    seen = await asyncio.gather(*(look(mirror.open(pull, None)) for mirror in mirrors))
    assert seen == [(pull.but(base=repo.git("rev-parse", "main")), ["app.py"], b"strict\n")] * 3
    shutil.rmtree(repo.path)
    assert await look(mirrors[0].open(seen[0][0], None)) == seen[0]


@pytest.mark.parametrize("ref_change", [("refs/pull/7/head", "main"), ("-d", "refs/pull/7/head")])
async def test_the_head_is_fetched_when_its_ref_lags(repo, pull, tmp_path, ref_change):
    repo.git("update-ref", *ref_change)
    assert (await look(Mirror(tmp_path / "mirror", repo.path.as_uri(), GITHUB).open(pull, None)))[1] == ["app.py"]


async def test_what_a_killed_git_left_is_cleared(repo, pull, tmp_path):
    (tmp_path / "mirror/refs/pull/7").mkdir(parents=True)
    for name in ("config.lock", "HEAD.lock", "refs/pull/7/head.lock"):
        (tmp_path / "mirror" / name).touch()
    assert (await look(Mirror(tmp_path / "mirror", repo.path.as_uri(), GITHUB).open(pull, None)))[1] == ["app.py"]


async def test_a_missing_target_is_not_an_outage(repo, pull, tmp_path):
    with pytest.raises(BadInput, match="no branch gone"):
        await look(Mirror(tmp_path / "mirror", repo.path.as_uri(), GITHUB).open(pull.but(target="gone"), None))


@pytest.mark.parametrize(("status", "kind"), [(401, AccessDenied), (404, AccessDenied), (503, Outage)])
async def test_a_refusal_is_told_from_an_outage_and_hides_the_token(pull, tmp_path, monkeypatch, status, kind):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    requests = []

    async def answer(reader, writer):
        requests.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(f"HTTP/1.1 {status} No\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode())
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1") as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/team/shop.git"
        with pytest.raises(Outage) as failure:
            await look(Mirror(tmp_path / "mirror", url, GITHUB).open(pull, "sesame"))
    login = base64.b64encode(b"x-access-token:sesame")
    assert failure.type is kind
    assert login in requests[0]
    assert "sesame" not in str(failure.value)
    assert login.decode() not in str(failure.value)


async def test_cancelling_a_review_ends_its_fetch(pull, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    connections = asyncio.Queue()
    async with await asyncio.start_server(lambda *ends: connections.put_nowait(ends), "127.0.0.1") as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/team/shop.git"
        review = asyncio.create_task(look(Mirror(tmp_path / "mirror", url, GITHUB).open(pull, None)))
        async with asyncio.timeout(20):
            reader, writer = await connections.get()
            review.cancel()
            await reader.read()
            await asyncio.wait([review])
        writer.close()
    assert review.cancelled()
