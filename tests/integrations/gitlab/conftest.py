from datetime import timedelta

import pytest

from integrations.gitlab.server import GitLabServer


@pytest.fixture
def repo(gitlab_repo):
    return gitlab_repo


@pytest.fixture
async def server(gitlab, tmp_path):
    opened = GitLabServer(gitlab.url, gitlab.token, tmp_path / "mirrors")
    yield opened
    await opened.close()


@pytest.fixture
async def host(server, repo):
    return await server.open(repo.path)


@pytest.fixture
async def listen(host):
    """Polls, and returns all that the feeds have."""
    feeds = host.comment_feeds()
    since = feeds[0].now() - timedelta(minutes=1)

    async def poll():
        await host.open_changes()
        return [comment for feed in feeds if (found := await feed.read(since)) for comment in found[0]]

    return poll
