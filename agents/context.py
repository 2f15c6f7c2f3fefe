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
from review.findings.locate import Placement, locate
from review.prompt.widen import Widenable, can_widen, surroundings, widen
from review.source import Source

MAX_BATCH_SIZE = 90_000
"""In characters. Models read longer prompts less carefully, and a short budget buys whole batches."""
MIN_EVIDENCE_LENGTH = 8
"""In letters and digits."""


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


async def changed_file(source: Source, path: str) -> FileDiff | None:
    return next((file for file in await source.diff() if path in (file.path, file.old_path)), None)


async def find_quote(source: Source, path: str, quote: str, hint: int) -> tuple[str, Placement] | None:
    """The real path and lines of a quote, if it exists."""
    for spelling in dict.fromkeys([path, path.strip('"').removeprefix("./"), path.removeprefix("b/")]):
        file = await changed_file(source, spelling)
        real = file.path if file else spelling
        if placement := locate(quote, hint, file, await source.read(real)):
            return real, placement
    return None


async def find_evidence(source: Source, path: str, quote: str, hint: int) -> tuple[str, Placement] | None:
    """Like `find_quote`. A bracket or a keyword is in every file, so short evidence counts only as a whole line."""
    if found := await find_quote(source, path, quote, hint):
        quoted, whole = (sum(map(str.isalnum, text)) for text in (quote, found[1].quote))
        if quoted > 0 and quoted >= min(whole, MIN_EVIDENCE_LENGTH):
            return found
    return None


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
