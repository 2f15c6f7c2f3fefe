"""What happens to a request before and after its route: credentials, scopes, limits, and git."""

import json
import re
from base64 import b64decode
from urllib.parse import parse_qsl, unquote

from tests.fakes.github.calls import Reply
from tests.fakes.github.gateway import http_backend, undecodable
from tests.fakes.gitlab import graphql, merge_request_routes, project_routes
from tests.fakes.gitlab.calls import Account, Call, declared
from tests.fakes.gitlab.rules import Refusal, forbidden, not_found, unauthorized

GIT_PATH = re.compile(r"/(.+?)(\.git)?/(info/refs|git-upload-pack|git-receive-pack)")
ROUTES = [*project_routes.ROUTES, *merge_request_routes.ROUTES]
VISITOR = Account(None, ("read_api",))
PUBLIC = re.compile(
    r"/api/v4/(users|(users|groups)/[^/]+/projects|projects/[^/]+"
    r"(/merge_requests(/\d+(/diffs|/pipelines)?)?|/issues/\d+|/repository/(branches|commits|files)/[^/]+)?)"
)
"""What can be read with no token. Notes, versions, approvals, members and statuses cannot, even in a public project."""


def serve(gitlab, request):
    if gitlab.down:
        return Reply(502, b"<h1>502</h1> GitLab is not responding.", {"Content-Type": "text/html"})
    try:
        if not request.path.startswith(f"{gitlab.prefix}/"):
            raise gitlab.fault(404, f"outside the installation: {request.path}")
        path = request.path.removeprefix(gitlab.prefix)
        if match := GIT_PATH.fullmatch(unquote(path)):
            return serve_git(gitlab, request, *match.groups())
        with gitlab.lock:
            return serve_api(gitlab, request, path)
    except Refusal as refusal:
        return refusal.reply


def serve_api(gitlab, request, path):
    token = request.headers.get("private-token") or request.headers.get("authorization", "").removeprefix("Bearer ")
    is_graphql = (request.method, path) == ("POST", "/api/graphql")
    is_public = is_graphql or (request.method == "GET" and PUBLIC.fullmatch(path))
    if not (account := VISITOR if is_public and not token else gitlab.accounts.get(token)):
        raise Refusal(401, errors=[{"message": "Invalid token"}]) if is_graphql else unauthorized()
    if refusal := throttled(gitlab, account):
        return refusal
    needed = ["api", "read_api"] if request.method == "GET" or is_graphql else ["api"]
    if not {*needed} & {*account.scopes}:
        reason = "The request requires higher privileges than provided by the access token."
        raise Refusal(403, error="insufficient_scope", error_description=reason, scope=" ".join(needed))
    if is_graphql:
        return graphql.answer(gitlab, account.login, request.body)
    reply = dispatch(gitlab, account, request, path)
    if not isinstance(reply, Reply):
        reply = Reply(201 if request.method == "POST" else 200, reply)
    return reply._replace(body=undecodable(json.dumps(reply.body).encode()))


def throttled(gitlab, account):
    """The answer to a request that is over the limit for this minute, or None."""
    minute, second = divmod(int(gitlab.now().timestamp()), 60)
    gitlab.spent[account.login, minute] += 1
    if gitlab.rate_limit is None or gitlab.spent[account.login, minute] <= gitlab.rate_limit:
        return None
    limits = {"RateLimit-Limit": gitlab.rate_limit, "RateLimit-Remaining": 0, "RateLimit-Reset": (minute + 1) * 60}
    return Reply(429, b"Retry later\n", limits | {"Retry-After": 60 - second, "Content-Type": "text/plain"})


def dispatch(gitlab, account, request, path):
    for route in ROUTES:
        match = path.startswith("/api/v4/") and route.pattern.fullmatch(path.removeprefix("/api/v4"))
        if match and route.method == request.method:
            if not isinstance(request.body or {}, dict):
                raise gitlab.fault(400, f"a body that is no JSON object: {request.method} {path}")
            given = declared(gitlab, route.parameters, dict(parse_qsl(request.query)) | (request.body or {}))
            call = Call(gitlab, account, request, match.groupdict(), given)
            if request.method != "GET" and call.repo.archived:
                raise forbidden()
            return route.answer(call)
    raise gitlab.fault(404, f"an unknown route: {request.method} {path}")


def serve_git(gitlab, request, path, suffix, service):
    if not suffix:
        raise Refusal(301, "Moved", {"Location": f"{gitlab.url}/{path}.git/{service}?{request.query}"})
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    name, _, token = b64decode(encoded).decode().partition(":") if scheme.lower() == "basic" else ("", "", "")
    account, repo = gitlab.accounts.get(token), gitlab.repos.get(path.lower())
    may_clone = name and account and {"api", "read_repository"} & {*account.scopes}
    if not may_clone and (scheme or not repo or repo.private):
        raise Refusal(401, "HTTP Basic: Access denied.", {"WWW-Authenticate": 'Basic realm="GitLab"'})
    if not repo or (repo.private and not repo.level(account.login)):
        raise not_found("Project")
    if "receive-pack" in service + request.query or not repo.is_readable_by(account and account.login):
        raise forbidden()
    return http_backend(repo.store, request, service)
