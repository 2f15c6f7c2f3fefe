"""A list that GitHub gives in pages."""

import re
from typing import Generic, NamedTuple, TypeVar, get_args
from urllib.parse import urlencode

from integrations.answers import Vital, never
from integrations.github.http.client import GitHub
from review.value import Value

PAGE_SIZE = 100

V = TypeVar("V", bound=Value)


class Page(NamedTuple, Generic[V]):
    items: list[V]
    etag: str | None
    following: str | None


class Listing(Generic[V]):
    """Keep one and read it again: a page that has not changed then costs nothing of the rate limit."""

    def __init__(self, github: GitHub, path: str, shape: type[list[V]], under: str = "", **query: str) -> None:
        """`under` names the field that holds the list, where GitHub wraps it in an object."""
        self._github = github
        self._url = f"{path}?{urlencode({**query, 'per_page': PAGE_SIZE})}"
        self._shape: type[V] = get_args(shape)[0]
        self._under = under
        self._pages: dict[str, Page[V]] = {}

    async def read(self, *, polling: bool = False, vital: Vital = never) -> list[V]:
        """Every item but the damaged ones. Raises `Unreadable` if one of those is `vital`."""
        pages: dict[str, Page[V]] = {}
        url: str | None = self._url
        while url and url not in pages:
            pages[url] = await self._page(url, polling, vital)
            url = pages[url].following
        self._pages = pages
        return [item for page in pages.values() for item in page.items]

    async def _page(self, url: str, polling: bool, vital: Vital) -> Page[V]:
        known = self._pages.get(url)
        response = await self._github.send("GET", url, etag=known.etag if known else None, polling=polling)
        if known and response.status == 304:
            return known
        items, length = response.items(self._shape, self._under, vital)
        link = re.search(r'<([^>]+)>;\s*rel="next"', response.headers.get("link", ""))
        # A full last page keeps its ETag when another page appears behind it.
        may_hide_more = not link and length == PAGE_SIZE
        return Page(items, None if may_hide_more else response.headers.get("etag"), link[1] if link else None)
