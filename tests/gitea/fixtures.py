"""One Gitea for each test process, and an organisation of its own for each test."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest

from review.errors import BadInput
from service.demo.server import CONFIG, find_gitea, private_gitea
from tests.fakes.github.sample import CART
from tests.gitea.hooks import lean_hooks
from tests.gitea.people import Gitea
from tests.gitea.proxy import Proxy
from tests.gitea.repos import Repo


@pytest.fixture(scope="session")
def gitea_program():
    try:
        return find_gitea()
    except BadInput as missing:
        pytest.skip(f"NOT RUN AGAINST GITEA. {missing}")


@contextmanager
def start_gitea():
    with lean_hooks() as hooks, ExitStack() as stack:
        with patch("service.demo.server.CONFIG", f"{CONFIG}[git.config]\ncore.hooksPath = {hooks}\n"):
            site = stack.enter_context(private_gitea())
        yield stack.enter_context(Gitea(site))


@pytest.fixture(scope="session")
def gitea(gitea_program):
    with start_gitea() as started:
        yield started


@pytest.fixture
def gitea_repo(gitea):
    return Repo.create(gitea, gitea.new_organisation(), "shop", {"cart.py": CART})


@pytest.fixture
def proxy(gitea, daemon):
    """Stands between the daemon and Gitea."""
    with Proxy(gitea.url) as between:
        daemon.env["GITEA_URL"] = between.url
        yield between
