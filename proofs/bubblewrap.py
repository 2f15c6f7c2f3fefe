"""What a test can see and use, as a command line for bubblewrap."""

import os
import platform
import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from integrations.tools import PROVIDED
from proofs.syscalls import seccomp_program
from review.errors import TercetError

MB = 1 << 20
NOBODY = "65534"
TOP = "/sandbox"
TREE, HARNESS, REPORT = f"{TOP}/tree", f"{TOP}/harness", "/tmp/report"
READY = b"ready\n"
"""Opens the standard output once the tree is in place, before any of its code has run. The report follows."""

SYSTEM = ("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share")
"""Not all of /usr, since images keep their applications in /usr/src and settings in /usr/local."""
LINKER = ("/etc/ld.so.cache", "/etc/alternatives")
STUBS = {
    "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    "/etc/passwd": f"nobody:x:{NOBODY}:{NOBODY}::/tmp:/bin/sh\n",
    "/etc/group": f"nogroup:x:{NOBODY}:\n",
}
VARIABLES = {"PATH": "/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8", "TZ": "UTC", "NO_COLOR": "1"}
SCRIPT = f"""
tar --extract --ignore-zeros --directory {TOP} --anchored --exclude tree/node_modules --file - || exit
cd {TREE} && echo ready && "$@" </dev/null >&2
cat {REPORT} 2>/dev/null
"""
STAGING = """
mount -n -t tmpfs staging /sys
number=0
while [ "$1" != -- ]; do
    if [ -d "$1" ]; then mkdir /sys/$number; else : >/sys/$number; fi
    mount -n --rbind "$1" /sys/$number
    number=$((number + 1))
    shift
done
shift
exec "$@"
"""


class Unavailable(TercetError):
    """No test can run here. The cause may be posted, so the paths and advice are in `cure`, for the operator."""

    def __init__(self, cause: str, cure: str = "") -> None:
        super().__init__(f"{cause} {cure}".strip())
        self.cause, self.cure = cause, cure


@dataclass(frozen=True)
class Limits:
    seconds: int = 30
    memory: int = 2048 * MB
    """Of all processes together. One alone may have half."""
    processes: int = 128
    disk: int = 512 * MB
    """For the tree and what is written into it. /tmp has a quarter of that again."""
    output: int = MB


class Mount(NamedTuple):
    source: Path | None
    """None hides what is at the target."""
    target: str


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str]
    mounts: Sequence[Mount] = ()
    """All are read-only."""
    variables: Mapping[str, str] = field(default_factory=dict)


class Launch(NamedTuple):
    arguments: list[str]
    descriptors: list[int]


@contextmanager
def launch_of(command: Command, limits: Limits) -> Iterator[Launch]:
    """How to start the command in a sandbox, which reads its files from standard input, as tar archives."""
    bwrap, seccomp = shutil.which("bwrap") or shutil.which("bwrap", path=PROVIDED), seccomp_program(platform.machine())
    if not bwrap:
        raise Unavailable("The sandbox is not installed.", "Install bubblewrap, as with `apt install bubblewrap`.")
    if not seccomp or platform.system() != "Linux":
        raise Unavailable("The sandbox does not run on this machine.", "Use Linux on x86-64 or ARM64.")
    outer, mounts = list[str](), command.mounts
    if os.geteuid() == 0:
        outer, bwrap, mounts = _leaving_root(bwrap, mounts)
    with ExitStack() as files:
        descriptors = []

        def holding(content: bytes) -> str:
            descriptors.append(descriptor := os.memfd_create("tercet"))
            files.callback(os.close, descriptor)
            os.pwrite(descriptor, content, 0)
            return str(descriptor)

        variables = VARIABLES | dict(command.variables)
        arguments = [
            # One core leaves the others to Tercet, and keeps thread pools within the cap on processes.
            *("taskset", "--cpu-list", str(random.choice(list(os.sched_getaffinity(0))))),
            *(*outer, bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--seccomp", holding(seccomp)),
            # When the first process ends, the kernel ends all others.
            *("--as-pid-1", "--die-with-parent", "--new-session", "--clearenv", "--hostname", "sandbox"),
            *("--uid", NOBODY, "--gid", NOBODY, "--proc", "/proc", "--dev", "/dev"),
            *(word for name, value in variables.items() for word in ("--setenv", name, value)),
            *(word for path in (*SYSTEM, *LINKER) for word in ("--ro-bind-try", path, path)),
            *(word for path, text in STUBS.items() for word in ("--ro-bind-data", holding(text.encode()), path)),
            *_writable(TOP, limits.disk),
            *_writable("/tmp", limits.disk // 4),
            *_writable("/dev/shm", limits.disk // 32),
            *(word for mount in mounts for word in _mounting(mount)),
            *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"),
            *("nice", "-n5", "prlimit", f"--nproc={limits.processes}", f"--data={limits.memory // 2}"),
            *("--nofile=256", "--core=0", "sh", "-c", SCRIPT, "sh", *command.arguments),
        ]
        yield Launch(arguments, descriptors)


def _leaving_root(bwrap: str, mounts: Sequence[Mount]) -> tuple[list[str], str, list[Mount]]:
    """A command that gives up root, whom the cap on processes does not bind, and what bwrap and the mounts are then.

    They may lie where only root can go, such as in its home, so it first puts them within reach, in a mount namespace
    of its own. Each step replaces the one before, so that bwrap is still Tercet's child, and dies with it.
    """
    sources = list(dict.fromkeys([Path(bwrap), *(mount.source for mount in mounts if mount.source)]))
    staged = {source: Path(f"/sys/{number}") for number, source in enumerate(sources)}
    outer = [
        *("unshare", "--mount", "sh", "-ec", STAGING, "sh", *map(str, sources), "--"),
        *("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"),
    ]
    return outer, str(staged[Path(bwrap)]), [Mount(source and staged[source], target) for source, target in mounts]


def _writable(path: str, size: int) -> tuple[str, ...]:
    return "--size", str(size), "--tmpfs", path


def _mounting(mount: Mount) -> tuple[str, ...]:
    if mount.source is None:
        return "--tmpfs", mount.target, "--remount-ro", mount.target
    return "--ro-bind", str(mount.source), mount.target
