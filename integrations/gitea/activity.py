"""Tells, for one small request, whether anything has happened on a repository's pull requests.

Gitea has no ETags. But a push, an edit, a label and a comment each move their pull request to the top of one list.
"""

import math
import time
from datetime import UTC, datetime, timedelta

from integrations.clock import stated_time
from integrations.gitea.client import Gitea
from integrations.gitea.payloads import Pull

SETTLE = timedelta(seconds=2)
"""Gitea's times are whole seconds, so a recent one may yet stand for a second event."""
REREAD_SECONDS = 300
"""In case something moves a pull request and leaves no trace on the list."""


class Activity:
    def __init__(self, gitea: Gitea, repo: str) -> None:
        self.version = 0
        """Goes up whenever something may have happened. What was read under one version holds until the next."""
        self._gitea, self._path = gitea, f"{repo}/pulls"
        self._seen: object = None
        self._trusted_until = -math.inf
        self._server_time = datetime.min.replace(tzinfo=UTC)

    async def check(self) -> list[Pull]:
        """Brings `version` up to date, and returns the pull request that moved last, if there is one."""
        response = await self._gitea.send("GET", self._path, state="all", sort="recentupdate", limit=1)
        newest = self._gitea.parse(response, list[Pull])
        self._server_time = stated_time(response.headers) or self._server_time
        # While the top of the list is damaged, nothing shows whether it moves.
        legible = len(newest) == len(self._gitea.parse(response, list[object]))
        seen = newest, response.headers.get("x-total-count")
        if seen != self._seen or time.monotonic() > self._trusted_until:
            self.version += 1
            self._seen = seen if legible and all(self.has_settled(pull.updated_at) for pull in newest) else None
            self._trusted_until = time.monotonic() + REREAD_SECONDS
        return newest

    def has_settled(self, updated_at: datetime) -> bool:
        """Whether any event after the last check will bear a later time than this."""
        return updated_at + SETTLE <= self._server_time
