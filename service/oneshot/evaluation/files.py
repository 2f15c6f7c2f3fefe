"""Cases, their clones, and saved runs, on disk."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from integrations.text import decode
from review.errors import BadInput
from review.evaluation import Case, Run

Shape = TypeVar("Shape")


def read_cases(path: Path) -> list[Case]:
    cases = _read(path, TypeAdapter(list[Case]), "a list of cases")
    if twice := [name for name, times in Counter(case.id for case in cases).items() if times > 1]:
        raise BadInput(f"{path} has two cases with the id {twice[0]}. Give each its own.")
    if not cases:
        raise BadInput(f"{path} holds no cases. `tercet eval --mine REPO` makes some.")
    return cases


def read_run(path: Path) -> Run:
    return _read(path, TypeAdapter(Run), "a run that `tercet eval` saved")


def find_clone(clones: Path, repo: str) -> Path:
    owner, _, name = repo.rpartition("/")
    spellings = (repo, f"{owner}+{name}", f"{owner}__{name}", f"{owner}-{name}", name)
    for folder in (clones / f"{spelling}{ending}" for spelling in spellings for ending in ("", ".git", "/repo")):
        if (folder / ".git").exists() or (folder / "HEAD").is_file():
            return folder
    raise BadInput(f"There is no clone of {repo} in {clones}. Clone it to {clones / repo}, or set --clones.")


def _read(path: Path, shape: TypeAdapter[Shape], expected: str) -> Shape:
    try:
        return shape.validate_json(decode(path.read_bytes()) or "")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(_steps(fault["loc"]))
        problem = fault["msg"].removeprefix("Value error, ")
        raise BadInput(f"{path} is not {expected}. {f'At {place}: ' if place else ''}{problem}.") from None


def _steps(location: Sequence[int | str]) -> Iterator[str]:
    for before, step in zip([None, *location], location, strict=False):
        if isinstance(step, int):
            yield f"{'item' if before == 'defects' else 'case'} {step + 1}"
        else:
            yield f"`{step}`"
