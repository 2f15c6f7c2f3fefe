"""A folder that the operator has prepared: which runner it holds, and what of it a test may see."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from proofs.bubblewrap import SYSTEM, TREE, Command, Mount, Unavailable
from proofs.runners import NODE, PYTEST, VITEST, Runner
from review.value import digest

MODULES = f"{TREE}/node_modules"
UNUSABLE = "The test environment cannot be used."


@dataclass(frozen=True)
class Environment:
    folder: Path
    runner: Runner
    mounts: tuple[Mount, ...]
    variables: Mapping[str, str]
    stamp: str
    """Changes when a package is added, removed or replaced."""

    def command(self, test_file: str, own_packages: Iterable[str] = ()) -> Command:
        """The command that runs a test file.

        `own_packages` are the Node packages that the tree is the source of. An installed copy of one is hidden.
        """
        copies = [self.folder / name for name in own_packages]
        hidden = [
            Mount(None, f"{MODULES}/{copy.relative_to(self.folder)}")
            for copy in copies
            if copy.is_dir() and copy.resolve() == copy
        ]
        arguments = [argument.replace("{test}", test_file) for argument in self.runner.command]
        return Command(arguments, [*self.mounts, *hidden], {**self.runner.variables, **self.variables})

    def without_host_paths(self, text: str) -> str:
        for source, target in self.mounts:
            text = text.replace(target, f"…/{source.name}") if source and str(source) == target else text
        return text


def open_environment(folder: Path) -> Environment:
    """Recognises a virtual environment or a node_modules folder. Raises `Unavailable`."""
    try:
        folder = _real(folder)
        if (folder / "pyvenv.cfg").is_file():
            return _virtual_environment(folder)
        if (modules := folder if folder.name == "node_modules" else folder / "node_modules").is_dir():
            return _node_modules(modules.resolve())
    except OSError as error:
        raise Unavailable(UNUSABLE, f"Cannot read {error.filename}: {error.strerror}.") from None
    cure = "Make one with `python -m venv` and install pytest, or run `npm install` there."
    raise Unavailable(UNUSABLE, f"{folder} is no virtual environment, and holds no node_modules. {cure}")


def _virtual_environment(folder: Path) -> Environment:
    python = _real(folder / "bin/python")
    if not any(folder.glob("lib/*/site-packages/pytest")):
        raise Unavailable(UNUSABLE, f"{folder} has no pytest. Run `{folder}/bin/python -m pip install pytest`.")
    # Not the whole folder, whose pip.conf may hold a password.
    own = [Mount(folder / name, f"/env/{name}") for name in ("pyvenv.cfg", "bin", "lib") if (folder / name).exists()]
    home = re.search(r"(?m)^home *= *(.*\S)", (folder / "pyvenv.cfg").read_text(errors="replace"))
    places = {python.parent, Path(home[1] if home else python.parent)}
    programs = [program for place in places for program in place.glob("python*") if program.is_file()]
    mounts = (*own, *_installation(programs, "python3*/os.py"))
    return Environment(folder, PYTEST, mounts, {"PATH": "/env/bin:/usr/bin:/bin"}, _stamp(folder, "lib/*/*/*", python))


def _node_modules(folder: Path) -> Environment:
    if not (found := shutil.which("node")):
        raise Unavailable(UNUSABLE, "Node.js is not on Tercet's PATH. Install version 20.14 or later.")
    node, runner = Path(found).resolve(), VITEST if (folder / "vitest/vitest.mjs").is_file() else NODE
    mounts = (Mount(folder, MODULES), *_installation([node], "libnode.*"))
    return Environment(folder, runner, mounts, {"PATH": f"{node.parent}:/usr/bin:/bin"}, _stamp(folder, "*", node))


def _installation(programs: Sequence[Path], landmark: str) -> Iterator[Mount]:
    """An interpreter and its libraries, each in its own place, unless they are the system's.

    The `landmark` tells its `lib` from one that merely stands beside the same `bin`, as in somebody's home.
    """
    libraries = {folder for program in programs if any((folder := program.parent.parent / "lib").glob(landmark))}
    for path in sorted({*programs, *libraries}):
        if not any(map(path.is_relative_to, SYSTEM)):
            yield Mount(path, str(path))


def _real(path: Path) -> Path:
    """Resolves a path. Unlike `Path.resolve`, it raises `OSError` for a loop of links too."""
    return Path(os.path.realpath(path, strict=True))


def _stamp(folder: Path, packages: str, program: Path) -> str:
    return digest(*(f"{path} {path.lstat().st_ctime_ns}" for path in sorted([program, *folder.glob(packages)])))
