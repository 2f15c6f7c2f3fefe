"""The maps of a review's two commits, behind one thread of their own so that the event loop stays free."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import structlog

from codemap.code_map import CodeMap
from codemap.index import Index
from codemap.store import Store, open_store
from review.source import Source

MAX_FILES = 80
"""The most files read for one name. A review parses what it needs, and never waits for a whole index."""

Answer = TypeVar("Answer")


class ReviewMaps:
    """The code maps `before` and `after` a change, each opened when it is first used."""

    def __init__(self, source: Source, cache: Path) -> None:
        self._source, self._cache = source, cache
        self._opened = ExitStack()
        self._thread = ThreadPoolExecutor(1, "codemap")

    async def ask(self, question: Callable[["ReviewMaps"], Answer]) -> Answer:
        """Runs `question` on the maps' thread. `after` and `before` may be used only inside a question."""
        return await asyncio.wrap_future(self._thread.submit(contextvars.copy_context().run, question, self))

    @cached_property
    def after(self) -> CodeMap:
        return self._open(before=False)

    @cached_property
    def before(self) -> CodeMap:
        return self._open(before=True)

    async def aclose(self) -> None:
        closed = self._thread.submit(self._opened.close)
        self._thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(closed))

    @cached_property
    def _store(self) -> Store:
        store = self._opened.enter_context(closing(open_store(self._cache)))
        for fault in store.registry.faults:
            structlog.get_logger().warning("an added language is left out", fault=fault)
        return store

    def _open(self, *, before: bool) -> CodeMap:
        tree = self._source.tree(before=before)
        assert tree
        return CodeMap(Index(self._opened.enter_context(tree), self._store, MAX_FILES))
