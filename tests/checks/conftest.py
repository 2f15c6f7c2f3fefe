from contextlib import AsyncExitStack
from itertools import count

import pytest

from integrations.git.checkout import open_checkout
from tests.repos import Repo


@pytest.fixture
async def change(tmp_path):
    """Opens the change from one set of files to another, as a source."""
    numbers = count()
    async with AsyncExitStack() as stack:

        async def open_change(before, after):
            repo = Repo(tmp_path / str(next(numbers)))
            repo.commit(before)
            repo.branch("change")
            repo.commit(after)
            _, source = await stack.enter_async_context(open_checkout(repo.path, base="main", head="change"))
            return source

        yield open_change
