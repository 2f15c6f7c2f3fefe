"""The prompts, and the specialists that are defined by them."""

from functools import cache
from pathlib import Path

import yaml

from review.policy.panel import CORE_SPECIALISTS
from review.rules import Specialist


@cache
def prompt(name: str) -> str:
    return (Path(__file__).parent / f"{name}.md").read_text(encoding="utf-8")


@cache
def specialists() -> tuple[Specialist, ...]:
    """One specialist for each file in `specialists/`, the three core ones first."""
    names = sorted(path.stem for path in (Path(__file__).parent / "specialists").glob("*.md"))
    return tuple(map(_specialist, dict.fromkeys([*CORE_SPECIALISTS, *names])))


def _specialist(name: str) -> Specialist:
    _, header, brief = prompt(f"specialists/{name}").split("---\n", 2)
    return Specialist(name=name, brief=brief.strip(), **yaml.safe_load(header))
