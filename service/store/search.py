"""Finds reviews by what people remember of them. Triggers keep the index, and a search reads only what it must."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from integrations.postgres.database import Queries
from review.change import Repository
from review.record import Status, Verdict
from review.value import Text, Value, digest
from service.store import repositories

MAX_TEXT_LENGTH = 500
LAST_POSITION = 2**63 - 1

_ADDRESS = re.compile(r"https?://.+/(?P<name>[^/]+/[^/]+)/pulls?/0*(?P<key>[0-9]+)(?:[./?#].*)?", re.IGNORECASE)
_PULL = re.compile(r"\(?(?P<name>[^#]*)#0*(?P<key>[0-9]+)[).,:;]*")
_BRANCH = re.compile(r"(?P<name>.+?)@(?P<key>.+)")
_HASH = re.compile(r"[0-9a-f]{4,}")

Terms = list[str]
"""A review must have one of them. None can, if there are none."""


class Search(Value):
    """A review must match every part that is given."""

    text: Text = ""
    repository: Text = ""
    change: Text = ""
    """A pull request's number, or a local branch."""
    status: Status | None = None
    verdict: Verdict | None = None


class _Understood(NamedTuple):
    named: list[Terms]
    """The repositories and changes that the text names."""
    rest: str


async def positions(database: Queries, search: Search, after: int | None, most: int, oldest_first: bool) -> list[int]:
    """The positions of the first matching reviews beyond `after`."""
    step = 1 if oldest_first else -1
    start = min(after + step, LAST_POSITION) if after is not None else 0 if oldest_first else LAST_POSITION
    if not (wanted := await _wanted(database, search)):
        beyond, order = (">=", "ASC") if oldest_first else ("<=", "DESC")
        query = f"SELECT position FROM reviews WHERE position {beyond} %(start)s ORDER BY 1 {order} LIMIT %(most)s"
        return [row["position"] for row in await database.rows(query, start=start, most=most)]
    if not all(wanted):
        return []
    rows = await database.rows(
        "SELECT unnest(search(%(pattern)s, %(start)s, %(step)s, %(most)s)) AS position",
        pattern=" & ".join(f"({' | '.join(terms)})" for terms in wanted),
        start=start,
        step=step,
        most=most,
    )
    return [row["position"] for row in rows]


async def _wanted(database: Queries, search: Search) -> list[Terms]:
    known = await repositories.known(database) if search.text or search.repository else []
    wanted, rest = _understand(search.text, known)
    if rest:
        # The database splits and folds the words, as it did those that it stored.
        rows = await database.rows("SELECT unnest(search_words(%(text)s)) AS word", text=rest)
        wanted += [_word(row["word"]) for row in rows]
    if search.text.strip() and not wanted:
        return [[]]
    if search.repository:
        wanted.append(_repositories(repo for repo in known if repo.name.lower() == search.repository.lower()))
    exact = {"change": search.change, "status": search.status, "verdict": search.verdict}
    return wanted + [[_key(field, value)] for field, value in exact.items() if value]


def _understand(text: str, known: Sequence[Repository]) -> _Understood:
    named, rest = [], []
    for part in text.split():
        pull, branch = _ADDRESS.fullmatch(part) or _PULL.fullmatch(part), _BRANCH.fullmatch(part)
        if "/" in part and (meant := _called(part, known)):
            named.append(meant)
        elif pull and not pull["name"]:
            # A title may cite a pull request too, as in "Revert #12". Among other words, it is taken for one of them.
            named.append([_key("change", pull["key"])] if part == text.strip() else _word(pull["key"]))
        elif (change := pull or branch) and ((meant := _called(change["name"], known)) or "/" in change["name"]):
            named += [meant, [_key("change", change["key"])]]
        else:
            rest.append(part)
    return _Understood(named, " ".join(rest))


def _called(name: str, known: Sequence[Repository]) -> Terms:
    """The repositories with this name, which may leave out the forge and the owner."""
    endings = (f"/{name.lower()}", f":{name.lower()}")
    return _repositories(repository for repository in known if f":{repository.name.lower()}".endswith(endings))


def _repositories(meant: Iterable[Repository]) -> Terms:
    return [_key("repository", repository.id) for repository in meant]


def _word(word: str) -> Terms:
    """A word may be the beginning of one, of a commit's id, or of a review's. A number stands only for itself."""
    terms = [_term(word), _key("change", word)] if word.isdigit() else [f"{_term(word)}:*"]
    return [*terms, f"{_term('@' + word)}:*"] if _HASH.fullmatch(word) else terms


def _key(field: str, value: str) -> str:
    """The term that `search_key` makes in the database."""
    return _term("=" + digest(f"{field} {value}"))


def _term(lexeme: str) -> str:
    """Only letters, digits and hashes get here, so nothing that a person typed can act as an operator."""
    return f"'%1$s {lexeme}'"
