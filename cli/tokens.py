"""`tercet token`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from cli.flags import STORAGE, command
from cli.output import JsonOption, as_json, note, say
from cli.reviews import database_of
from service.settings import Settings


class Role(StrEnum):
    view = "view"
    decide = "decide"


NameArgument = Annotated[str, Argument(help="Its owner's login on the forge. Decisions are recorded under this name.")]


@command(*STORAGE)
async def create(
    settings: Settings,
    name: NameArgument,
    role: Annotated[Role, Option(case_sensitive=False, help="`decide` may answer, dismiss and forget.")] = Role.view,
) -> None:
    """Issue a token, and print it once."""
    from service.store import tokens

    async with database_of(settings) as database:
        say(await tokens.create(database, name, role.value))
    note(f"This token may {role} {'in every' if role == Role.decide else 'every'} repository. It is not shown again.")


@command(*STORAGE)
async def list_tokens(settings: Settings, json: JsonOption = False) -> None:
    """List the tokens, without their secrets."""
    from service.store import tokens

    async with database_of(settings) as database:
        issued = await tokens.issued(database)
    if json:
        return say(as_json([token.model_dump(mode="json") for token in issued]))
    width = max((len(token.name) for token in issued), default=0)
    lines = [
        f"{token.name:<{width}}  {token.role:<6}  created {token.created_at:%Y-%m-%d}"
        + (f", revoked {token.revoked_at:%Y-%m-%d}" if token.revoked_at else "")
        for token in issued
    ]
    return say("\n".join(lines) or "There are no tokens. `tercet token create NAME` issues one.")


@command(*STORAGE)
async def revoke(settings: Settings, name: NameArgument) -> None:
    """End a token, and every session that it opened."""
    from service.store import tokens

    async with database_of(settings) as database:
        await tokens.revoke(database, name)
    say(f"Revoked the token of {name}.")
