import gc
import os

import pytest

from tests.fakes.model import FakeModel
from tests.fakes.tls import Authority
from tests.repos import Repo
from tests.tester import Tercet

pytest_plugins = [
    "tests.console",
    "tests.postgres",
    "tests.proofs.fixtures",
    "tests.fakes.github.fixtures",
    "tests.fakes.gitlab.fixtures",
    "tests.gitea.fixtures",
    "tests.service.web.browser",
]

FOREIGN = ("ANTHROPIC_", "OPENAI_", "GITHUB_", "GITEA_", "GITLAB_", "LANGSMITH_", "LANGCHAIN_", "TERCET_")


def pytest_configure():
    gc.set_threshold(200_000, 20, 20)  # As the `tercet` command does. Here it speeds up the SDKs' imports.


def pytest_sessionfinish():
    """Finds unclosed resources in one search for garbage. pytest and Python would search the SDKs many times."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def loopback_only(tmp_path_factory):
    """Spares each new client a parse of every public authority, and each request a search for a proxy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(Authority(tmp_path_factory.mktemp("trust")).file))
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(autouse=True)
def no_real_credentials(monkeypatch):
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        monkeypatch.delenv(name)


@pytest.fixture
def model():
    with FakeModel() as fake:
        yield fake


@pytest.fixture
def tercet(tmp_path, model):
    """The command with a model, and with no database or GitHub."""
    nowhere = "http://127.0.0.1:1"
    unpaced = {"TERCET_GITHUB_READS_PER_MINUTE": 0, "TERCET_GITHUB_WRITES_PER_MINUTE": 0}
    settings = {"ANTHROPIC_API_KEY": model.key, "ANTHROPIC_BASE_URL": model.url, "GITHUB_API_URL": nowhere}
    with Tercet(tmp_path, TERCET_HOME=tmp_path / "home", **settings, **unpaced) as tester:
        yield tester


@pytest.fixture
def daemon(tercet, database_url, repo):
    """The command, set up to watch `repo`."""
    tercet.env |= repo.settings | {
        "TERCET_DATABASE_URL": database_url,
        "TERCET_REPOS": repo.name,
        "TERCET_LISTEN": "127.0.0.1:0",
        "TERCET_POLL_SECONDS": "0.1",
        "TERCET_SETTLE_SECONDS": "0",
    }
    yield tercet
    tercet.stop_all()


@pytest.fixture
def shop(tmp_path):
    """A checkout on the branch `change`, with nothing changed yet."""
    repo = Repo(tmp_path / "shop")
    repo.commit({"cart.py": "def checkout(prices):\n    assert prices, 'the cart is empty'\n"})
    repo.branch("change")
    return repo


@pytest.fixture
def online(tercet, github):
    tercet.env |= {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": github.token}
    return tercet


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr("agents.calls.caller.PAUSES", (0.01, 0.01))
