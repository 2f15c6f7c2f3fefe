"""How people name a repository or a pull request: `OWNER/NAME#N` on GitHub, `gitea:OWNER/NAME#N`, or an address."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from review.change import Change
from review.errors import FORGES, BadInput, ForgeKind
from review.links import Layout, Links
from service.settings import Settings

_NAME = re.compile(r"(?:(?P<forge>\w+):)?(?P<path>.*?)(?:#(?P<number>\d{1,9}))?", re.DOTALL)
_ADDRESS = re.compile(
    r"https?://(?:[^/]*@)?(?P<site>.+?)/(?P<path>[^/]+/[^/]+?)"
    r"(?:/(?P<kind>pulls?)/(?P<number>\d{1,9})(?:[./?#].*)?|(?:\.git)?/?)",
    re.IGNORECASE,
)
_PATH = re.compile(r"(?!\.)[\w.-]+/(?:\*|(?!\.\.?$)[\w.-]+)", re.ASCII)
_LAYOUTS: dict[ForgeKind, Layout] = {
    "github": Layout(FORGES["github"], files="blob", as_source="plain=1", diff_hash="sha256"),
    "gitea": Layout(FORGES["gitea"], files="src/commit", as_source="display=source", diff_hash="sha1"),
}


class Name(NamedTuple):
    forge: ForgeKind
    path: str
    """`owner/name` or `owner/*`."""
    number: int | None = None

    def __str__(self) -> str:
        """The form in which Tercet shows and stores it."""
        prefix = "" if self.forge == "github" else f"{self.forge}:"
        return f"{prefix}{self.path}" if self.number is None else f"{prefix}{self.path}#{self.number}"


def parse(text: str, settings: Settings) -> Name | None:
    """None if it names nothing on a forge. Raises `BadInput` for an address on a server that is not set up."""
    if found := _ADDRESS.fullmatch(text):
        forge: ForgeKind | None = _forge_at(found["site"].lower(), found["kind"], settings)
    elif found := _NAME.fullmatch(text):
        forge = next((kind for kind in FORGES if kind == (found["forge"] or "github").lower()), None)
    if not (found and forge):
        return None
    path = found["path"].removesuffix("/").removesuffix(".git")
    return Name(forge, path, int(found["number"]) if found["number"] else None) if _PATH.fullmatch(path) else None


def means_a_forge(text: str) -> bool:
    """Whether it begins as an address does, or with a forge's name, however it goes on."""
    return text.lower().startswith(("http://", "https://", *(f"{kind}:" for kind in FORGES)))


def as_stored(text: str, settings: Settings) -> str:
    """Turns an address into the name under which it is stored. Any other text stays as it is."""
    return str(parse(text, settings) or text) if _ADDRESS.fullmatch(text) else text


def links(change: Change) -> Links | None:
    """The addresses of a pull request's code. None for any other change."""
    if change.number is None or not _ADDRESS.fullmatch(change.url or ""):
        return None
    forge: ForgeKind = next((kind for kind in FORGES if change.repository.startswith(f"{kind}:")), "github")
    return Links(change, _LAYOUTS[forge])


def _forge_at(site: str, kind: str | None, settings: Settings) -> ForgeKind | None:
    """None for a page inside a repository, where `site` has taken up part of the path."""
    api = urlsplit(settings.github_api_url).netloc
    ours: dict[str, ForgeKind] = {api: "github", api.removeprefix("api."): "github"}
    if settings.gitea_url:
        ours[settings.gitea_site.partition("://")[2].lower().removeprefix("www.")] = "gitea"
    if forge := ours.get(site.removeprefix("www.")):
        return forge
    if any(site.removeprefix("www.").startswith(f"{front}/") for front in ours):
        return None
    if kind == "pull":
        raise BadInput(f"That pull request is on {site}, but the API is at {api}. Set GITHUB_API_URL.")
    if kind or not settings.signs_in_to("github") or settings.gitea_url:
        known = f"Gitea is at {settings.gitea_site}" if settings.gitea_url else "GITEA_URL is not set"
        cure = "Set GITEA_URL or GITHUB_API_URL to that server, or name it as gitea:OWNER/NAME or OWNER/NAME."
        raise BadInput(f"That address is on {site}, but {known}.\n{cure}")
    # GitHub's pages and its API need not share a name behind a proxy.
    return "github"
