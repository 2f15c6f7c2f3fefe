"""Fixtures for the tests that talk to the fake through the real client."""

import pytest

from integrations.github.server import GitHubServer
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
    servers = []

    async def open_forge(token=github.token, name="acme/shop", url=github.url):
        servers.append(GitHubServer(url, token, tmp_path / "mirrors"))
        return await servers[-1].open(name)

    yield open_forge
    for server in servers:
        await server.close()


@pytest.fixture
async def forge(connect):
    return await connect()
