"""What Tercet knows of a kind of forge before it connects. Every command loads this, so a kind imports no SDK."""

import hmac
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar
from urllib.parse import urlsplit

from pydantic import AliasPath, Field

from review.errors import BadInput
from review.links import Layout
from review.value import Value

if TYPE_CHECKING:
    from integrations.forge import Server

Given = TypeVar("Given", contravariant=True)
"""The settings that a kind adds to the operator's."""


class Delivery(Value):
    """The repository that a webhook's payload is about."""

    id: int = Field(validation_alias=AliasPath("repository", "id"))
    url: str = Field(validation_alias=AliasPath("repository", "html_url"))


class ForgeKind(ABC, Generic[Given]):
    """The defaults are GitHub's ways, which others have copied."""

    name: str
    """It begins the ids and names of its repositories, and its outages are kept under it."""
    title: str
    url_variable: str
    token_variable: str
    layout: Layout
    path_form = "OWNER/NAME"
    nests = False
    """Whether owners stand inside each other, so that a path may have more than two parts."""
    number_marks = "#"
    """What may stand between a repository's name and the number of a change."""
    page = re.compile(r"(?P<path>[^/]+/[^/]+?)(?:/pulls?/(?P<number>\d{1,9})(?:[./?#].*)?|/?)", re.IGNORECASE)
    """The address of a repository or a change, after its site."""
    change_page: str
    """What stands before the number in a change's address."""
    head_ref = "refs/pull/{}/head"
    delivery: type[Delivery] = Delivery

    @abstractmethod
    def sites(self, settings: Given) -> Sequence[str]:
        """The addresses under which its pages may stand. Empty if it is not set up."""

    @abstractmethod
    def signs_in(self, settings: Given) -> bool: ...

    @abstractmethod
    def connect(self, settings: Given, mirrors: Path) -> "Server":
        """Raises `BadInput` if a setting is wrong. It makes no request."""

    def vouches_for(self, headers: Mapping[str, str], body: bytes, secret: str) -> bool:
        """Whether a webhook's request proves that it knows the secret."""
        expected = f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"
        return hmac.compare_digest(expected.encode(), headers.get("x-hub-signature-256", "").encode())

    def repository_id(self, url: str, number: int) -> str:
        """A repository's id in Tercet, which survives a rename."""
        return f"{self.name}:{urlsplit(url).netloc}:{number}"

    def checked_token(self, token: str | None) -> str | None:
        """Refuses a token that an HTTP library would quote in its error about a malformed header."""
        if not re.fullmatch(r"[!-~]*", token := (token or "").strip()):
            raise BadInput(f"{self.token_variable} holds a space or a character that no token has. Copy it again.")
        return token or None
