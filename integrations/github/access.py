"""What GitHub says about a person's rights."""

from urllib.parse import quote

import structlog

from integrations.forge import Forbidden, NotFound
from integrations.github.http.client import GitHub
from review.value import Value

NEEDS_PUSH = (
    "GitHub says who may write to {} only to an account that may itself, so no command can be obeyed. "
    "Give the token's account write access."
)


class _Permission(Value):
    permission: str


class _Membership(Value):
    state: str


async def can_write(github: GitHub, repository: str, login: str) -> bool:
    try:
        given = await github.call("GET", f"/repos/{repository}/collaborators/{quote(login)}/permission", _Permission)
    except NotFound:
        return False
    except Forbidden as refusal:
        if "push access" not in str(refusal):
            raise
        raise Forbidden(NEEDS_PUSH.format(repository)) from None
    return given.permission in ("admin", "write")


async def in_team(github: GitHub, login: str, team: str) -> bool:
    organisation, slug = (quote(part, safe="") for part in team.split("/", 1))
    try:
        found = await github.call("GET", f"/orgs/{organisation}/teams/{slug}/memberships/{quote(login)}", _Membership)
    except NotFound:
        return False
    except Forbidden as error:
        structlog.get_logger().warning("a team of approvers cannot be read", team=team, cause=str(error))
        return False
    return found.state == "active"
