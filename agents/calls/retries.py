"""How long one review goes on asking a model that is down or busy."""

import asyncio
import random
import time
from collections.abc import Iterator

import structlog

from review.errors import AccessDenied, Outage

QUICK_TRIES, QUICK_SECONDS = 2, 10
"""What is always tried, even by a caller that would rather come back later."""
NOTICED_SECONDS = 2


class Retries:
    """The waits of all calls to one model. A busy model is given `patience` seconds from its first failure."""

    def __init__(self, patience: float) -> None:
        self.given_up: Outage | None = None
        self._patience = patience
        self._failing_since: float | None = None
        self._demanded_until = self._logged_until = 0.0

    def succeeded(self) -> None:
        self._failing_since = None

    async def obey_demand(self) -> None:
        """Waits out a `retry-after` that any call was given."""
        while (seconds := self._demanded_until - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(seconds)

    async def pause(self, outage: Outage, pauses: Iterator[tuple[int, float]]) -> None:
        """Waits before a call's next try, or gives up for all calls. `pauses` are the call's own, numbered from 0."""
        if self.given_up:
            return
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        tries, planned = next(pauses, (0, None))
        if planned is None or outage.service != "model" or isinstance(outage, AccessDenied):
            self.given_up = outage
            return
        patience = self._patience if outage.busy else 0
        left = max(patience, QUICK_SECONDS if tries < QUICK_TRIES else 0) - (now - self._failing_since)
        demanded = outage.retry_after or 0
        if left <= 0 or demanded > left:
            self.given_up = self._past_patience(outage) if patience else outage
            return
        seconds = max(min(planned * random.uniform(0.5, 1), left), demanded)
        self._demanded_until = max(self._demanded_until, now + demanded)
        if seconds > NOTICED_SECONDS and now >= self._logged_until:
            self._logged_until = now + seconds
            structlog.get_logger().warning(f"waiting {seconds:.0f} s for the model", cause=str(outage))
        await asyncio.sleep(seconds)

    def _past_patience(self, outage: Outage) -> Outage:
        asked = f"It asks for a pause of {outage.retry_after:.0f} s. " if outage.retry_after else ""
        limit = f"TERCET_MODEL_WAIT_SECONDS lets a run wait {self._patience:g} s."
        return Outage("model", f"{outage} {asked}{limit}", outage.retry_after, busy=True)
