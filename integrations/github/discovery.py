"""All the repositories of one user or organisation."""

from contextlib import suppress

from integrations.forge import Forbidden, NotFound
from integrations.github.app import Installation
from integrations.github.http.client import GitHub
from integrations.github.http.pagination import Listing
from integrations.payloads import Repo
from review.errors import BadInput


async def owned_by(github: GitHub, owner: str) -> list[Repo]:
    """The owner's repositories that the client may see, less the archived ones."""
    found = {repo.id: repo for repo in await _visible(github, owner) if not repo.archived}
    return [repo for repo in found.values() if repo.full_name.lower().startswith(f"{owner.lower()}/")]


async def _visible(github: GitHub, owner: str) -> list[Repo]:
    if isinstance(github.identity, Installation):
        return await Listing(github, "/installation/repositories", list[Repo], under="repositories").read()
    with suppress(NotFound):
        return await Listing(github, f"/orgs/{owner}/repos", list[Repo]).read()
    try:
        found = await Listing(github, f"/users/{owner}/repos", list[Repo]).read()
    except NotFound:
        raise BadInput(f"GitHub shows no user or organisation {owner}. Check the name.") from None
    # A user's own list leaves out the private ones, even for that user's token.
    with suppress(Forbidden):
        found += await Listing(github, "/user/repos", list[Repo], affiliation="owner,collaborator").read()
    return found
