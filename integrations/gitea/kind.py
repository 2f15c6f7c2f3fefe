"""Gitea's settings, and the shape of its addresses."""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field, SecretStr

from integrations.forge_kind import ForgeKind
from integrations.settings import reveal, site
from review.errors import BadInput
from review.links import Layout
from review.value import Value

if TYPE_CHECKING:
    from integrations.forge import Server


class GiteaSettings(Value):
    gitea_url: str | None = Field(None, description="Gitea's front page, such as https://git.example.com.")
    gitea_token: SecretStr | None = Field(None, description="An access token of Tercet's account on Gitea.")


class GiteaKind(ForgeKind[GiteaSettings]):
    name, title = "gitea", "Gitea"
    url_variable, token_variable = "GITEA_URL", "GITEA_TOKEN"
    layout = Layout(title, files="src/commit", as_source="display=source", diff="files#diff-", diff_hash="sha1")
    change_page = "/pulls/"

    def sites(self, settings: GiteaSettings) -> list[str]:
        return [_front_page(settings)] if settings.gitea_url else []

    def signs_in(self, settings: GiteaSettings) -> bool:
        return bool(settings.gitea_token)

    def connect(self, settings: GiteaSettings, mirrors: Path) -> "Server":
        from integrations.gitea.server import GiteaServer

        return GiteaServer(_front_page(settings), reveal(settings.gitea_token), mirrors)


def _front_page(settings: GiteaSettings) -> str:
    """GITEA_URL, less any `/api/v1`. The error does not quote it, since it may hold a password."""
    if not settings.gitea_url:
        raise BadInput("GITEA_URL is not set. Set it to Gitea's front page, such as https://git.example.com.")
    if address := site(settings.gitea_url):
        return address.removesuffix("/api/v1")
    raise BadInput("GITEA_URL must look like https://git.example.com, with no user or password in it.")


GITEA = GiteaKind()
