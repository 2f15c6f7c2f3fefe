"""GitLab's settings, and the shape of its addresses and its webhook."""

import hmac
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import AliasPath, Field, SecretStr

from integrations.forge_kind import Delivery, ForgeKind
from integrations.settings import reveal, site
from review.english import how_to_install
from review.errors import BadInput
from review.links import Layout
from review.value import Value

if TYPE_CHECKING:
    from integrations.forge import Server


class GitLabSettings(Value):
    gitlab_url: str = Field("https://gitlab.com", description="GitLab's front page.")
    gitlab_token: SecretStr | None = Field(None, description="An access token for GitLab, with the scope `api`.")


class _Delivery(Delivery):
    id: int = Field(validation_alias=AliasPath("project", "id"))
    url: str = Field(validation_alias=AliasPath("project", "web_url"))


class GitLabKind(ForgeKind[GitLabSettings]):
    name, title = "gitlab", "GitLab"
    url_variable, token_variable = "GITLAB_URL", "GITLAB_TOKEN"
    layout = Layout(title, files="blob", as_source="plain=1", diff="diffs#", diff_hash="sha1", span="L{}-{}")
    path_form, nests, number_marks = "GROUP/NAME", True, "#!"
    page = re.compile(r"(?P<path>[^?#]+?)(?:(?:/-)?/merge_requests/(?P<number>\d{1,9})(?:[./?#].*)?|/?)", re.IGNORECASE)
    change_page = "/merge_requests/"
    head_ref = "refs/merge-requests/{}/head"
    delivery = _Delivery

    def sites(self, settings: GitLabSettings) -> list[str]:
        return [_front_page(settings)]

    def signs_in(self, settings: GitLabSettings) -> bool:
        return bool(settings.gitlab_token)

    def connect(self, settings: GitLabSettings, mirrors: Path) -> "Server":
        if find_spec("gitlab") is None:
            raise BadInput(f"GitLab needs the package python-gitlab. {how_to_install('gitlab')}")
        from integrations.gitlab.server import GitLabServer

        return GitLabServer(_front_page(settings), reveal(settings.gitlab_token), mirrors)

    def vouches_for(self, headers: Mapping[str, str], body: bytes, secret: str) -> bool:
        """GitLab sends the secret itself."""
        return hmac.compare_digest(secret.encode(), headers.get("x-gitlab-token", "").encode("latin-1"))


def _front_page(settings: GitLabSettings) -> str:
    """GITLAB_URL, less any `/api/v4`. The error does not quote it, since it may hold a password."""
    if address := site(settings.gitlab_url):
        return address.removesuffix("/api/v4")
    raise BadInput("GITLAB_URL must look like https://gitlab.example.com, with no user or password in it.")


GITLAB = GitLabKind()
