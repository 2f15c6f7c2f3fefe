import pytest

from tests.repos import Repo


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
    monkeypatch.setattr("agents.caller.PAUSES", (0.01, 0.01))
