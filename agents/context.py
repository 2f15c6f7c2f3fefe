"""What every agent works with: the code, the models, and the caller that pays for them."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from agents.calls.caller import Caller
from agents.inputs import ReviewInputs
from agents.tools import Toolbox
from checks.secrets import mask
from integrations.models.prices import Model
from review.diff import FileDiff
from review.prompt.widen import Widenable, can_widen, surroundings, widen
from review.source import Source

MAX_BATCH_SIZE = 90_000
"""In characters. Models read longer prompts less carefully, and a short budget buys whole batches."""


def batch_size(model: Model) -> int:
    """The size of a batch in characters: about a third of the context.

    The rest is for instructions, lookups and the answer.
    """
    return min(MAX_BATCH_SIZE, model.context_tokens)


@dataclass(frozen=True)
class AgentContext:
    inputs: ReviewInputs
    caller: Caller
    model: Model
    fix_model: Model

    @property
    def source(self) -> Source:
        return self.inputs.source

    def guidance(self, paths: Sequence[str]) -> str:
        return mask(self.inputs.rules.guidance(paths))

    @property
    def batch_size(self) -> int:
        return batch_size(self.model)

    def toolbox(self) -> Toolbox | None:
        return Toolbox(self.inputs, self.model.context_tokens // 12) if self.source.browsable else None


async def widened(inputs: ReviewInputs, files: Sequence[FileDiff]) -> list[FileDiff]:
    """The files with their changed definitions whole, as far as the tier and the room allow."""

    async def offer(file: FileDiff) -> Widenable:
        if not (can_widen(file) and (text := await inputs.source.read(file.path))):
            return Widenable(file)
        outline = await inputs.outlines.of(file.path, "new")
        return Widenable(file, await asyncio.to_thread(surroundings, file, outline, text))

    if inputs.rules.tier == "fast":
        return list(files)
    return await asyncio.to_thread(widen, [await offer(file) for file in files])
