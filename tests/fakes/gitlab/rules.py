"""Roles, and the ways in which GitLab refuses."""

from functools import wraps

from tests.fakes.github.calls import Reply

GUEST, REPORTER, DEVELOPER, MAINTAINER, OWNER = 10, 20, 30, 40, 50
LEVELS = {"guest": GUEST, "planner": 15, "reporter": REPORTER, "developer": DEVELOPER, "maintainer": MAINTAINER}
LEVELS |= {"owner": OWNER, "read": REPORTER, "write": DEVELOPER, "admin": OWNER}
"""By GitLab's names, and by those that the other forges' stories use."""


class Refusal(Exception):
    def __init__(self, status, message=None, headers=None, **body):
        self.reply = Reply(status, body or {"message": message}, headers)
        super().__init__(status, self.reply.body)


def not_found(what=None):
    return Refusal(404, f"404 {what} Not Found" if what else "404 Not found")


def forbidden():
    return Refusal(403, "403 Forbidden")


def unauthorized():
    return Refusal(401, "401 Unauthorized")


def invalid_note(field, *problems):
    listed = ", ".join(f'"{problem}"' for problem in problems)
    return Refusal(400, f"400 Bad request - Note {{:{field}=>[{listed}]}}")


def atomic(verb):
    """No request sees half of a verb."""

    @wraps(verb)
    def locked(self, *args, **kwargs):
        with self.gitlab.lock:
            return verb(self, *args, **kwargs)

    return locked
