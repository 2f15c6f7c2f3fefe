"""What happens to a request before and after its route: credentials, limits, redirects, ETags, and git."""

import json
import re
import subprocess
from base64 import b64decode
from hashlib import sha256
from urllib.parse import parse_qsl

from tests.fakes.github import accounts, graphql, routes, shapes
from tests.fakes.github.calls import Call, Refusal, Reply, not_found
from tests.fakes.github.store import git_environment

GIT_PATH = re.compile(r"/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)")


def serve(github, request):
    try:
        if match := GIT_PATH.fullmatch(request.path):
            return serve_git(github, request, *match.groups())
        with github.lock:
            return serve_api(github, request)
    except Refusal as refusal:
        return refusal.reply


def serve_api(github, request):
    path = request.path.removeprefix(github.prefix) if request.path.startswith(github.prefix) else ""
    if github.app and (match := accounts.SIGNED.fullmatch(path)):
        return github.app.answer(Call(github, None, path, dict(parse_qsl(request.query)), None), request, match)
    account = authenticate(github, request)
    if request.headers.get("x-github-api-version", "2022-11-28") != "2022-11-28":
        raise Refusal(400, "The version you specified is not a supported version.")
    resource = "graphql" if request.path.endswith("/graphql") else "core"
    budget = (account and account.login, resource, int(github.now().timestamp()) // 3600)
    if limits(github, budget).get("X-RateLimit-Remaining") == 0:
        raise Refusal(403, "API rate limit exceeded", limits(github, budget))
    try:
        reply = conditional(request, damaged(github, route(github, account, request, path)))
    except Refusal as refusal:
        reply = refusal.reply
    github.spent[budget] += reply.status != 304 or not account
    return reply._replace(headers=(reply.headers or {}) | limits(github, budget))


def authenticate(github, request):
    if not (header := request.headers.get("authorization")):
        return None
    scheme, _, token = header.partition(" ")
    if scheme.lower() == "basic":
        token = b64decode(token).decode().partition(":")[2]
    if token not in github.accounts:
        raise Refusal(401, "Bad credentials")
    return github.accounts[token]


def limits(github, budget):
    if github.rate_limit is None:
        return {}
    login, resource, hour = budget
    limit, used = github.rate_limit if login else 60, github.spent[budget]
    values = {"Limit": limit, "Used": used, "Remaining": max(limit - used, 0), "Reset": (hour + 1) * 3600}
    return {f"X-RateLimit-{name}": value for name, value in (values | {"Resource": resource}).items()}


def damaged(github, reply):
    body = [*map(github.damage, reply.body)] if isinstance(reply.body, list) else github.damage(reply.body)
    return reply._replace(body=body)


def undecodable(content):
    return content.replace(b"NOT-UTF-8", b"\xff\xc3")


def conditional(request, reply):
    if request.method != "GET" or reply.status != 200:
        return reply
    reply = reply._replace(body=undecodable(json.dumps(reply.body).encode()))
    tag = f'W/"{sha256(request.headers.get("authorization", "").encode() + reply.body).hexdigest()}"'
    if request.headers.get("if-none-match") == tag:
        return Reply(304, None, {"ETag": tag})
    return reply._replace(headers=(reply.headers or {}) | {"ETag": tag})


def route(github, account, request, path):
    call = Call(github, account, path, dict(parse_qsl(request.query)), request.body)
    if (request.method, request.path) == ("POST", f"{github.prefix.removesuffix('/v3')}/graphql"):
        return graphql.answer(call)
    if (request.method, request.path) == ("GET", f"{github.prefix}/user"):
        return own_profile(github, account)
    if account and request.method == "GET" and (match := accounts.LISTS.fullmatch(path)):
        return accounts.repositories(call, match)
    match = re.fullmatch(rf"{github.prefix}/(?:repos/([^/]+/[^/]+)|repositories/(\d+))(/.*)?", request.path)
    if not match:
        raise not_found()
    name, number, call.path = match.groups("")
    by_id = (repo for repo in github.repos.values() if str(repo.id) == number)
    call.repo = github.repos.get(name.lower()) if name else next(by_id, None)
    if not call.repo or (call.repo.private and not (account and account.sees(call.repo))):
        raise not_found()
    if name and name.lower() != call.repo.name.lower():
        location = f"{github.url}/repositories/{call.repo.id}{call.path}?{request.query}".removesuffix("?")
        raise Refusal(301 if request.method == "GET" else 307, "Moved Permanently", {"Location": location})
    return routes.dispatch(call, request.method)


def own_profile(github, account):
    if not account:
        raise Refusal(401, "Requires authentication")
    if account.is_installation:
        raise Refusal(403, "Resource not accessible by integration")
    return Reply(200, shapes.profile(github, account.login))


def serve_git(github, request, name, service):
    account, repo = authenticate(github, request), github.repos.get(name.lower())
    if not account and (not repo or repo.private):
        raise Refusal(401, "Requires authentication", {"WWW-Authenticate": 'Basic realm="GitHub"'})
    if account and not request.headers["authorization"].lower().startswith("basic "):
        raise Refusal(401, "Git takes the token as a password")
    if not repo or (repo.private and not account.sees(repo)):
        raise not_found()
    if "receive-pack" in service + request.query or (account and "contents=read" in account.lacks):
        raise Refusal(403, "Access to repository not granted.")
    return http_backend(repo.store, request, service)


def http_backend(store, request, service):
    """Lets git itself answer a request of its HTTP protocol."""
    environment = git_environment() | {
        "GIT_PROJECT_ROOT": str(store.path),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
        "REQUEST_METHOD": request.method,
        "PATH_INFO": f"/{service}",
        "QUERY_STRING": request.query,
        "CONTENT_TYPE": request.headers.get("content-type", ""),
        "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
    }
    output = subprocess.run(["git", "http-backend"], input=request.body or b"", env=environment, capture_output=True)
    head, _, body = output.stdout.partition(b"\r\n\r\n")
    headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
    return Reply(int(headers.pop("Status", "200")[:3]), body, headers)
