"""One API call as a route sees it, and the checks that all routes share."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

MAX_BODY = 65_536


class Account(NamedTuple):
    login: str
    lacks: frozenset[str] = frozenset()
    owner: str | None = None
    """The account to whose repositories an installation or a fine-grained token is confined."""

    def sees(self, repo):
        return self.owner in (None, repo.owner)

    @property
    def is_installation(self):
        return self.login.endswith("[bot]")


class Reply(NamedTuple):
    status: int
    body: Any = None
    headers: dict | None = None


class Refusal(Exception):
    def __init__(self, status, message, headers=None, **more):
        self.reply = Reply(status, {"message": message, "status": str(status), **more}, headers)


def not_found():
    return Refusal(404, "Not Found")


def invalid(message):
    """Most endpoints give their errors as objects."""
    return Refusal(422, "Validation Failed", errors=[{"code": "custom", "message": message}])


def unprocessable(message):
    """The review endpoints give theirs as strings."""
    return Refusal(422, "Unprocessable Entity", errors=[message])


def checked(body, required, optional=None, refuse=invalid):
    """Each field has a type or a tuple of allowed values. Stricter than GitHub, which ignores a misspelt key."""
    kinds = required | (optional or {})
    if not isinstance(body, dict):
        raise refuse("The body is not an object")
    if missing := required.keys() - body.keys():
        raise refuse(f"{min(missing)} was provided invalid value: it is missing")
    for name, value in body.items():
        if name not in kinds:
            raise refuse(f"{name} was provided invalid value: it is not a permitted key")
        if not (value in kinds[name] if isinstance(kinds[name], tuple) else type(value) is kinds[name]):
            raise refuse(f"{name} was provided invalid value")
    if len(body.get("body", "")) > MAX_BODY:
        raise refuse(f"Body is too long (maximum is {MAX_BODY} characters)")
    if "body" in required and not body["body"].strip():
        raise refuse("Body cannot be blank")
    return body


def find(items, number):
    for item in items:
        if item.id == int(number):
            return item
    raise not_found()


@dataclass
class Call:
    github: Any
    account: Account | None
    path: str
    query: dict
    body: Any
    repo: Any = None
    pull: Any = None
    asked: set = field(default_factory=set)

    @property
    def login(self):
        return self.account.login

    @property
    def may_push(self):
        role = self.account and self.repo.roles.get(self.login)
        return bool(self.account) and (self.account.is_installation or role in ("admin", "maintain", "write"))

    def option(self, name, *allowed):
        """A query parameter. The first allowed value is its default."""
        self.asked.add(name)
        value = self.query.get(name, allowed[0] if allowed else None)
        if allowed and value not in allowed:
            raise invalid(f"{name} must be one of {allowed}")
        return value

    def page(self, items, shape, under=None):
        size, number = min(int(self.option("per_page") or 30), 100), int(self.option("page") or 1)
        if unknown := self.query.keys() - self.asked:
            raise invalid(f"{min(unknown)} is not a permitted parameter")
        pages = {"prev": number - 1} if number > 1 else {}
        pages |= {"next": number + 1} if number * size < len(items) else {}
        url = f"{self.github.url}/repositories/{self.repo.id}{self.path}" if self.repo else self.github.url + self.path
        link = ", ".join(f'<{url}?{urlencode(self.query | {"page": to})}>; rel="{rel}"' for rel, to in pages.items())
        shown = [shape(item) for item in items[(number - 1) * size : number * size]]
        shown = {"total_count": len(items), under: shown} if under else shown
        return Reply(200, shown, {"Link": link} if link else {})
