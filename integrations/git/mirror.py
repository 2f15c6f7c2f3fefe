"""A bare copy of a remote repository that holds what reviews have needed."""

import asyncio
import base64
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from integrations.git import history
from integrations.git.objects import open_objects
from integrations.git.process import Git, Result
from integrations.git.source import GitSource
from integrations.locks import try_lock
from review.change import Change
from review.errors import FORGES, AccessDenied, BadInput, ForgeKind, Outage, TercetError
from review.source import Source
from review.value import digest

FETCH_SETTINGS = {
    "credential.helper": "",
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "120",
    # Housekeeping must end before the lock is released.
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
}
REFUSED = re.compile(
    r"Authentication failed|could not read (Username|Password)|error: 40[13]|repository .*not found", re.I
)
ABSENT = re.compile(r"couldn't find remote ref|not our ref|unadvertised object")
DISK_FAULT = re.compile(r"No space left on device|Disk quota exceeded|Read-only file system")
LOCK_POLL_SECONDS = 0.05


class Mirror:
    def __init__(self, folder: Path, url: str, forge: ForgeKind) -> None:
        self._forge = forge
        self._folder = folder.absolute()
        self._url = url
        self._git = Git(self._folder, {"GIT_DIR": "."})
        self._ready = self._folder / "ready"

    @asynccontextmanager
    async def open(self, change: Change, token: str | None) -> AsyncIterator[tuple[Change, Source]]:
        """Fetches a change and opens its code. One whose `base` is known opens again without the network."""
        if not change.target or not re.fullmatch(r"[0-9a-f]{40}", change.head):
            raise BadInput(f"{change.label} names no target branch or no head commit, so it cannot be fetched.")
        target, head = await self._tips(change) if change.base else (None, None)
        base = change.base
        if not target or head != change.head:
            async with self._locked() as git:
                target = await self._update(git.configured(_remote_settings(self._url, token)), change)
            base = await history.merge_base(self._git, target, change.head)
        if not base:
            raise await history.no_merge_base(self._git, change.target, change.label)
        async with open_objects(self._folder / "objects") as objects:
            yield change.but(base=base), GitSource(objects, base=base, head=change.head, trusted=target)

    async def default_branch(self, repository: str, token: str | None) -> Change | None:
        """The tip of the remote's default branch, as an empty change. None in an empty repository."""
        # In the root folder, so that the settings of a repository that happens to be the current one do not apply.
        git = Git(Path("/"), settings=_remote_settings(self._url, token))
        listed = await git.run("ls-remote", "--symref", "--", self._url, "HEAD")
        if listed.code:
            raise BadInput(f"git cannot read {self._url}: {listed.reason}. Check that the token may read contents.")
        found = re.match(r"ref: refs/heads/(\S+)\tHEAD\n(\w+)\tHEAD", listed.output.decode(errors="replace"))
        return Change(repository=repository, branch=found[1], target=found[1], head=found[2]) if found else None

    async def _update(self, git: Git, change: Change) -> str:
        """Fetch the target, which may have moved unannounced, and the head if it is new. Returns the target's tip."""
        target_ref, head_ref = _refs(change)
        wanted = [f"+refs/heads/{change.target}:{target_ref}"]
        _, head = await self._tips(change)
        pull = [f"+{head_ref}:{head_ref}"] if head != change.head and change.number is not None else []
        fetched = await self._fetch(git, *wanted, *pull)
        target, head = await self._tips(change)
        if not fetched or head != change.head:
            # The pull request's ref can lag behind the API, run ahead of it, or be missing for a moment.
            if not fetched and not await self._fetch(git, *wanted):
                raise BadInput(f"{change.repository} has no branch {change.target}. Give the change another target.")
            if not await self._fetch(git, f"+{change.head}:{head_ref}"):
                raise Outage(
                    self._forge, f"{FORGES[self._forge]} does not serve commit {change.head[:7]} of {change.label} yet."
                )
            target, _ = await self._tips(change)
        assert target
        return target

    async def _tips(self, change: Change) -> tuple[str | None, str | None]:
        """The target and head that have been fetched. Refs are written last, so only they prove a whole fetch."""
        if not self._ready.exists():
            return None, None
        target_ref, head_ref = _refs(change)
        output = await self._git.output("for-each-ref", "--format=%(refname) %(objectname)", target_ref, head_ref)
        tips = dict(line.split() for line in output.decode().splitlines())
        return tips.get(target_ref), tips.get(head_ref)

    async def _fetch(self, git: Git, *refspecs: str) -> bool:
        """Fetches the refs. False if the remote lacks one of them."""
        quiet = ("--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
        result = await git.run("fetch", *quiet, "--", self._url, *refspecs)
        if result.code and not ABSENT.search(result.errors):
            raise self._failure(result)
        return not result.code

    def _failure(self, result: Result) -> TercetError:
        if REFUSED.search(result.errors):
            cure = "Check that the token is valid and may read the repository's contents."
            return AccessDenied(self._forge, f"{FORGES[self._forge]} refused to let git fetch {self._url}. {cure}")
        if fault := DISK_FAULT.search(result.errors):
            return TercetError(f"Cannot write to {self._folder}: {fault[0]}. Make room, or move TERCET_HOME.")
        return Outage(self._forge, f"git cannot fetch: {result.reason}. Check the network and any proxy.")

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[Git]:
        """The sole right to write. Git inherits the lock, so a fetch that outlives us still holds it."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            lock = (self._folder / "writer").open("a")
        except OSError as error:
            raise BadInput(f"Cannot write to {self._folder}: {error.strerror}. Fix it, or move TERCET_HOME.") from None
        with lock:
            while not try_lock(lock.fileno()):  # noqa: ASYNC110 (another process cannot set an event)
                await asyncio.sleep(LOCK_POLL_SECONDS)
            git = replace(self._git, keep_open=(lock.fileno(),))
            await asyncio.to_thread(self._sweep)
            if not self._ready.exists():
                await git.output("init", "--quiet", "--bare", "--template=", "--object-format=sha1")
                self._ready.touch()
            yield git

    def _sweep(self) -> None:
        """Remove what a killed git leaves behind. None is running while we hold the lock."""
        for pattern in ("*.lock", "refs/**/*.lock", "objects/*.lock", "objects/info/**/*.lock", "objects/pack/tmp_*"):
            for file in self._folder.glob(pattern):
                file.unlink(missing_ok=True)


def folder_name(repository_id: str) -> str:
    """The name of a repository's mirror. GitHub's go without the forge's name."""
    return f"{repository_id.removeprefix('github:').replace(':', '-')}.git"


def _remote_settings(url: str, token: str | None) -> dict[str, str]:
    if not token:
        return FETCH_SETTINGS
    login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    return FETCH_SETTINGS | {f"http.{url}.extraHeader": f"Authorization: Basic {login}"}


def _refs(change: Change) -> tuple[str, str]:
    """The refs of a target and a head. Names are hashed, or a deleted `release` would block a later `release/2`."""
    head = f"refs/changes/{digest(change.key)}" if change.number is None else f"refs/pull/{change.number}/head"
    return f"refs/targets/{digest(change.target or '')}", head
