"""What GitLab says about a person's rights, and about the token's."""

from contextlib import suppress
from urllib.parse import quote

import structlog

from integrations.answers import always
from integrations.forge import Forbidden, NotFound, Rejected
from integrations.gitlab.client import GitLab
from integrations.gitlab.errors import LACKS_SCOPE
from integrations.gitlab.payloads import Project, User
from review.value import Value

DEVELOPER = 30
"""The lowest role that may push, approve and set a status."""


class _Member(Value):
    access_level: int
    state: str = "active"
    membership_state: str = "active"

    @property
    def is_active(self) -> bool:
        return self.state == self.membership_state == "active"


class _Token(Value):
    scopes: tuple[str, ...]


async def find_user(gitlab: GitLab, login: str) -> User | None:
    found = await gitlab.listing("/users", User, always, username=login)
    return next((user for user in found if user.username.lower() == login.lower()), None)


async def can_write(gitlab: GitLab, project: Project, login: str) -> bool:
    """A role counts whether it is the project's own, inherited from a group, or given to a group that is invited."""
    member = await _member(gitlab, f"{project.api}/members/all", login)
    return member is not None and member.access_level >= DEVELOPER


async def in_team(gitlab: GitLab, login: str, group: str) -> bool:
    """Only its direct members count, since everyone in the groups above it is a member too."""
    path = f"/groups/{quote(group, safe='')}/members"
    if await _member(gitlab, path, login):
        return True
    try:
        await gitlab.send("GET", path, per_page=1)
    except (Forbidden, NotFound):
        cure = "Check the name, and add the token's account to the group."
        structlog.get_logger().warning("a team of approvers cannot be read", team=group, cure=cure)
    return False


async def missing_permissions(gitlab: GitLab, project: Project, *, posts: bool, gates: bool) -> list[str]:
    if not (posts or gates):
        return []
    faults = []
    with suppress(Forbidden, NotFound, Rejected):  # Only an access token can describe itself.
        if "api" not in (await gitlab.get("/personal_access_tokens/self", _Token)).scopes:
            faults.append(LACKS_SCOPE)
    if not await can_write(gitlab, project, await gitlab.login()):
        faults.append(f"The token's account may not write to {project.path}. Give it the role Developer.")
    if project.archived:
        faults.append(f"{project.path} is archived. Unarchive it, or stop watching it.")
    if gates and project.pipelines_must_succeed is False:
        cure = "Turn on Settings > Merge requests > Pipelines must succeed."
        faults.append(f"No status can hold a merge in {project.path}. {cure}")
    return faults


async def _member(gitlab: GitLab, members: str, login: str) -> _Member | None:
    with suppress(Forbidden, NotFound):
        user = await find_user(gitlab, login)
        if user and (member := await gitlab.get(f"{members}/{user.id}", _Member)).is_active:
            return member
    return None
