"""The prompts, and the specialists that are defined by them."""

from functools import cache
from pathlib import Path

import yaml

from review.coverage import Specialist


@cache
def prompt(name: str) -> str:
    return (Path(__file__).parent / f"{name}.md").read_text(encoding="utf-8")


@cache
def specialists() -> tuple[Specialist, ...]:
    return tuple(map(_specialist, ("security", "quality", "tests")))


def _specialist(name: str) -> Specialist:
    _, header, brief = prompt(f"specialists/{name}").split("---\n", 2)
    return Specialist(name, brief.strip(), tuple(yaml.safe_load(header)["skips"]))
