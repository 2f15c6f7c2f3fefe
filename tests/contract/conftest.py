import pytest

from tests.fakes.github.sample import CART


@pytest.fixture(params=["github", "gitea", "gitlab"])
def repo(request):
    if request.param != "github":
        return request.getfixturevalue(f"{request.param}_repo")
    shop = request.getfixturevalue("github").create("acme/shop", {"cart.py": CART})
    shop.roles |= {"lead": "write", "stranger": "read"}
    return shop
