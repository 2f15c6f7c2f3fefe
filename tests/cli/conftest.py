import pytest

from tests.repos import Repo


@pytest.fixture
def checkout(tmp_path):
    """A checkout on the branch `change`, with an old flaw and nothing changed yet."""
    repo = Repo(tmp_path / "shop")
    repo.commit({"cart.py": "import os\n\nLIMIT = 3\n", "lib/cart.py": "import sys\n"})
    repo.branch("change")
    return repo
