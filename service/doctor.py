"""Try everything that the daemon depends on, and go on after a failure."""

import asyncio
import re
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from difflib import get_close_matches
from pathlib import Path

from pydantic import BaseModel, SecretStr

from codemap.registry import load_registry
from integrations.forge import Feature, Forge
from integrations.git import history
from integrations.git.process import Git
from integrations.grammars import is_installed
from integrations.models.answers import read_object
from integrations.models.conversation import Request
from integrations.models.prices import Model
from integrations.postgres.database import open_database
from integrations.rules.default_branch import base_rules
from integrations.rules.load import RULES_NAMES, parse_rules
from integrations.settings import reveal
from reports.commands.doctor import Check
from review.english import join_names
from review.errors import BadInput, TercetError
from service import models, proving
from service.forges import FORGES
from service.logs import explain
from service.map.grammars import broken_grammars, not_installed
from service.servers import open_servers
from service.settings import Settings, environment, parse, variable

OLDEST_GIT = (2, 31)
"""The first that takes settings from the environment."""
PATIENCE_SECONDS = 120
PROBE_TOKENS = 200
MIN_SECRET_LENGTH = 8
WITHOUT: dict[Feature, str] = {
    "suggestions": "no one-click suggestions, so fixes are shown as diffs",
    "threads": "no replying or resolving in threads, so a settled finding's comment is edited",
    "dismissals": "no right to dismiss reviews, so a verdict that no longer holds is deleted",
    "reviews": "no request for changes, so only the status holds a merge",
    "required status": "no required status, so a new pipeline holds nothing until Tercet has added its own",
}


class Skipped(Exception):
    """There is nothing to check."""


class Ready(BaseModel):
    ready: bool


async def examine(flags: Mapping[str, object], env_file: Path | None) -> AsyncIterator[Check]:
    settings, faults = _read_settings(flags, env_file)
    secrets = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
    async for check in _checks(settings, faults):
        for secret in secrets:
            if len(secret) >= MIN_SECRET_LENGTH:
                check = check.but(name=check.name.replace(secret, "[secret]"))
                check = check.but(detail=check.detail.replace(secret, "[secret]"))
        yield check


async def _checks(settings: Settings, faults: Mapping[str, str]) -> AsyncIterator[Check]:
    for fault in faults.values():
        yield Check(name="settings", status="failed", detail=fault)
    if settings.static_only and settings.vouching:
        unread = f"{settings.vouching} needs a model to read the change. Unset it, or drop `--model none`."
        yield Check(name="settings", status="failed", detail=unread)
    elif not faults:
        yield Check(name="settings", status="ok", detail=f"mode {settings.mode}, provider {settings.provider}")
    yield await _try("home", asyncio.to_thread(_home, settings.home))
    yield await _try("database", _database(settings))
    yield await _try("git", _git())
    for check in await asyncio.to_thread(check_languages, settings.home):
        yield check
    if "provider" in faults:
        yield Check(name="model", status="skipped", detail="the provider is not known")
    else:
        yield await _try("model", _model(settings, models.reviewing_model, "TERCET_MODEL"))
        if settings.has_model:
            yield await _try("fix model", _model(settings, models.fix_model, "TERCET_FIX_MODEL"))
    async for check in _repositories(settings):
        yield check
    if settings.proof_envs:
        yield (sandbox := await _try("sandbox", proving.try_sandbox()))
        for name, folder in settings.proof_envs if sandbox.status == "ok" else ():
            yield await _try(f"test environment {folder}", proving.try_environment(settings, name, folder))
    yield await _try("rules in this folder", _working_rules())


async def _try(name: str, probe: Awaitable[str]) -> Check:
    try:
        return Check(name=name, status="ok", detail=await asyncio.wait_for(probe, PATIENCE_SECONDS))
    except Skipped as why:
        return Check(name=name, status="skipped", detail=str(why))
    except Exception as error:
        return _failed(name, error)


def _failed(name: str, error: Exception) -> Check:
    late = f"No answer came in {PATIENCE_SECONDS} seconds. Check the network and the service's load."
    detail = late if isinstance(error, TimeoutError) else explain(error)
    return Check(name=name, status="failed", detail=detail)


def _read_settings(flags: Mapping[str, object], env_file: Path | None) -> tuple[Settings, dict[str, str]]:
    """Every setting that is valid, and by name what is wrong with the others."""
    faults: dict[str, str] = {}
    try:
        variables = environment(env_file)
    except BadInput as error:
        variables, faults["env_file"] = environment(None), str(error)
    known = [variable(name) for name in Settings.model_fields]
    faults |= {name: _unknown(name, known) for name in variables if name.startswith("TERCET_") and name not in known}
    settings, good_flags, good_variables = Settings(), dict[str, object](), dict[str, str]()
    for name in Settings.model_fields:
        flag = {name: flags[name]} if name in flags else {}
        given = {key: value for key, value in variables.items() if key == variable(name)}
        try:
            settings = parse(good_flags | flag, good_variables | given)
        except BadInput as error:
            faults[name] = str(error)
        else:
            good_flags, good_variables = good_flags | flag, good_variables | given
    return settings, faults


def _unknown(name: str, known: list[str]) -> str:
    """Suggests the nearest setting. With the prefix compared too, every name would look like every other."""
    stems = {setting.removeprefix("TERCET_"): setting for setting in known}
    nearest = get_close_matches(name.removeprefix("TERCET_"), stems, n=1, cutoff=0.5)
    cure = f"Did you mean {stems[nearest[0]]}?" if nearest else "Unset it; docs/settings.md lists the settings."
    return f"{name} is not a setting, and has no effect. {cure}"


