"""Reviews the files in scope, building on the last audit of the same folder."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from agents.calls.budget import Budget
from agents.inputs import ReviewInputs, open_inputs
from codemap.code_map import CodeMap
from codemap.symbols import Symbol
from graph.nodes.prepare import triage_files
from review.audit import Audit, Gates, coverage
from review.change import Change
from review.errors import BadInput
from review.impact import Reach
from review.plan import Plan
from review.policy.decide import decide
from review.policy.scores import scores
from review.record import Review
from review.value import digest
from service.map.load import cache_folder, open_map
from service.map.semantic import open_model, ranking
from service.models import open_models
from service.oneshot.archive import History, write_atomically
from service.oneshot.audit.inventory import Survey, scope, survey
from service.oneshot.plan import plan
from service.oneshot.run import Extras, review_code
from service.settings import Settings

WITHIN_GATES = "beyond the budget, with the coverage gates met"
MAX_DESCRIBED = 5
"""The most definitions that a focus stands for, if it only describes them."""


@dataclass(frozen=True)
class Auditor:
    settings: Settings
    budget_usd: float
    """Unlike a review's budget, it may be zero."""
    folder: Path
    focus: tuple[str, ...]
    exclude: tuple[str, ...]
    progress: Callable[[str, bool], None] = lambda activity, done: None
    notify: Callable[[str], None] = lambda message: None

    async def plan(self) -> Plan:
        async with self._open() as (change, inputs, _):
            return (await plan(self.settings, change, inputs)).but(budget_usd=self.budget_usd)

    async def audit(self, gates: Gates) -> Review:
        budget = Budget(self.budget_usd, name=f"the audit's budget of ${self.budget_usd:g}")
        async with self._open() as (change, inputs, found), open_models(self.settings, patient=True) as models:
            extras = Extras(prior=self._last({subject.path for subject in found.subjects}), progress=self.progress)
            review = await review_code(self.settings, models, change, inputs, budget, extras)
        if review.model:
            self._record(self.focus).parent.mkdir(exist_ok=True)
            write_atomically(self._record(self.focus), review.model_dump_json())
        read = {file.path for file in review.files if file.state == "reviewed"}
        audit = Audit(focus=self.focus, coverage=coverage(found.subjects, read, gates), measures=found.measures)
        review = review.but(audit=audit) if audit.shortfall else _within_gates(review.but(audit=audit), inputs, budget)
        History(self.settings.home, review).archive(review)
        return review

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[tuple[Change, ReviewInputs, Survey]]:
        self.progress("map the code", False)
        with open_map(self.folder, None, cache_folder(self.settings.home)) as code_map:
            call_graph, source = await asyncio.to_thread(
                scope, code_map, self.focus, partial(self._described, code_map)
            )
            head = digest(*(file.patch for file in await source.diff()), length=40)
            change = Change(repository=str(self.folder), head=head, whole=True)
            async with open_inputs(source, self.settings.home, self.exclude, self.settings.tier) as inputs:
                if inputs.rules.fault:
                    raise BadInput(f"The rules in {self.folder} are broken. {inputs.rules.fault}")
                paths = {file.path for file in await triage_files(change, inputs) if file.state != "excluded"}
                found = await asyncio.to_thread(survey, call_graph, source, paths)
                self.progress("map the code", True)
                reach = Reach(urgent=[subject.path for subject in found.subjects if subject.high_risk])
                # Sensitive paths call for a person's sign-off of a change, and an audit changes nothing.
                yield change, replace(inputs, reach=reach, rules=inputs.rules.but(sensitive=())), found

    def _described(self, code_map: CodeMap, focus: str) -> list[Symbol]:
        """The definitions that closely fit a focus by its meaning. The user is told which they are."""
        model = open_model(self.settings.search_model, may_wait=False)
        best = ranking({self.folder: code_map}, focus, model, MAX_DESCRIBED)
        close = [found.symbol for found in best.found if found.close]
        # A test would bring in all that it calls. Those that matter come in as callers.
        if symbols := [symbol for symbol in close if not symbol.file.holds_tests] or close:
            names = (f"  {symbol.file.path}::{symbol.qualified}" for symbol in symbols)
            self.notify("\n".join([f"By its meaning, the focus {focus!r} is:", *names]))
        for note in best.notes:
            self.notify(note)
        return symbols

    def _record(self, focus: tuple[str, ...]) -> Path:
        return self.settings.home / "audits" / f"{digest(str(self.folder), *focus)}.json"

    def _last(self, paths: Collection[str]) -> Review | None:
        """What the last audit of this focus, or else of everything, had finished of these files."""
        for focus in (self.focus, ()):
            try:
                last = Review.model_validate_json(self._record(focus).read_bytes())
            except (OSError, ValidationError):
                continue
            read = {file.path for file in last.files if file.state == "reviewed" and file.path in paths}
            return last.but(
                assessments=tuple(assessment.only(read) for assessment in last.assessments),
                findings=tuple(finding for finding in last.findings if finding.path in paths and not finding.fixed_in),
            )
        return None


def _within_gates(review: Review, inputs: ReviewInputs, budget: Budget) -> Review:
    """With the gates met, what only the budget left unread is excluded, and the review is decided again."""
    left = {file.path for file in review.files if file.state == "unreviewed" and file.reason == budget.exhausted}
    if not left:
        return review
    files = tuple(
        file.but(state="excluded", reason=WITHIN_GATES) if file.path in left else file for file in review.files
    )
    review = review.but(
        files=files,
        assessments=tuple(assessment for assessment in review.assessments if assessment.failure != budget.exhausted),
    )
    outcome = decide(review, inputs.rules.thresholds, may_revise=False)
    return outcome.applied_to(review.but(scores=scores(review, inputs.rules.thresholds.passing)))
