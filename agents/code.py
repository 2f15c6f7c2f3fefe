"""The code under review, in each form that a review needs."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from checks.masking import MaskedSource
from codemap.surveyor import Surveyor
from integrations.rules_file import load_rules
from review.rules import Rules
from review.source import Source


@dataclass(frozen=True)
class Code:
    source: Source
    """With secrets masked."""
    unmasked: Source
    """For the static checks alone."""
    surveyor: Surveyor
    rules: Rules


@asynccontextmanager
async def open_code(source: Source, home: Path, exclude: tuple[str, ...] = ()) -> AsyncIterator[Code]:
    rules = await load_rules(source, [file.path for file in await source.diff()])
    async with aclosing(Surveyor(source, home / "codemap")) as surveyor:
        yield Code(MaskedSource(source), source, surveyor, rules.but(exclude=rules.exclude + exclude))
