"""GitHub's settings, and the shape of its addresses."""

from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import Field, SecretStr

from integrations.forge_kind import ForgeKind
from integrations.settings import reveal
from review.errors import BadInput
from review.links import Layout
from review.value import Value

if TYPE_CHECKING:
    from integrations.forge import Server


class GitHubSettings(Value):
    github_token: SecretStr | None = Field(None, description="A token that may read code and write to pull requests.")
    github_api_url: str = Field("https://api.github.com", description="GitHub's API.")
    github_app_id: str | None = Field(None, description="A GitHub App to act as, in place of a token.")
    github_app_key: SecretStr | None = Field(None, description="The App's private key, or the path of its file.")
    github_reads_per_minute: float = Field(
        500, ge=0, allow_inf_nan=False, description="The pace of reads; 0 turns pacing off."
    )
    github_writes_per_minute: float = Field(
        60, ge=0, allow_inf_nan=False, description="The pace of writes; 0 turns pacing off."
    )


class GitHubKind(ForgeKind[GitHubSettings]):
    name, title = "github", "GitHub"
    url_variable, token_variable = "GITHUB_API_URL", "GITHUB_TOKEN"
    layout = Layout(title, files="blob", as_source="plain=1", diff="files#diff-", diff_hash="sha256")
    change_page = "/pull/"

    def sites(self, settings: GitHubSettings) -> list[str]:
        api = urlsplit(settings.github_api_url)
        return [f"{api.scheme}://{host}" for host in (api.netloc.removeprefix("api."), api.netloc)]

    def signs_in(self, settings: GitHubSettings) -> bool:
        return bool(settings.github_token or settings.github_app_id)

    def connect(self, settings: GitHubSettings, mirrors: Path) -> "Server":
        from integrations.github.app import App
        from integrations.github.http.rate_limit import Pace
        from integrations.github.server import GitHubServer

        app_id, key = settings.github_app_id, reveal(settings.github_app_key)
        if bool(app_id) != bool(key):
            cure = "Set both or neither."
            raise BadInput(f"A GitHub App needs both TERCET_GITHUB_APP_ID and TERCET_GITHUB_APP_KEY. {cure}")
        identity = App(app_id, key) if app_id and key else reveal(settings.github_token)
        pace = Pace(settings.github_reads_per_minute, settings.github_writes_per_minute)
        return GitHubServer(settings.github_api_url, identity, mirrors, pace)


GITHUB = GitHubKind()
