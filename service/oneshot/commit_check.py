"""A single run as the check on a commit, which passes only if every pull request that it would let in does."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from agents.calls.budget import Budget
from agents.inputs import open_inputs
from integrations.forge import Forbidden, Host, NoStatus, QueueEntry
from reports.pull_request import verdicts
from reports.pull_request.verdicts import Outcome
from review.change import Change
from review.errors import Superseded
from review.record import Review
from review.source import Source
from service.models import open_models
from service.oneshot import gate
from service.oneshot.run import Extras, Posting, review_code
from service.settings import Settings

QUEUE_PAUSES = (0, 1, 3, 6)
"""A queue's commit can be announced before its entry shows."""
VERDICTS = {"success": "APPROVE", "failure": "REQUEST_CHANGES", "pending": "NEEDS_HUMAN"}


@dataclass(frozen=True)
class CommitCheck:
    settings: Settings
    host: Host
    posting: Posting | None
    exclude: tuple[str, ...]

    async def of_pull(
        self, change: Change, review: Callable[..., Awaitable[Review]], *, reuse: bool, gates_a_job: bool
    ) -> list[Outcome]:
        """The pull request's outcome, and then those of the others at its head, where they can alter the check."""
        earlier = await gate.earlier_outcome(self.host, change) if reuse or self._sets_status else None
        if self._sets_status and not (earlier and earlier.state == "success"):
            await gate.hold(self.host, change, Outcome(change.pull_number, "pending", None, "Reviewing."))
        outcomes = [earlier if reuse and earlier else verdicts.of(await review(host=self.host))]
        if (self._sets_status or gates_a_job) and outcomes[0].state != "failure":
            for other in await self.host.open_changes():
                # A draft cannot merge, so it holds back no change that can.
                if other.head == change.head and other.number != change.number and not other.draft:
                    async with self.host.checkout(other) as (located, source):
                        outcomes.append(await self._outcome(located, source))
        return await self._report(outcomes, lambda worst: gate.show(self.host, change, worst))

    async def of_queue(self, commit: str) -> list[Outcome]:
        """The outcome of each pull request in a merge queue's commit. None is read again if its verdict stands."""
        entry = await self._entry(commit)
        outcomes = [await self._queued(number, head, entry.target) for number, head in entry.changes.items()]

        async def show(worst: Outcome) -> None:
            # Nobody can answer on this commit, so the queue would wait for it until it timed out.
            state = "failure" if worst.state == "pending" else worst.state
            await self.host.discussion(worst.number).set_status(entry.head, state, verdicts.status(worst))

        return await self._report(outcomes, show)

    @property
    def _sets_status(self) -> bool:
        return self.posting is not None and self.settings.mode == "gate"

    async def _report(self, outcomes: list[Outcome], show: Callable[[Outcome], Awaitable[None]]) -> list[Outcome]:
        try:
            if self._sets_status:
                await show(verdicts.worst(outcomes))
        except Forbidden as refusal:
            if self.posting and self.posting.required and not isinstance(refusal, NoStatus):
                raise
            return [_with_notice(outcomes[0], f"The status could not be set. {refusal}"), *outcomes[1:]]
        return outcomes

    async def _entry(self, commit: str) -> QueueEntry:
        for pause in QUEUE_PAUSES:
            await asyncio.sleep(pause)
            if entry := next((entry for entry in await self.host.queue_entries() if entry.head == commit), None):
                return entry
        cure = "If it has been rebuilt, its new commit gets a run of its own."
        raise Superseded(f"No merge queue of {self.host.repository.name} holds the commit {commit[:40]}. {cure}")

    async def _queued(self, number: int, head: str, target: str) -> Outcome:
        change = await self.host.change(number)
        if (change.head, change.target) != (head, target):
            raise Superseded(f"{change.label} has moved since it was queued. Add it to the queue again.")
        async with self.host.checkout(change) as (located, source):
            return await self._external_status(located) or await self._outcome(located, source)

    async def _external_status(self, change: Change) -> Outcome | None:
        """The gate on its head, if a person or a daemon has set that: so a sign-off counts, and so does a veto."""
        shown = await self.host.discussion(change.pull_number).status(change.head)
        if shown is None or verdicts.is_a_runs_status(shown[1]):
            return None
        state, description = shown
        judged = await gate.recorded(self.host, change)
        if state == "success" and judged and judged.head == change.head and not judged.is_about(change):
            return None  # It was passed for another target.
        text = f"The status of {change.head[:7]} is {state}. {description}".strip()
        return Outcome(change.pull_number, state, VERDICTS.get(state), text)

    async def _outcome(self, change: Change, source: Source) -> Outcome:
        """Its recorded verdict, or else a review that is not posted, since its own run may be posting one."""
        if earlier := await gate.earlier_outcome(self.host, change):
            return earlier
        settings = self.settings
        async with (
            open_inputs(source, settings.home, self.exclude, settings.tier) as inputs,
            open_models(settings, patient=True) as models,
        ):
            extras = Extras(gathers_intent=True, host=self.host)
            review = await review_code(settings, models, change, inputs, Budget(settings.review_budget_usd), extras)
        # If that run has ended meanwhile, people have seen its verdict.
        return await gate.earlier_outcome(self.host, change) or verdicts.of(review)


def _with_notice(outcome: Outcome, notice: str) -> Outcome:
    if review := outcome.review:
        return outcome._replace(review=review.but(notices=(*review.notices, notice)))
    return outcome._replace(text=f"{outcome.text} {notice}")
