"""The files of a commit as a tar archive."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from subprocess import DEVNULL

from integrations.git.objects import unreadable
from integrations.git.process import Git, stop


@dataclass(frozen=True)
class GitArchive:
    git: Git
    """In a scratch repository."""
    id: str

    async def read(self, prefix: str) -> AsyncGenerator[bytes, None]:
        # There is no work tree, so no attribute applies. The commit's own could leave files out, or rewrite them.
        options = ("--worktree-attributes", "--format=tar", f"--prefix={prefix}")
        process = await self.git.start("archive", *options, self.id, stderr=DEVNULL)
        assert process.stdout
        try:
            while chunk := await process.stdout.read(1 << 20):
                yield chunk
            if await process.wait():
                raise unreadable("some of its files are missing")
        finally:
            await stop(process)
