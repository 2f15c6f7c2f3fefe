"""How people name a repository or a pull request: `OWNER/NAME#N`, `FORGE:OWNER/NAME#N`, or an address."""

import re
from typing import NamedTuple

from review.change import Change
from review.errors import BadInput
from review.links import Links
from service.forges import DEFAULT, FORGES, KINDS, ForgeSettings, Kind

_ADDRESS = re.compile(r"https?://(?:[^/]*@)?(?:www\.)?(?P<rest>(?P<host>[^/]+).*?)", re.IGNORECASE | re.DOTALL)
_PATH = re.compile(r"(?:(?!\.|-/)[\w.-]+/)+(?:\*|(?!\.\.?$)[\w.-]+)", re.ASCII)


class Name(NamedTuple):
    forge: Kind
    path: str
    """`owner/name` or `owner/*`. On some forges, owners nest."""
    number: int | None = None

    def __str__(self) -> str:
        """The form in which Tercet shows and stores it."""
        prefix = "" if self.forge is DEFAULT else f"{self.forge.name}:"
        return f"{prefix}{self.path}" if self.number is None else f"{prefix}{self.path}#{self.number}"


def parse(text: str, settings: ForgeSettings) -> Name | None:
    """None if it names nothing on a forge. Raises `BadInput` for an address on a server that is not set up."""
    if address := _ADDRESS.fullmatch(text):
        return _at(address["rest"], address["host"].lower(), settings)
    prefix, colon, rest = text.rpartition(":")
    if not (forge := FORGES.get(prefix.lower()) if colon else DEFAULT):
        return None
    return _name(forge, re.fullmatch(rf"(?P<path>.*?)(?:[{forge.number_marks}](?P<number>\d{{1,9}}))?", rest))


def forms(ending: str = "") -> str:
    """The ways to name a repository, for a message."""
    *first, last = (f"{Name(kind, kind.path_form)}{ending}" for kind in KINDS)
    return f"{', '.join(first)} or {last}"


def means_a_forge(text: str) -> bool:
    """Whether it begins as an address does, or with a forge's name, however it goes on."""
    return text.lower().startswith(("http://", "https://", *(f"{name}:" for name in FORGES)))


def as_stored(text: str, settings: ForgeSettings) -> str:
    """Turns a name on a forge into the form in which it is stored. Any other text stays as it is."""
    return str(parse(text, settings) or without_password(text)) if means_a_forge(text) else text


def without_password(text: str) -> str:
    """What a person typed, fit to be quoted."""
    return re.sub(r"(?<=://)[^/]*@", "", text)


def links(change: Change) -> Links | None:
    """The addresses of a pull request's code. None for any other change."""
    if change.number is None or not _ADDRESS.fullmatch(change.url or ""):
        return None
    return Links(change, FORGES.get(change.repository.partition(":")[0], DEFAULT).layout)


def _name(forge: Kind, found: re.Match[str] | None) -> Name | None:
    path = found["path"].removesuffix("/").removesuffix(".git") if found else ""
    if not (found and _PATH.fullmatch(path) and (forge.nests or path.count("/") == 1)):
        return None
    return Name(forge, path, int(found["number"]) if found["number"] else None)


def _at(address: str, host: str, settings: ForgeSettings) -> Name | None:
    """What an address leads to, given without its scheme."""
    sites = {_bare(site): kind for kind in KINDS for site in kind.sites(settings)}
    for site in sorted(sites, key=len, reverse=True):
        if address.lower().startswith(f"{site}/"):
            return _name(sites[site], sites[site].page.fullmatch(address[len(site) + 1 :]))
    if kind := next((kind for kind in KINDS if re.search(rf"{kind.change_page}\d", address, re.IGNORECASE)), None):
        known = next((f"{kind.title} is at {site}" for site in kind.sites(settings)), f"{kind.url_variable} is not set")
        raise BadInput(f"That address is on {host}, but {known}. Set {kind.url_variable} to that server.")
    others = [kind for kind in KINDS if kind is not DEFAULT and kind.sites(settings) != kind.sites(ForgeSettings())]
    if others or not DEFAULT.signs_in(settings):
        variables = ", ".join(kind.url_variable for kind in KINDS)
        raise BadInput(f"That address is on {host}, where no forge is set up.\nSet one of {variables} to that server.")
    # Behind a proxy, its pages and its API need not share a name.
    return _name(DEFAULT, DEFAULT.page.fullmatch(address.partition("/")[2]))


def _bare(site: str) -> str:
    return site.partition("://")[2].lower().removeprefix("www.")
