"""A strict, stateful GitHub on loopback, over real git repositories.

with FakeGitHub(folder) as github:
    repo = github.create("acme/shop", {"cart.py": "..."})
    pull = repo.open_pull({"cart.py": "..."})
    ...  # run the product against github.url with github.token
    assert len(pull.comments) == 1
"""

from tests.fakes.github.server import FakeGitHub

__all__ = ["FakeGitHub"]
