"""Finds reviews by what people remember of them. Triggers keep the index, and a search reads only what it must."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from integrations.postgres.database import Queries
from review.change import Repository
from review.record import Status, Verdict
from review.value import Text, Value
from service.store import repositories

MAX_TEXT_LENGTH = 500
LAST_POSITION = 2**63 - 1

_ADDRESS = re.compile(r"https?://.+/(?P<name>[^/]+/[^/]+)/pulls?/0*(?P<key>[0-9]+)(?:[./?#].*)?", re.IGNORECASE)
_PULL = re.compile(r"\(?(?P<name>[^#]*)#0*(?P<key>[0-9]+)[).,:;]*")
_BRANCH = re.compile(r"(?P<name>.+?)@(?P<key>.+)")


class Search(Value):
    """A review must match every part that is given."""

    text: Text = ""
    repository: Text = ""
    change: Text = ""
    """A pull request's number, or a local branch."""
    status: Status | None = None
    verdict: Verdict | None = None


class _Query(NamedTuple):
    repository_ids: set[str] | None
    """None if no repository is named."""
    change_keys: list[str]
    words: str


async def positions(database: Queries, search: Search, after: int | None, limit: int, oldest_first: bool) -> list[int]:
    """The positions of the first matching reviews beyond `after`."""
    step, first = (1, 0) if oldest_first else (-1, LAST_POSITION)
    start = first if after is None else min(after + step, LAST_POSITION)
    known = await repositories.known(database) if search.text or search.repository else []
    repository_ids, change_keys, words = _parse(search, known)
    if words and not (change_keys or repository_ids or any(map(str.isalnum, words))):
        return []
    rows = await database.rows(
        """SELECT position FROM unnest(%(repositories)s::text[]) repository, unnest(search(
               ARRAY(SELECT search_words(%(words)s)) || %(changes)s::text[]
                   || filter_term(repository, %(status)s, %(verdict)s), %(start)s, %(step)s, %(limit)s)) position
           ORDER BY position * %(step)s LIMIT %(limit)s""",
        repositories=[None] if repository_ids is None else [*repository_ids],
        words=words,
        changes=[f"#{key}" for key in change_keys],
        status=search.status,
        verdict=search.verdict,
        start=start,
        step=step,
        limit=limit,
    )
    return [row["position"] for row in rows]


def _parse(search: Search, known: Sequence[Repository]) -> _Query:
    """Tells the names of repositories and changes from mere words."""
    chosen = {repository.id for repository in known if repository.name.lower() == search.repository.lower()}
    named, keys, words = [chosen] if search.repository else [], [search.change] if search.change else [], []
    for part in (parts := search.text.split()):
        change = _ADDRESS.fullmatch(part) or _PULL.fullmatch(part) or _BRANCH.fullmatch(part)
        if "/" in part and (ids := _ids_named(part, known)):
            named.append(ids)
        elif change and ((ids := _ids_named(change["name"], known)) or "/" in change["name"]):
            named.append(ids)
            keys.append(change["key"])
        elif change and not change["name"] and len(parts) == 1:
            # Among words it stays a word, since a title may cite a pull request, as "Revert #12" does.
            keys.append(change["key"])
        else:
            words.append(part)
    return _Query(set.intersection(*named) if named else None, keys, " ".join(words))


def _ids_named(name: str, known: Sequence[Repository]) -> set[str]:
    """The ids of the repositories with this name, which may leave out the forge and the owner."""
    endings = (f"/{name.lower()}", f":{name.lower()}")
    return {repository.id for repository in known if f":{repository.name.lower()}".endswith(endings)}