def _home(home: Path) -> str:
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryFile(dir=home, buffering=0) as file:
            file.write(b"tercet")
    except OSError as error:
        raise BadInput(f"Cannot write to {home}: {error.strerror}. Fix it, or move TERCET_HOME.") from None
    return f"{home} is writable"


def check_languages(home: Path) -> list[Check]:
    """An extra that is not installed is no failure, but a language that the operator added has to work."""
    registry = load_registry(home)
    added = [entry for entry in registry.entries if entry.added_by]
    optional = [entry for entry in registry.entries if not entry.added_by]
    faults = [*registry.faults, *not_installed(added), *broken_grammars(registry, added)]
    checks = [Check(name="languages", status="failed", detail=fault) for fault in faults]
    if not faults:
        read = sum(is_installed(entry.grammar) for entry in registry.entries)
        own = f", with {join_names([entry.language.name for entry in added])} from {registry.added.folder}"
        checks.append(Check(name="languages", status="ok", detail=f"the map reads {read}{own if added else ''}"))
    return checks + [Check(name="more languages", status="skipped", detail=gap) for gap in not_installed(optional)]


async def _database(settings: Settings) -> str:
    async with open_database(reveal(settings.database_url), settings.home) as database:
        version = await database.server_version()
    place = "at TERCET_DATABASE_URL" if settings.database_url else "as a private cluster"
    schema = "brought up to date" if database.applied else "up to date"
    return f"PostgreSQL {version} {place}, schema {schema}"


async def _git() -> str:
    version = (await Git(Path("/")).output("version")).decode().strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise BadInput(f"{version} is too old. Install {OLDEST_GIT[0]}.{OLDEST_GIT[1]} or later.")
    return version


async def _model(settings: Settings, choose: Callable[[Settings], Model], setting: str) -> str:
    if settings.static_only:
        raise Skipped("TERCET_MODEL is `none`, so only the static checks run")
    if not settings.has_model:
        raise BadInput("There is no model key. Set ANTHROPIC_API_KEY, choose another TERCET_PROVIDER, or --model none.")
    async with models.open_provider(settings) as provider:
        model = choose(settings)
        request = Request(model.name, "", Ready, "Say that you are ready.", effort="low")
        try:
            reply = await provider.complete(request, PROBE_TOKENS, lambda usage: None)
        except TercetError as error:
            raise TercetError(f"{error}\nThis model is set by {setting}.") from None
    # Running out shows that the model is there and thinking, which is all that so small a request can ask.
    if reply.stop != "ran_out":
        try:
            Ready.model_validate(read_object(reply.text, Ready.model_fields))
        except ValueError:
            cure = f"Use a server that enforces JSON schemas, or set {setting} to another model"
            raise BadInput(f"{model.name} answered, but not in the schema that it was given. {cure}.") from None
    price = f"${model.price.input:g} in and ${model.price.output:g} out per million"
    return f"{model.name} answers; {model.context_tokens:,} tokens of context, {price}"


async def _repositories(settings: Settings) -> AsyncIterator[Check]:
    if not settings.repos and not settings.github_app_id:
        yield Check(name="repositories", status="skipped", detail="none is named by --repo or TERCET_REPOS")
        return
    async with AsyncExitStack() as stack:
        try:
            opened, failures = await (await stack.enter_async_context(open_servers(settings))).open_watched()
        except Exception as error:
            yield _failed("repositories", error)
            return
        if not (opened or failures):
            yield _failed("repositories", BadInput("None was found. Give the App or the token access to one."))
        for forge in opened:
            yield await _try(f"access to {forge.repository.name}", _access(forge, settings))
            yield await _try(f"rules of {forge.repository.name}", _base_rules(forge))
        for name, cause in failures:
            yield _failed(f"access to {name}", cause)


async def _access(forge: Forge, settings: Settings) -> str:
    if not (host := forge.host):
        return "a local repository, which needs no token"
    if missing := await host.missing_permissions(posts=settings.mode != "shadow", gates=settings.mode == "gate"):
        raise BadInput("\n".join(missing))
    without = [instead for feature, instead in WITHOUT.items() if feature in host.lacks]
    return "\n".join([f"{FORGES[host.kind].title} shows no missing permission", *without])


async def _base_rules(forge: Forge) -> str:
    if fault := (await base_rules(forge)).fault:
        raise BadInput(f"{fault}\nFix this on the default branch.")
    return "no fault on the default branch"


async def _working_rules() -> str:
    try:
        folder = (await history.locate(Git(Path.cwd()))).git.folder
    except BadInput:
        folder = Path.cwd()
    return await asyncio.to_thread(_rules_in, folder)


def _rules_in(folder: Path) -> str:
    try:
        present = {path.name for path in folder.iterdir()}
        if not (names := [name for name in RULES_NAMES if name in present]):
            raise Skipped(f"there is no {RULES_NAMES[0]}")
        fault = parse_rules((folder / names[0]).read_bytes(), names[0]).fault
    except OSError as error:
        raise BadInput(f"Cannot read {error.filename}: {error.strerror}. Make it a readable file.") from None
    twins = [f"{name} is ignored, since {names[0]} exists too. Join the two." for name in names[1:]]
    if fault or twins:
        raise BadInput("\n".join(filter(None, [*twins, fault])))
    return f"{names[0]} is valid"
