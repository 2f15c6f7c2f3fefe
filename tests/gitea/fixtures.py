"""One Gitea for each test process, and an organisation of its own for each test."""

import pytest

from review.errors import BadInput
from service.demo.server import find_gitea, private_gitea
from tests.fakes.github.sample import CART
from tests.gitea.people import Gitea
from tests.gitea.proxy import Proxy
from tests.gitea.repos import Repo


@pytest.fixture(scope="session")
def gitea_program():
    try:
        return find_gitea()
    except BadInput as missing:
        pytest.skip(f"NOT RUN AGAINST GITEA. {missing}")


@pytest.fixture(scope="session")
def gitea(gitea_program):
    with private_gitea() as site, Gitea(site) as server:
        yield server


@pytest.fixture
def gitea_repo(gitea):
    return Repo.create(gitea, gitea.new_organisation(), "shop", {"cart.py": CART})


@pytest.fixture
def proxy(gitea, daemon):
    """Stands between the daemon and Gitea."""
    with Proxy(gitea.url) as between:
        daemon.env["GITEA_URL"] = between.url
        yield between
