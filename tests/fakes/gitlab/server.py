"""The fake's HTTP server, its people and groups, its clock, its switches and its injected faults."""

import math
import re
import threading
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from itertools import count
from pathlib import Path, PurePosixPath
from secrets import token_hex

from tests.fakes.drip import Drip
from tests.fakes.github.calls import Reply
from tests.fakes.github.server import Handler, Interception, Server
from tests.fakes.gitlab.calls import Account
from tests.fakes.gitlab.gateway import serve
from tests.fakes.gitlab.projects import Repo
from tests.fakes.gitlab.rules import LEVELS, Refusal

MILLISECOND = timedelta(milliseconds=1)


class FakeGitLab:
    down = False
    """Every request gets a 502."""
    rate_limit = None
    """Requests a minute for each account."""
    lags = False
    """A merge request shows a push, or has any diff at all, only after `pull.refresh()`."""
    external_pipelines_win = False
    """As before 17: a wrong `pipeline_id` starts a pipeline, and one on the branch displaces a merge request's."""
    ghost_edits = False
    """GraphQL names the ghost user as the editor of a note that nobody has edited."""
    tells_approval_times = True
    """Older servers send no `approved_at`."""
    has_many_reviewers = False
    """As on Premium."""

    def __init__(self, folder, *, login="tercet", prefix="", tls=None):
        """A `prefix` such as "/gitlab" installs it under that path."""
        self.folder, self.login, self.prefix, self.tls = Path(folder).resolve(), login, prefix, tls
        self.lock, self.next_id = threading.RLock(), count(1000).__next__
        self.clock_ahead, self._last_stamp = timedelta(), datetime.min.replace(tzinfo=UTC)
        self.repos, self.accounts, self.spent, self.blocked = {}, {}, Counter(), set()
        self.groups = {}
        """By path: the role of each direct member."""
        self.damage = lambda item: item
        """From the JSON of a note or a merge request to what is sent instead."""
        self.requests, self.quick_actions = [], []
        self.faults = []
        """What a client did that it never should."""
        self._ids, self._interceptions = defaultdict(self.next_id), []
        self.token = self.issue_token(login)

    def __enter__(self):
        self._server = Server(self)
        self._server.RequestHandlerClass = EncodedPathHandler
        self.origin = f"{'https' if self.tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + self.prefix
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.stop()
        for crash in self._server.crashes:
            raise crash
        assert not self.faults, self.faults

    @property
    def writes(self):
        """The REST requests that tried to change something."""
        return [request for request in self.requests if request.method != "GET" and "/api/v4/" in request.path]

    @property
    def people(self):
        members = [*self.groups.values(), *(repo.roles for repo in self.repos.values())]
        writers = {
            item.author for repo in self.repos.values() for pull in repo.pulls.values() for item in (pull, *pull.notes)
        }
        return sorted(writers.union(*members, (account.login for account in self.accounts.values())))

    def id_of(self, name):
        """The number of a person or a group."""
        return self._ids[name]

    def group_level(self, path, login):
        """The highest of a person's roles in a group and in those above it, or 0."""
        return max((LEVELS.get(self.groups.get(group, {}).get(login), 0) for group in lineage(path)), default=0)

    def now(self):
        return datetime.now(UTC) + self.clock_ahead

    def stamp(self):
        """The time of an event, in whole milliseconds. No two events share one."""
        now = self.now()
        self._last_stamp = max(now.replace(microsecond=now.microsecond // 1000 * 1000), self._last_stamp + MILLISECOND)
        return self._last_stamp

    def advance(self, **time):
        self.clock_ahead += timedelta(**time)

    def create(self, path, files, *, private=True, personal=False):
        """`maintainer` owns the top group and `lead` is a Developer of the nearest. The rest are direct members."""
        with self.lock:
            repo = Repo(self, path, private)
            repo.roles |= {"author": "developer", "stranger": "reporter", self.login: "developer"}
            if personal:
                repo.roles |= {repo.owner: "owner", "maintainer": "maintainer", "lead": "developer"}
            else:
                groups = [self.groups.setdefault(group, {}) for group in lineage(repo.owner)]
                groups[0].setdefault("lead", "developer")
                groups[-1].setdefault("maintainer", "owner")
            repo.push(files)
            return repo

    def issue_token(self, login, scopes=("api",)):
        token = f"fake-token-{token_hex(8)}"
        self.accounts[token] = Account(login, tuple(scopes))
        return token

    def revoke(self, token):
        del self.accounts[token]

    def fault(self, status, words):
        """Notes a client's mistake, and returns the refusal to raise."""
        self.faults.append(words)
        return Refusal(status, error=words)

    def fail(self, method, path_regex, status, times=1, stored=False, headers=None, message=None):
        """Fails the next matching requests, after carrying them out if `stored`. A status of None cuts the line."""
        reply = status and Reply(status, {"message": message or f"{status} {HTTPStatus(status).phrase}"}, headers)
        self._intercept(method, path_regex, times, lambda request: (stored and serve(self, request), reply)[1])

    def drip(self, method, path_regex, **pace):
        """Sends each matching answer a byte at a time, without end."""
        self._intercept(method, path_regex, math.inf, lambda request: Drip(**pace))

    def after(self, method, path_regex, action):
        """Runs `action` once, between carrying out a matching request and answering it."""
        self._intercept(method, path_regex, 1, lambda request: (serve(self, request), action())[0])

    def answer(self, request):
        with self.lock:
            waiting = (found for found in self._interceptions if found.times and found.method == request.method)
            if interception := next((found for found in waiting if re.search(found.pattern, request.path)), None):
                interception.times -= 1
        reply = interception.answer(request) if interception else serve(self, request)
        request.status = reply and reply.status
        self.requests.append(request)
        return reply

    def _intercept(self, *how):
        self._interceptions.append(Interception(*how))


class EncodedPathHandler(Handler):
    """Leaves a request's path encoded: to GitLab, `a%2Fb` is one part of it and `a/b` is two."""

    def parse_request(self):
        if parsed := super().parse_request():
            path, mark, query = self.path.partition("?")
            self.path = path.replace("%", "%25") + mark + query
        return parsed


def lineage(path):
    """A group and those above it, nearest first."""
    return [path, *map(str, PurePosixPath(path).parents[:-1])]
