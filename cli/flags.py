"""Every setting is a flag too. A command asks for `settings`, and names the flags that its help lists."""

import asyncio
import functools
import inspect
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from pydantic import SecretStr

from service.forges import ForgeSettings
from service.settings import Settings, load, variable
from service.tracing import tracing

NEVER_FLAGS = (
    "anthropic_api_key",
    "openai_api_key",
    "webhook_secret",
    "vertex_token",
    *(name for name, field in ForgeSettings.model_fields.items() if SecretStr in get_args(field.annotation)),
    "repos",
)
"""Other users can see a process's arguments. Repositories have the repeatable `--repo`."""
ALIASES = {"review_budget_usd": ["budget"]}
STORAGE = ("home", "database_url")
MODEL = ("home", "model", "tier", "review_budget_usd", "max_revisions")

ProveOption = Annotated[
    list[Path] | None,
    typer.Option("--prove", metavar="ENV", help="Test each serious finding, in this venv or node_modules. Repeatable."),
]

Command = Callable[..., Coroutine[Any, Any, int | None]]


def command(*listed: str, unread: bool = False) -> Callable[[Command], Callable[..., None]]:
    """Make a typer command of a coroutine that takes the settings first and may return an exit code.

    With `unread` it takes the flags and the env file in their place, to judge them itself.
    """

    def decorate(work: Command) -> Callable[..., None]:
        own = list(inspect.signature(work).parameters.values())[2 if unread else 1 :]
        names = [name for name in Settings.model_fields if name not in NEVER_FLAGS]

        @functools.wraps(work)
        def run(env_file: Path | None, **given: Any) -> None:
            flags = {name: value for name in names if (value := given.pop(name)) is not None}
            if unread:
                raise typer.Exit(asyncio.run(work(flags, env_file, **given)) or 0)
            settings = load(flags, env_file)
            with tracing(settings.tracing):
                code = asyncio.run(work(settings, **given))
            raise typer.Exit(code or 0)

        env_file = _option("env_file", Path, typer.Option(metavar="FILE", help="Read settings from this file too."))
        parameters = [*own, *(_flag(name, own, hidden=name not in listed) for name in names), env_file]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _flag(name: str, own: list[inspect.Parameter], *, hidden: bool) -> inspect.Parameter:
    field = Settings.model_fields[name]
    default = f", default {field.default}" if isinstance(field.default, str | int | float) else ""
    aliases = [alias for alias in ALIASES.get(name, []) if alias not in (parameter.name for parameter in own)]
    spellings = [f"--{spelling.replace('_', '-')}" for spelling in (*aliases, name)]
    help_ = f"{field.description} [{variable(name)}{default}]"
    return _option(
        name, str, typer.Option(*spellings, metavar=name.rpartition("_")[2].upper(), help=help_, hidden=hidden)
    )


def _option(name: str, kind: type, option: Any) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )
