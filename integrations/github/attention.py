"""Labels and review requests, which put a pull request on people's lists."""

from contextlib import suppress
from urllib.parse import quote

from integrations.github.endpoints import Endpoints
from integrations.github.http.errors import NotFound


async def add_label(at: Endpoints, name: str) -> None:
    await at.write("POST", f"{at.issue}/labels", {"labels": [name]})


async def remove_label(at: Endpoints, name: str) -> None:
    with suppress(NotFound):
        await at.write("DELETE", f"{at.issue}/labels/{quote(name, safe='')}")


async def request_review(at: Endpoints, reviewer: str) -> None:
    """`reviewer` is a login or `org/team`. One at a time, since one bad name fails a whole request."""
    _, is_team, name = reviewer.rpartition("/")
    await at.write("POST", f"{at.pull}/requested_reviewers", {"team_reviewers" if is_team else "reviewers": [name]})
