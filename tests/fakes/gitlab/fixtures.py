"""A fake GitLab for each test, and a project in a nested group on it."""

import pytest

from tests.fakes.github.sample import CART
from tests.fakes.gitlab import FakeGitLab


@pytest.fixture
def gitlab(tmp_path):
    with FakeGitLab(tmp_path / "gitlab") as fake:
        yield fake


@pytest.fixture
def gitlab_repo(gitlab):
    return gitlab.create("acme/web/shop", {"cart.py": CART})
