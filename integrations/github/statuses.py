"""Tercet's commit status."""

import textwrap

from integrations.github.endpoints import Endpoints
from integrations.github.http.pagination import Listing
from integrations.github.payloads import CommitStatus, StatusState

CONTEXT = "tercet"
MAX_LENGTH = 140


async def set_status(at: Endpoints, head: str, state: StatusState, description: str) -> None:
    """Writes nothing if the commit has that status already."""
    wanted = CommitStatus(context=CONTEXT, state=state, description=acceptable(description))
    newest_first = await Listing(at.github, f"{at.repo}/commits/{head}/statuses", list[CommitStatus]).read()
    if next((each for each in newest_first if each.context == CONTEXT), None) != wanted:
        await at.write("POST", f"{at.repo}/statuses/{head}", wanted.model_dump())


def acceptable(description: str) -> str:
    """GitHub refuses a long description, and one with a character that takes four bytes."""
    return textwrap.shorten("".join(each for each in description if ord(each) <= 0xFFFF), MAX_LENGTH, placeholder="…")
