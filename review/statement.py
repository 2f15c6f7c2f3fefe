"""Reads what an author wrote in Markdown: the words that people see, and the issues that it refers to."""

import html
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from review.change import Change

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_CODE = re.compile(r"<(pre|code)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*)["'].*?(?:</a>|\Z)""", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_CHANGE_PAGE = re.compile(r"https?://(?P<site>.+?)(?:/-)?/(?P<kind>\w+)/\d+")
_TOKEN = re.compile(
    r"""(?P<closing>\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b:?)
      | (?<![\w/.-])(?:https?://(?P<site>[^\s#?]+?)(?:/-)?/(?:issues|work_items)/|(?P<name>(?:[\w.-]+/)+[\w.-]+)\#|\#|GH-)
            (?P<number>[1-9][0-9]{0,8})(?!\w)
      | (?P<filler>,|\b(?:and|issues?)\b)
      | https?://\S+ | \w+:? | \S""",
    re.IGNORECASE | re.VERBOSE,
)


def visible_words(markdown: str) -> list[str]:
    """The words that a reader sees."""
    return _text(_page(markdown)).split()


def references(change: Change, messages: Iterable[str] = ()) -> dict[int, bool]:
    """The numbers in its own repository that a pull request names, and whether it closes each. Those come first."""
    if not (home := _CHANGE_PAGE.fullmatch(change.url or "")):
        return {}
    own_names = {None, home["site"].lower(), change.repository.rpartition(":")[2].lower()}
    found: dict[int, bool] = {}
    for text in (change.title, change.description, *messages):
        for number, closes in _references(text, own_names, change.closing_words):
            found[number] = closes or found.get(number, False)
    if home["kind"].startswith("pull"):
        found.pop(change.pull_number, None)  # Pull requests and issues share one series of numbers.
    return dict(sorted(found.items(), key=lambda reference: not reference[1]))


def _references(markdown: str, own_names: set[str | None], closing: Collection[str]) -> Iterator[tuple[int, bool]]:
    # A link counts for where it leads: a bot's release notes show another project's issues as `#12`.
    prose = _text(_LINK.sub(r" \1 ", _CODE.sub(" … ", _page(markdown))))
    closes = False
    for token in _TOKEN.finditer(prose):
        if token["number"]:
            place = token["site"] or token["name"]
            if (place and place.lower()) in own_names:
                yield int(token["number"]), closes
        elif not token["filler"]:
            closes = bool(token["closing"]) or token[0].rstrip(":").lower() in closing


@lru_cache(maxsize=256)
def _page(markdown: str) -> str:
    """As HTML, where code and comments cannot be mistaken for each other, and without the comments."""
    from markdown_it import MarkdownIt  # Every command loads the review's values, and few need this.

    return _COMMENT.sub("", MarkdownIt().render(markdown.removeprefix("\ufeff")))


def _text(page: str) -> str:
    return html.unescape(_TAG.sub(" ", page))
