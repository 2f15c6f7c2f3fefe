"""The code under review, in each form that a review needs."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from agents.outlines import Outlines
from agents.prompt_source import PromptSource
from agents.prompts import specialists
from checks.secrets import mask
from codemap.review_maps import ReviewMaps
from integrations.rules.load import load_rules
from review.impact import Reach
from review.policy.panel import panel
from review.rules import Rules, Specialist, Tier
from review.source import Source


@dataclass(frozen=True)
class ReviewInputs:
    source: PromptSource
    """The code as a model may see it: secrets are masked, and what is not code is left out."""
    unmasked: Source
    """The code as it is, for the static checks alone."""
    maps: ReviewMaps
    outlines: Outlines
    rules: Rules
    specialists: tuple[Specialist, ...]
    """The specialists that the tier and the changed files call for."""
    reach: Reach | None = None
    """The change's blast radius, if it is known already."""


@asynccontextmanager
async def open_inputs(
    source: Source, home: Path, exclude: tuple[str, ...] = (), tier: Tier | None = None
) -> AsyncIterator[ReviewInputs]:
    """Yields the inputs of a review of `source`. `exclude` adds to the team's rules, and `tier` overrides them."""
    paths = [file.path for file in await source.diff()]
    rules = await load_rules(source, paths)
    rules = rules.but(exclude=rules.exclude + exclude, tier=tier or rules.tier)
    known = [*specialists(), *(specialist.but(brief=mask(specialist.brief)) for specialist in rules.specialists)]
    async with aclosing(ReviewMaps(source, home / "codemap")) as maps:
        shown, outlines = PromptSource(source, rules.exclude), Outlines(source, maps)
        yield ReviewInputs(shown, source, maps, outlines, rules, panel(known, rules.tier, paths))
