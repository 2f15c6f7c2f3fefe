"""Reviews each case once, under one budget. Every result is saved as it comes, so a run can be taken up again."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from agents.calls.budget import Budget, Need
from agents.inputs import ReviewInputs, open_inputs
from integrations.git.checkout import open_checkout
from integrations.models.conversation import Reply, Request, Started, Wrote, ignore_output
from integrations.models.prices import Model
from integrations.tasks import all_of
from review.change import Change
from review.errors import AccessDenied, TercetError
from review.evaluation import Case, Result, Run
from service.models import Models
from service.oneshot.archive import History, write_atomically
from service.oneshot.evaluation.files import find_clone
from service.oneshot.evaluation.score import score
from service.oneshot.plan import plan
from service.oneshot.run import Extras, review_code
from service.settings import Settings


class Replay:
    """Stands where a provider would, so that only cached answers are used."""

    async def complete(
        self, request: Request, max_tokens: int, started: Started, wrote: Wrote = ignore_output
    ) -> Reply:
        raise AccessDenied("model", "an answer is not cached, and replay calls no model")

    async def close(self) -> None:
        pass


@dataclass
class Evaluation:
    settings: Settings
    models: Models | None
    judge: Model | None
    clones: Path
    run: Run
    saved_at: Path
    limit_usd: float

    def remaining(self, cases: Sequence[Case]) -> list[Case]:
        done = {result.case for result in self.run.results}
        return [case for case in cases if case not in done]

    async def estimate(self, cases: Sequence[Case]) -> float:
        total = 0.0
        for case in cases:
            try:
                async with self._open(case) as (change, inputs):
                    total += min((await plan(self.settings, change, inputs)).cost_usd, self.settings.review_budget_usd)
            except TercetError:
                continue  # The run itself reports it.
        return total

    async def review_cases(self, cases: Sequence[Case], progress: Callable[[Case, bool], None]) -> None:
        budget, lanes = (
            Budget(self.limit_usd, name=f"the run's budget of ${self.limit_usd:g}"),
            asyncio.Semaphore(self.settings.concurrency),
        )
        # A case starts only with a whole review's budget, or its miss would say nothing about the reviewer.
        whole = 0 if self.free else self.settings.review_budget_usd

        async def review_case(case: Case) -> None:
            try:
                async with lanes, budget.reserve(Need(whole, whole, whole), rank=0, for_specialist=False):
                    progress(case, False)
                    own = Budget(self.settings.review_budget_usd)
                    try:
                        self._save(case, await self._score(case, own))
                    finally:
                        budget.spent += own.spent
                        progress(case, True)
            except TercetError as error:
                if isinstance(error, AccessDenied) and not self.free:
                    raise
                self._save(case, str(error))

        self.run = self.run.but(unfinished=dict.fromkeys((case.id for case in cases), "the run was interrupted"))
        await all_of(map(review_case, cases))

    @property
    def free(self) -> bool:
        return self.models is None or isinstance(self.models.provider, Replay)

    @asynccontextmanager
    async def _open(self, case: Case) -> AsyncIterator[tuple[Change, ReviewInputs]]:
        async with (
            open_checkout(find_clone(self.clones, case.repo), base=case.base, head=case.head) as (change, source),
            open_inputs(source, self.settings.home, tier=self.settings.tier) as inputs,
        ):
            yield change.but(repository=case.repo), inputs

    async def _score(self, case: Case, budget: Budget) -> Result:
        began = time.monotonic()
        async with self._open(case) as (change, inputs):
            review = await review_code(self.settings, self.models, change, inputs, budget, Extras(gathers_intent=True))
            seconds, judge = time.monotonic() - began, None
            if self.judge and self.models:
                history = History(self.settings.home, review)
                judge = replace(self.models, model=self.judge).agents(inputs, history, budget)
            return await score(case, review, inputs, judge, seconds)

    def _save(self, case: Case, outcome: Result | str) -> None:
        results = [result for result in self.run.results if result.case.id != case.id]
        unfinished = {name: why for name, why in self.run.unfinished.items() if name != case.id}
        if isinstance(outcome, Result):
            results.append(outcome)
        else:
            unfinished[case.id] = outcome
        self.run = self.run.but(
            results=tuple(sorted(results, key=lambda result: result.case.id)), unfinished=unfinished
        )
        write_atomically(self.saved_at, self.run.model_dump_json(indent=1))
