import pytest

from tests.fakes.github.sample import CART


@pytest.fixture(params=["github", "gitea"])
def repo(request):
    if request.param == "gitea":
        return request.getfixturevalue("gitea_repo")
    shop = request.getfixturevalue("github").create("acme/shop", {"cart.py": CART})
    shop.roles |= {"lead": "write", "stranger": "read"}
    return shop
