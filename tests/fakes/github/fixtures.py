"""Fixtures for the tests that talk to the fake through the real client."""

import pytest

from integrations.github.forge import GitHubForge
from integrations.github.http.client import GitHub
from tests.fakes.github import FakeGitHub
from tests.fakes.github.sample import CART, EDITED_CART


@pytest.fixture
def github(tmp_path):
    with FakeGitHub(tmp_path / "github") as fake:
        yield fake


@pytest.fixture
def repo(github):
    return github.create("acme/shop", {"cart.py": CART})


@pytest.fixture
def pull(repo):
    return repo.open_pull({"cart.py": EDITED_CART})


@pytest.fixture
async def connect(github, repo, tmp_path):
    clients = []

    async def open_forge(token=github.token, name="acme/shop", url=github.url):
        clients.append(GitHub(url, token, tmp_path / "mirrors"))
        return await GitHubForge.open(clients[-1], name)

    yield open_forge
    for client in clients:
        await client.close()


@pytest.fixture
async def forge(connect):
    return await connect()
