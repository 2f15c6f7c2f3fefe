"""What an unwelcome answer from GitLab means, and what a person can do about it."""

from pydantic import AliasChoices, Field, ValidationError
from requests import Response

from integrations.forge import Forbidden, NotFound, Rejected
from integrations.gitlab.kind import GITLAB
from integrations.refusals import quotable, wait_asked
from review.errors import AccessDenied, Outage, TercetError
from review.value import Value, storable

LACKS_SCOPE = "The token lacks the scope api. Make one that has it, and set GITLAB_TOKEN."


class MissingScope(Forbidden):
    """The token is refused this on every project."""


class Conflict(Rejected):
    """Something else has changed it, or is changing it."""


class _Complaint(Value):
    message: object = Field(validation_alias=AliasChoices("message", "error", "errors"))
    """A sentence, or a sentence for each field."""


def failure(response: Response, url: str, token: str | None) -> TercetError:
    status, said = response.status_code, _explanation(response, token)
    action = f"{response.request.method} {response.url.removeprefix(url).removeprefix('/api/v4').partition('?')[0]}"
    if status == 429:
        wait = wait_asked(response.headers)
        return Outage(GITLAB.name, f"GitLab asks for a pause of {wait:.0f} s.", wait)
    if status >= 500:
        return Outage(GITLAB.name, f"GitLab answered {status} to {action}. Try again later.")
    if status == 413:
        return Rejected(f"GitLab, or its proxy, finds {action} too large.")
    if said is None:
        return not_gitlab(url)
    if status == 401:
        cure = "Set GITLAB_TOKEN to a personal, group or project access token that has not expired."
        return AccessDenied(GITLAB.name, f"GitLab at {url} wants a valid token. {cure}")
    if status == 403 and said == "insufficient_scope":
        return MissingScope(LACKS_SCOPE)
    if status == 403:
        cure = "Check that the token has the role Developer there, and that the project is not archived."
        return Forbidden(f"GitLab forbids {action} ({said}). {cure if token else 'Set GITLAB_TOKEN.'}")
    is_race = status == 409 or said.startswith("Cannot transition status")
    kind = Conflict if is_race else NotFound if status == 404 else Rejected
    return kind(f"GitLab answered {status} to {action} ({said}).")


def not_gitlab(url: str) -> AccessDenied:
    """A proxy's 404 must not be taken for GitLab's word that something is gone."""
    cure = "Set GITLAB_URL to GitLab's front page."
    return AccessDenied(GITLAB.name, f"What answers at {url} is not GitLab's API. {cure}")


def redirected(url: str) -> AccessDenied:
    return AccessDenied(GITLAB.name, f"{url} redirects elsewhere. Set GITLAB_URL to the final address.")


def _explanation(response: Response, token: str | None) -> str | None:
    """What GitLab says is wrong. None if the answer is not GitLab's."""
    try:
        message = storable(str(_Complaint.model_validate_json(response.content).message))
    except ValidationError:
        return None
    return quotable(message, token)
