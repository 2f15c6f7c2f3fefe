"""A strict, stateful GitLab on loopback, over real git repositories. It follows the Community Edition's source.

with FakeGitLab(folder) as gitlab:
    repo = gitlab.create("acme/web/shop", {"cart.py": "..."})
    pull = repo.open_pull({"cart.py": "..."})
    ...  # run the product with repo.settings
    assert len(pull.comments) == 1

Leaving the block fails the test if a client used an unknown route or parameter, or wrote a quick action.
"""

from tests.fakes.gitlab.server import FakeGitLab

__all__ = ["FakeGitLab"]
