"""What the token or the App lacks on a repository, as far as reading can tell."""

from urllib.parse import quote

from pydantic import AliasPath, Field

from integrations.forge import Forbidden
from integrations.github.access import NEEDS_PUSH
from integrations.github.app import Installation
from integrations.github.http.client import GitHub
from review.errors import Outage, TercetError
from review.value import Value

FINE_GRAINED = (
    "A fine-grained token acts only for its resource owner, and not where its account is only a collaborator. "
    "Use an App, or a classic token with the scope repo."
)


class _Access(Value):
    private: bool
    push: bool = Field(True, validation_alias=AliasPath("permissions", "push"))
    owner: str = Field(validation_alias=AliasPath("owner", "login"))
    owner_type: str = Field(validation_alias=AliasPath("owner", "type"))


async def missing(github: GitHub, name: str, *, posts: bool, gates: bool) -> list[str]:
    if not isinstance(installation := github.identity, Installation):
        return await _missing_from_token(github, name, posts=posts, gates=gates)
    needed = {"contents": "read", "pull_requests": "write" if posts else "read"} | (
        {"checks": "write"} if gates else {}
    )
    given = await installation.permissions()
    return [
        f"The App lacks {scope}: {level} on {name}. "
        "Add it in the App's settings, and accept the change where it is installed."
        for scope, level in needed.items()
        if given.get(scope) not in (level, "write")
    ]


async def _missing_from_token(github: GitHub, name: str, *, posts: bool, gates: bool) -> list[str]:
    """Tries each read that a review needs. GitHub does not say what a fine-grained token may write."""
    response = await github.send("GET", f"/repos/{name}")
    access = response.parse(_Access)
    lists = {"contents": "commits", "pull_requests": "pulls"} | ({"statuses": "commits/HEAD/statuses"} if gates else {})
    faults = [
        f"The token may not read the {scope.replace('_', ' ')} of {name}. Give it the permission {scope}."
        for scope, path in lists.items()
        if await _is_forbidden(github, f"/repos/{name}/{path}?per_page=1")
    ]
    if posts and (scopes := response.headers.get("x-oauth-scopes")) is not None:
        enough = {"repo"} if access.private else {"repo", "public_repo"}
        if not enough & {scope.strip() for scope in scopes.split(",")}:
            faults.append(f"The token may not post on {name}. Give it the scope repo.")
    if posts and not access.push and not (await github.login()).endswith("[bot]"):
        no_gate = f"The token's account may not set commit statuses on {name}. Give it write access."
        faults.append(no_gate if gates else NEEDS_PUSH.format(name))
    elif posts:
        faults += await _beyond_its_reach(github, name, access)
    return faults


async def is_fine_grained(github: GitHub) -> bool:
    return (await github.identity.token() or "").startswith("github_pat_")


async def _beyond_its_reach(github: GitHub, name: str, access: _Access) -> list[str]:
    """A repository shows the account's rights, and a fine-grained token reads a public one whoever owns it."""
    login, fine_grained = await github.login(), await is_fine_grained(github)
    if fine_grained and access.owner_type == "User" and access.owner.lower() != login.lower():
        return [f"{name} belongs to another user. {FINE_GRAINED}"]
    if await _is_forbidden(github, f"/repos/{name}/collaborators/{quote(login)}/permission"):
        cure = FINE_GRAINED if fine_grained else "Give its account write access."
        return [f"The token may not ask who can write to {name}, so no command can be obeyed. {cure}"]
    return []


async def _is_forbidden(github: GitHub, url: str) -> bool:
    try:
        await github.send("GET", url)
    except Outage:
        raise
    except TercetError as error:
        # An empty repository has no commits to list, which is no fault of the token's.
        return isinstance(error, Forbidden)
    return False
