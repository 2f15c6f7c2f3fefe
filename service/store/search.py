"""Finds reviews by what people remember of them. Triggers keep the index, and a search reads only what it must."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from integrations.postgres.database import Queries
from review.change import Repository
from review.record import Status, Verdict
from review.value import Text, Value
from service.forges import KINDS
from service.store import repositories

MAX_TEXT_LENGTH = 500
LAST_POSITION = 2**63 - 1

_CHANGE_PAGES = "|".join(kind.change_page for kind in KINDS)
_NUMBER_MARKS = "".join(sorted({mark for kind in KINDS for mark in kind.number_marks}))
_ADDRESS = re.compile(rf"https?://(?P<name>.+?)(?:/-)?(?:{_CHANGE_PAGES})0*(?P<key>[0-9]+)(?:[./?#].*)?", re.IGNORECASE)
_PULL = re.compile(rf"\(?(?P<name>[^#]*)[{_NUMBER_MARKS}]0*(?P<key>[0-9]+)[).,:;]*")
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
        change = _PULL.fullmatch(part) or _BRANCH.fullmatch(part)
        if address := _ADDRESS.fullmatch(part):
            named.append(_ids_at(address["name"], known))
            keys.append(address["key"])
        elif "/" in part and (ids := _ids_named(part, known)):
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


def _ids_at(address: str, known: Sequence[Repository]) -> set[str]:
    """The ids of the repositories with the longest path that the address ends in. Its site may have a path too."""
    paths = {repository.id: repository.name.lower().rpartition(":")[2] for repository in known}
    longest = max((path for path in paths.values() if address.lower().endswith(f"/{path}")), key=len, default=None)
    return {repository_id for repository_id, path in paths.items() if path == longest}
