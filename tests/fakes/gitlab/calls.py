"""One API call as a route sees it, and the table of routes with the parameters that GitLab documents for each."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import unquote, urlencode

from tests.fakes.github.calls import Reply
from tests.fakes.gitlab.rules import Refusal, forbidden, not_found

PAGES = {"page": int, "per_page": int}
SORT = ("asc", "desc")
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class Account(NamedTuple):
    login: str
    scopes: tuple[str, ...]


class Required(NamedTuple):
    kind: Any


class Route(NamedTuple):
    method: str
    pattern: re.Pattern
    parameters: dict
    answer: Any


class Routes(list):
    def add(self, method, path, /, **parameters):
        """A parameter's kind is a type, a tuple of allowed values, or a dict of the kinds inside it."""

        def register(answer):
            self.append(Route(method, re.compile(re.sub(r":(\w+)", r"(?P<\1>[^/]+)", path)), parameters, answer))
            return answer

        return register


def declared(gitlab, kinds, given, inside=None):
    """The parameters as their kinds. GitLab ignores an unknown one; here it fails the test."""
    if unknown := given.keys() - kinds.keys():
        raise gitlab.fault(400, f"undocumented parameters: {sorted(unknown)}")
    values = {}
    for name, kind in kinds.items():
        label = f"{inside}[{name}]" if inside else name
        if given.get(name) is not None:
            values[name] = coerced(gitlab, kind.kind if isinstance(kind, Required) else kind, given[name], label)
        elif isinstance(kind, Required):
            raise Refusal(400, error=f"{label} is missing")
    return values


def coerced(gitlab, kind, value, label):
    if isinstance(kind, tuple):
        if value not in kind:
            raise Refusal(400, error=f"{label} does not have a valid value")
        return value
    try:
        if isinstance(kind, dict):
            return declared(gitlab, kind, dict(value), label)
        if kind is list:
            return [part.strip() for part in value.split(",")] if isinstance(value, str) else [*value]
        return {bool: lambda text: BOOLEANS[text.lower()], datetime: datetime.fromisoformat}.get(kind, kind)(str(value))
    except (KeyError, TypeError, ValueError):
        raise Refusal(400, error=f"{label} is invalid") from None


@dataclass
class Call:
    gitlab: Any
    account: Account
    request: Any
    parts: dict
    """The parts of the path, still encoded."""
    given: dict

    @property
    def login(self):
        return self.account.login

    def part(self, name):
        return unquote(self.parts[name])

    @property
    def repo(self):
        name = self.part("project").lower()
        by_id = (repo for repo in self.gitlab.repos.values() if str(repo.id) == name)
        repo = self.gitlab.repos.get(name) or next(by_id, None)
        if not (repo and self.sees(repo)):
            raise not_found("Project")
        if name not in (str(repo.id), repo.path.lower()):
            if self.request.method != "GET":
                raise Refusal(405, "Non GET methods are not allowed for moved projects")
            path = self.request.path.replace(self.parts["project"], str(repo.id), 1)
            location = f"{self.gitlab.origin}{path}?{self.request.query}".removesuffix("?")
            raise Refusal(301, f"This resource has been moved permanently to {location}", {"Location": location})
        return repo

    @property
    def pull(self):
        self.require_reading()
        if not (pull := self.repo.pulls.get(self.number("iid"))):
            raise not_found()
        return pull

    def number(self, name):
        return coerced(self.gitlab, int, self.part(name), name)

    def sees(self, repo):
        return not repo.private or repo.level(self.login) > 0

    def require(self, level):
        if self.repo.level(self.login) < level:
            raise forbidden()

    def require_reading(self):
        """A Guest of a private project sees neither its code nor its merge requests."""
        if not self.repo.is_readable_by(self.login):
            raise forbidden()

    def page(self, items, shape):
        size, number = min(self.given.get("per_page", 20), 100), max(self.given.get("page", 1), 1)
        last = max(-(-len(items) // size), 1)
        pages = {"prev": number > 1 and number - 1, "next": number < last and number + 1, "first": 1, "last": last}
        query = {name: value for name, value in self.given.items() if name != "page"}
        url = f"{self.gitlab.origin}{self.request.path}?{urlencode(query)}"
        headers = {
            "Link": ", ".join(f'<{url}&page={to}>; rel="{rel}"' for rel, to in pages.items() if to),
            "X-Next-Page": pages["next"] or "",
            "X-Prev-Page": pages["prev"] or "",
            "X-Page": number,
            "X-Per-Page": size,
            "X-Total": len(items),
            "X-Total-Pages": last,
        }
        return Reply(200, [shape(item) for item in items[(number - 1) * size : number * size]], headers)
