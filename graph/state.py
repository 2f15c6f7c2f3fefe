"""What is checkpointed between nodes: plain JSON, with commit ids and findings but never the diff."""

from typing import Annotated, Any, TypedDict

from pydantic import BaseModel

from agents.specialist import Reading
from review.record import Review, Step

Json = dict[str, Any]


def _collect(so_far: list[Json], new: list[Json] | None) -> list[Json]:
    return [] if new is None else so_far + new


class Branch(BaseModel):
    """What one specialist brings back."""

    readings: list[Reading]
    step: Step


class State(BaseModel):
    review: Review
    branches: Annotated[list[Branch], _collect]
    """Gathered from the specialists of this round, until they are merged."""


class Update(TypedDict, total=False):
    review: Json
    branches: list[Json] | None


class BranchInput(TypedDict):
    """What one specialist's branch is sent."""

    review: Json
    specialist: str
