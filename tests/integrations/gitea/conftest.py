import pytest


@pytest.fixture
def repo(gitea_repo):
    return gitea_repo
