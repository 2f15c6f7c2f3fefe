"""Whether the operator lets a change's code be run, and in which environments."""

import asyncio
import fnmatch
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from proofs.bubblewrap import Limits
from proofs.environments import open_environment
from proofs.executor import Executor, RunCache
from proofs.sandbox import Sandbox
from review.change import Change
from review.errors import BadInput
from review.source import Source
from service import names
from service.settings import Settings

FORK = "Changes from forks are not run, unless the operator sets TERCET_PROVE_FORKS."


def open_sandbox(settings: Settings) -> Sandbox:
    return Sandbox(Limits(seconds=settings.proof_seconds))


def executor_for(
    settings: Settings,
    sandbox: Sandbox,
    change: Change,
    source: Source,
    runs: RunCache,
    aside: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> Executor | None:
    """What runs the change's tests. None unless proofs are turned on for its repository."""
    ours = _spellings(change.repository, settings) if change.number is None else {change.repository.lower()}
    folders = [folder for name, folder in settings.proof_envs if name is None or ours & _spellings(name, settings)]
    if not (folders and source.archive()):
        return None
    is_foreign = change.number is not None and change.from_fork is not False
    refusal = FORK if is_foreign and not settings.prove_forks else None
    return Executor(sandbox, folders, source, runs, refusal=refusal, aside=aside)


def proving_in(settings: Settings, folders: list[Path] | None) -> Settings:
    """The settings with `--prove`, which is about whatever repository the command is given."""
    if not folders:
        return settings
    if settings.static_only:
        raise BadInput("--prove needs a model to write the tests. Drop it, or drop `--model none`.")
    settings = settings.but(proof_envs=[(None, folder) for folder in folders])
    for _, folder in settings.proof_envs:
        if not folder.is_dir():
            raise BadInput(f"--prove needs a virtual environment or a node_modules folder, and {folder} is no folder.")
    return settings


async def try_sandbox() -> str:
    """Starts the sandbox, and says that it works. Raises `Unavailable`."""
    await Sandbox(Limits()).try_alone()
    return "bubblewrap starts, with no network and as an unprivileged user"


async def try_environment(settings: Settings, name: str | None, folder: Path) -> str:
    """Runs a test in the environment. Raises `Unavailable`, or `BadInput` if its repository is not watched."""
    environment = await asyncio.to_thread(open_environment, folder)
    await open_sandbox(settings).try_out(environment)
    watched = [pattern for repository in settings.repos for pattern in _spellings(repository, settings)]
    if name and watched and not any(fnmatch.filter(_spellings(name, settings), pattern) for pattern in watched):
        raise BadInput(f"It works, but {name} is not watched. Name it in TERCET_PROOF_ENVS as in TERCET_REPOS.")
    return f"a test runs with {environment.runner.name}" + (f", for {name}" if name else "")


def _spellings(name: str, settings: Settings) -> set[str]:
    """What a name may stand for, in one spelling each: a folder, and a repository on a forge."""
    spellings = set[str]()
    with suppress(RuntimeError):
        spellings.add(str(Path(name).expanduser().resolve()))
    with suppress(BadInput):
        if on_forge := names.parse(name, settings):
            spellings.add(str(on_forge).lower())
    return spellings
