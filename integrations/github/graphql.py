"""GitHub's GraphQL API, which answers 200 to a request that it refuses."""

from typing import TypeVar

from pydantic import AliasPath, Field

from integrations.forge import Forbidden
from integrations.github.http.client import GitHub, Write
from integrations.github.http.errors import UNSTATED_WAIT_SECONDS
from integrations.github.http.transport import Response
from review.errors import Outage
from review.value import Value

ABSENT = ("NOT_FOUND", "undefinedField")
"""What was asked for is gone, or this Enterprise Server is too old to have it. The answer then has a gap."""
PASSING = ("INTERNAL", "SERVICE_UNAVAILABLE", "no reason given")
"""A query that timed out has an error with no type."""


class _Error(Value):
    type: str | None = None
    code: str | None = Field(None, validation_alias=AliasPath("extensions", "code"))


class Answer(Value):
    errors: tuple[_Error, ...] = ()


class Page(Value):
    more: bool = Field(validation_alias=AliasPath("pageInfo", "hasNextPage"))
    end: str | None = Field(validation_alias=AliasPath("pageInfo", "endCursor"))


A = TypeVar("A", bound=Answer)


async def ask(github: GitHub, query: str, shape: type[A], purpose: str, permission: str, **variables: object) -> A:
    response = await github.send("POST", github.graphql_url, {"query": query, "variables": variables})
    return _checked(response, shape, purpose, permission)


async def mutate(github: GitHub, write: Write, query: str, purpose: str, permission: str, **variables: object) -> None:
    response = await write("POST", github.graphql_url, {"query": query, "variables": variables})
    _checked(response, Answer, purpose, permission)


def _checked(response: Response, shape: type[A], purpose: str, permission: str) -> A:
    """Parses an answer, and raises its errors. `purpose` and `permission` word a refusal."""
    answer = response.parse(shape)
    kinds = sorted({error.type or error.code or "no reason given" for error in answer.errors} - {*ABSENT})
    if "RATE_LIMITED" in kinds:
        raise Outage("github", "GitHub's GraphQL rate limit is reached.", UNSTATED_WAIT_SECONDS)
    if {*kinds} & {*PASSING}:
        raise Outage("github", f"GitHub could not {purpose} ({', '.join(kinds)}). Try again later.")
    if kinds:
        raise Forbidden(f"GitHub will not {purpose} ({', '.join(kinds)}). Give the token the permission {permission}.")
    return answer
