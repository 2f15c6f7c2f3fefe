"""The search and the filters in a request's address, for the page and the API alike."""

from typing import Annotated

from fastapi import Depends, Query
from pydantic import BeforeValidator

from review.record import Status, Verdict
from service.store.search import MAX_TEXT_LENGTH, Search

_SEARCHED = "A pull request's number, name or address, or the beginnings of words, of a commit's id or of a review's."

# A form sends "any" as an empty value.
_Status = Annotated[Status | None, BeforeValidator(lambda given: given.lower() or None)]
_Verdict = Annotated[Verdict | None, BeforeValidator(lambda given: given.upper() or None)]


async def _search(
    q: Annotated[str, Query(max_length=MAX_TEXT_LENGTH, description=_SEARCHED)] = "",
    repository: Annotated[str, Query(description="Its whole name.")] = "",
    change: Annotated[str, Query(description="A pull request's number, or a local branch.")] = "",
    status: _Status = None,
    verdict: _Verdict = None,
) -> Search:
    return Search(text=q.strip(), repository=repository, change=change, status=status, verdict=verdict)


SearchQuery = Annotated[Search, Depends(_search)]


def parameters(search: Search) -> dict[str, str]:
    """What an address needs to ask for the same again."""
    given = search.model_dump(exclude_defaults=True)
    return {"q" if name == "text" else name: value for name, value in given.items()}
