"""The forges that there are. Nothing else in Tercet imports one."""

from integrations.forge_kind import ForgeKind
from integrations.gitea.kind import GITEA, GiteaSettings
from integrations.github.kind import GITHUB, GitHubSettings
from integrations.gitlab.kind import GITLAB, GitLabSettings


class ForgeSettings(GitLabSettings, GiteaSettings, GitHubSettings):
    """Each forge's part of the operator's settings."""


Kind = ForgeKind[ForgeSettings]
KINDS: tuple[Kind, ...] = (GITHUB, GITEA, GITLAB)
FORGES = {kind.name: kind for kind in KINDS}
DEFAULT: Kind = GITHUB
"""Where a name with no prefix leads."""
