"""Where changes come from."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from review.change import Change, Repository
from review.source import Source


class Forge(Protocol):
    """One repository, on GitHub or on disk."""

    @property
    def repository(self) -> Repository: ...

    async def open_changes(self) -> Sequence[Change]:
        """Every open change, drafts too, most recently updated first. Cheap when nothing has moved."""

    async def current(self, change: Change) -> Change | None:
        """The change as it is this moment, or None if it has been closed."""

    def checkout(self, change: Change) -> AbstractAsyncContextManager[tuple[Change, Source]]:
        """The change with its merge base filled in, and its code. No work tree is made."""
