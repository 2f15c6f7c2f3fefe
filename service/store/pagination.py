"""Lists that go by position, so that a page costs the same however much is stored."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

PAGE_SIZE = 25

Item = TypeVar("Item")


class Page(NamedTuple, Generic[Item]):
    items: list[Item]
    next: int | None


def next_position(rows: Sequence[dict[str, Any]], limit: int) -> int | None:
    """Where the next page starts, given up to one row more than the `limit`."""
    return rows[limit - 1]["position"] if rows[limit:] else None
