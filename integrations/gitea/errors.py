"""What an unwelcome answer from Gitea means, and what a person can do about it."""

import re

import httpx
from pydantic import ValidationError

from integrations.forge import Forbidden, NotFound, Rejected
from integrations.refusals import quotable, wait_asked
from review.errors import AccessDenied, Outage, TercetError
from review.value import Text, Value


class InternalError(Outage):
    """Gitea itself answered 500, which may be about this one request."""


class _Complaint(Value):
    message: Text


def failure(response: httpx.Response, url: str, token: str | None) -> TercetError:
    status, action = response.status_code, f"{response.request.method} {response.url.path.partition('/api/v1')[2]}"
    said = _explanation(response, token)
    if status == 429:
        wait = wait_asked(response.headers)
        return Outage("gitea", f"Gitea, or its proxy, asks for a pause of {wait:.0f} s.", wait)
    if status >= 500:
        kind = InternalError if status == 500 and said is not None else Outage
        return kind("gitea", f"Gitea answered {status} to {action}. Try again later, and see Gitea's log.")
    if response.is_redirect:
        return AccessDenied("gitea", f"{url} redirects elsewhere. Set GITEA_URL to the final address.")
    if status == 413:
        return Rejected(f"Gitea, or its proxy, finds {action} too large.")
    if said is None:
        return not_gitea(url)
    if status == 401:
        return AccessDenied(
            "gitea", f"Gitea wants a valid token. Set GITEA_TOKEN to one made at {url}/user/settings/applications."
        )
    if status == 423:
        return Forbidden(
            f"Gitea forbids {action}, since the repository is archived. Unarchive it, or stop watching it."
        )
    if status == 403:
        return _forbidden(action, said, has_token=bool(token))
    return (NotFound if status == 404 else Rejected)(f"Gitea answered {status} to {action} ({said}).")


def not_gitea(url: str) -> AccessDenied:
    """A proxy's 404 must not be taken for Gitea's word that something is gone."""
    return AccessDenied("gitea", f"What answers at {url} is not Gitea's API. Set GITEA_URL to Gitea's front page.")


def _forbidden(action: str, said: str, *, has_token: bool) -> Forbidden:
    if scopes := re.search(r"required=\[([\w: ]+)\]", said):
        needed = " and ".join(scopes[1].split())
        return Forbidden(f"The token lacks the scope {needed}. Make one that has it, and set GITEA_TOKEN.")
    cure = "Check that the token's account has write access there." if has_token else "Set GITEA_TOKEN."
    return Forbidden(f"Gitea forbids {action} ({said}). {cure}")


def _explanation(response: httpx.Response, token: str | None) -> str | None:
    """What Gitea says is wrong. None if the answer is not Gitea's."""
    try:
        message = _Complaint.model_validate_json(response.content).message
    except ValidationError:
        return None
    return quotable(message, token)
