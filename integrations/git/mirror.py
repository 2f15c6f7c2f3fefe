"""A bare copy of a remote repository that holds what reviews have needed."""

import base64
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from integrations.certificates import certificate_problem
from integrations.forge import Forbidden
from integrations.forge_kind import ForgeKind
from integrations.git import history
from integrations.git.mirror_folder import MirrorFolder
from integrations.git.objects import Unreadable, open_objects, unreadable
from integrations.git.process import Git, Result
from integrations.git.source import GitSource
from review.change import Change
from review.errors import AccessDenied, BadInput, Outage, TercetError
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
DAMAGE = re.compile(r"^(error|fatal): .*(corrupt|bad object|inflate|loose object|packfile|unresolved delta)", re.M)
NO_AUTHORITIES = re.compile(r"error (setting certificate|adding trust anchors)|Problem with the SSL CA cert")


class Mirror:
    def __init__(self, folder: Path, url: str, forge: ForgeKind[Any]) -> None:
        self._forge = forge
        self._folder = MirrorFolder(folder)
        self._url = url

    @asynccontextmanager
    async def open(self, change: Change, token: str | None) -> AsyncIterator[tuple[Change, Source]]:
        """Fetches a change and opens its code. One whose `base` is known opens again without the network."""
        if not change.target or not re.fullmatch(r"[0-9a-f]{40}", change.head):
            raise BadInput(f"{change.label} names no target branch or no head commit, so it cannot be fetched.")
        try:
            base, target = await self._provide(change, token)
            async with open_objects(self._folder.path / "objects") as objects:
                yield change.but(base=base), GitSource(objects, base=base, head=change.head, trusted=target)
        except TercetError as error:
            # The other kinds of error each have a known cause.
            if type(error) in (TercetError, Unreadable) and await self._folder.discard_if_damaged():
                message = f"The copy of {change.repository} was damaged. The next attempt fetches it afresh."
                raise Outage(self._forge.name, message) from None
            raise

    @asynccontextmanager
    async def checkout(
        self, change: Change, token: str | None, ask_api: Callable[[], Awaitable[object]]
    ) -> AsyncIterator[tuple[Change, Source]]:
        """Like `open`. If git is refused but `ask_api` is not, the fault is this repository's alone, and no outage."""
        async with AsyncExitStack() as stack:
            try:
                opened = await stack.enter_async_context(self.open(change, token))
            except AccessDenied as denial:
                await ask_api()
                raise Forbidden(str(denial)) from None
            yield opened

    async def fetched_merge_base(self, change: Change) -> str | None:
        """The merge base, if the head and the target's tip (`target_hint`) are both here. It needs no network."""
        with suppress(TercetError):
            if change.target_hint and await self._tips(change) == (change.target_hint, change.head):
                return await history.merge_base(self._folder.git, change.target_hint, change.head)
        return None

    async def _provide(self, change: Change, token: str | None) -> tuple[str, str]:
        """The merge base and the target's tip, fetched if need be."""
        if change.base:
            if not await self._folder.is_sealed():
                async with self._folder.writing():
                    pass
            target, head = await self._tips(change)
            if target and head == change.head:
                return change.base, target
        async with self._folder.writing() as git:
            target = await self._update(git.configured(_remote_settings(self._url, token)), change)
        if not (base := await history.merge_base(self._folder.git, target, change.head)):
            raise await history.no_merge_base(self._folder.git, change.target, change.label)
        return base, target

    async def default_branch(self, repository: str, token: str | None) -> Change | None:
        """The tip of the remote's default branch, as an empty change. None in an empty repository."""
        # In the root folder, so that the settings of a repository that happens to be the current one do not apply.
        git = Git(Path("/"), settings=_remote_settings(self._url, token))
        listed = await git.run("ls-remote", "--symref", "--", self._url, "HEAD")
        if listed.code:
            cure = _certificate_problem(listed) or "Check that the token may read contents."
            raise BadInput(f"git cannot read {self._url}: {listed.reason}. {cure}")
        found = re.match(r"ref: refs/heads/(\S+)\tHEAD\n(\w+)\tHEAD", listed.output.decode(errors="replace"))
        return Change(repository=repository, branch=found[1], target=found[1], head=found[2]) if found else None

    async def _update(self, git: Git, change: Change) -> str:
        """Fetch the target, which may have moved unannounced, and the head if it is new. Returns the target's tip."""
        target_ref, head_ref = _refs(change)
        wanted = [f"+refs/heads/{change.target}:{target_ref}"]
        _, head = await self._tips(change)
        served = self._forge.head_ref.format(change.number)
        pull = [f"+{served}:{head_ref}"] if head != change.head and change.number is not None else []
        fetched = await self._fetch(git, *wanted, *pull)
        target, head = await self._tips(change)
        if not fetched or head != change.head:
            # The pull request's ref can lag behind the API, run ahead of it, or be missing for a moment.
            if not fetched and not await self._fetch(git, *wanted):
                raise BadInput(f"{change.repository} has no branch {change.target}. Give the change another target.")
            if not await self._fetch(git, f"+{change.head}:{head_ref}"):
                absent = f"{self._forge.title} does not serve commit {change.head[:7]} of {change.label} yet."
                raise Outage(self._forge.name, absent)
            target, _ = await self._tips(change)
        assert target
        return target

    async def _tips(self, change: Change) -> tuple[str | None, str | None]:
        """The target and head that have been fetched. Refs are written last, so only they prove a whole fetch."""
        if not self._folder.exists:
            return None, None
        target_ref, head_ref = _refs(change)
        output = await self._folder.git.output(
            "for-each-ref", "--format=%(refname) %(objectname)", target_ref, head_ref
        )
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
            return AccessDenied(self._forge.name, f"{self._forge.title} refused to let git fetch {self._url}. {cure}")
        if problem := _certificate_problem(result):
            return AccessDenied(self._forge.name, f"git cannot fetch {self._url}. {problem}")
        if fault := DISK_FAULT.search(result.errors):
            return TercetError(f"Cannot write to {self._folder.path}: {fault[0]}. Make room, or move TERCET_HOME.")
        if DAMAGE.search(result.errors):
            return unreadable(result.reason)
        return Outage(self._forge.name, f"git cannot fetch: {result.reason}. Check the network and any proxy.")


def folder_name(repository_id: str) -> str:
    """The name of a repository's mirror. GitHub's go without the forge's name."""
    return f"{repository_id.removeprefix('github:').replace(':', '-')}.git"


def _certificate_problem(result: Result) -> str | None:
    if NO_AUTHORITIES.search(result.errors):
        return "Its certificate cannot be checked. Set GIT_SSL_CAINFO to a PEM file that exists and can be read."
    return certificate_problem(result.errors, "GIT_SSL_CAINFO")


def _remote_settings(url: str, token: str | None) -> dict[str, str]:
    if not token:
        return FETCH_SETTINGS
    login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    return FETCH_SETTINGS | {f"http.{url}.extraHeader": f"Authorization: Basic {login}"}


def _refs(change: Change) -> tuple[str, str]:
    """The refs of a target and a head. Names are hashed, or a deleted `release` would block a later `release/2`."""
    head = f"refs/changes/{digest(change.key)}" if change.number is None else f"refs/pull/{change.number}/head"
    return f"refs/targets/{digest(change.target or '')}", head
