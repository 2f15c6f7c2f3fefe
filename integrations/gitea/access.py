"""What Gitea says about a person's rights, and about the token's."""

from contextlib import suppress
from urllib.parse import quote

import structlog

from integrations.answers import always
from integrations.forge import Forbidden, NotFound, Rejected
from integrations.gitea.client import Gitea
from integrations.gitea.payloads import Account, Permission, Repo, Team

UNCLEAR = (
    "Gitea will not tell the token who may write to {repo}, since the team {team} may only read. "
    "Make the token's account an owner of the organisation, or name who may decide under `approvers`."
)


async def can_write(gitea: Gitea, repo: str, login: str) -> bool:
    """No one answer tells it. The assignees hold every writer, but also the members of teams that may only read."""
    if not _among(login, await gitea.get(f"{repo}/assignees", list[Account])):
        return False
    teams = await _teams(gitea, repo)
    if not (readers := [team for team in teams if not team.may_push]):
        return True
    # Only an admin may ask this, and it leaves out what a team may do with the code.
    with suppress(Forbidden):
        given = await gitea.get(f"{repo}/collaborators/{quote(login)}/permission", Permission)
        if given.permission in ("write", "admin", "owner"):
            return True
    members = {team: await _members(gitea, team) for team in teams}
    if any(team.may_push and _among(login, members[team] or []) for team in teams):
        return True
    if all((known := members[team]) is not None and not _among(login, known) for team in readers):
        return True
    if None in members.values():
        cause = UNCLEAR.format(repo=repo.removeprefix("/repos/"), team=readers[0].name)
        structlog.get_logger().warning("a person's rights cannot be read", login=login, cause=cause)
    return False


async def in_team(gitea: Gitea, login: str, name: str) -> bool:
    organisation, _, wanted = name.lower().partition("/")
    try:
        teams = await gitea.listing(f"/orgs/{quote(organisation, safe='')}/teams", list[Team])
        for team in teams:
            if team.name.lower() == wanted:
                return _among(login, await gitea.listing(f"/teams/{team.id}/members", list[Account]))
    except (Forbidden, NotFound):
        cure = "Give the token the scope read:organization, and add its account to the team."
        structlog.get_logger().warning("a team of approvers cannot be read", team=name, cure=cure)
    return False


async def missing_permissions(gitea: Gitea, repo: str, *, posts: bool) -> list[str]:
    if not posts:
        return []
    found = await gitea.get(repo, Repo)
    # Gitea checks a token's scope before it looks for the pull request, and none has the number 0.
    probes = ("GET", "/user"), ("POST", f"{repo}/pulls/0/reviews"), ("POST", f"{repo}/issues/0/comments")
    faults = [fault for method, path in probes if (fault := await _refusal(gitea, method, path))]
    if not found.may_push:
        return [*faults, f"The token's account may not write to {found.full_name}. Give it write access."]
    teams = await _teams(gitea, repo)
    if reader := next((team for team in teams if not team.may_push), None):
        hidden = [team for team in teams if await _members(gitea, team) is None]
        readers_known = all(team.may_push for team in hidden)
        writers_known = found.is_admin and all(team.administers or not team.may_push for team in hidden)
        if not (readers_known or writers_known):
            faults.append(UNCLEAR.format(repo=found.full_name, team=reader.name))
    return faults


async def _refusal(gitea: Gitea, method: str, path: str) -> str | None:
    try:
        with suppress(NotFound, Rejected):
            await gitea.send(method, path, {} if method == "POST" else None)
    except Forbidden as refusal:
        return str(refusal)
    return None


async def _teams(gitea: Gitea, repo: str) -> list[Team]:
    try:
        # With a team of readers missing, or one of its members, a reader would pass for a writer.
        return await gitea.get(f"{repo}/teams", list[Team], always)
    except Rejected:
        return []  # A user's repository has none.


async def _members(gitea: Gitea, team: Team) -> list[Account] | None:
    """None if they are hidden. Only the team's members and the organisation's owners see them."""
    with suppress(Forbidden, NotFound):
        return await gitea.listing(f"/teams/{team.id}/members", list[Account], always)
    return None


def _among(login: str, accounts: list[Account]) -> bool:
    return any(account.login.lower() == login.lower() for account in accounts)
