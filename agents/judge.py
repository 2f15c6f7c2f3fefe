"""For evaluations: a model says which claims mean a labelled defect, wherever they point."""

from collections.abc import Sequence

from pydantic import BaseModel

from agents.calls.caller import CallPurpose
from agents.calls.query import Query
from agents.context import AgentContext
from agents.prompts import prompt
from integrations.models.conversation import Request
from review.evaluation import Claim, Defect
from review.prompt.render import show_path, show_prose


class Matches(BaseModel):
    matching: list[int]


async def same_bug(context: AgentContext, defect: Defect, claims: Sequence[Claim]) -> list[Claim]:
    """Returns the claims that a model takes to mean the defect. Raises `NoAnswer`."""
    listed = [
        f"Claim {number}, {_place(claim)}:\n{show_prose(claim.text, 1_500)}" for number, claim in enumerate(claims, 1)
    ]
    bug = f"The bug, {show_path(defect.path)} line {defect.line}:\n{show_prose(defect.what or '', 1_500)}"
    task = "\n\n".join(["You are the judge.", bug, *listed])

    async def out_of_range(answer: Matches) -> str | None:
        return None if all(1 <= number <= len(claims) for number in answer.matching) else "there is no such claim."

    request = Request(model=context.model.name, system=prompt("judge"), form=Matches, task=task, effort="low")
    answered = await Query(request, Matches, None, out_of_range).ask(
        context.caller, CallPurpose("judge", 0, context.model)
    )
    return [claim for number, claim in enumerate(claims, 1) if number in answered.answer.matching]


def _place(claim: Claim) -> str:
    return f"{show_path(claim.path)} line {claim.line}" if claim.path else "a requirement that the change does not meet"
