"""The REST endpoints below one repository."""

import re
from functools import partial

from tests.fakes.github import check_runs, reviews, shapes
from tests.fakes.github.calls import Refusal, Reply, checked, find, invalid, not_found
from tests.fakes.github.state import Status

SHAPES = {"issues": shapes.comment, "pulls": shapes.inline}


def repository(call):
    """The permissions are the account's, whatever its token may do. An installation is shown none."""
    push = call.may_push and not call.account.is_installation
    permissions = {"permissions": {"admin": False, "push": push, "pull": True}} if call.account else {}
    return Reply(200, shapes.repository(call.repo) | permissions)


def list_pulls(call):
    state = call.option("state", "open", "closed", "all")
    sort = call.option("sort", "created", "updated")
    direction = call.option("direction", *(["desc", "asc"] if sort == "created" else ["asc", "desc"]))
    pulls = [pull for pull in call.repo.pulls.values() if state in (pull.state, "all")]
    pulls.sort(key=lambda pull: pull.id if sort == "created" else pull.updated_order, reverse=direction == "desc")
    return call.page(pulls, shapes.listed_pull)


def get_issue(call, number):
    if pull := call.repo.pulls.get(int(number)):
        require(call, "pull_requests=read")
        return Reply(200, shapes.issue(pull))
    if not (issue := call.repo.issues.get(int(number))):
        raise not_found()
    require(call, "issues=read")
    if moved := issue.moved_to:
        raise Refusal(301, "Moved Permanently", {"Location": f"{shapes.api(moved.repo)}/issues/{moved.number}"})
    return Reply(200, shapes.issue(issue))


def comments(call, feed):
    pulls = [call.pull] if call.pull else call.repo.pulls.values()
    if feed == "issues":
        return [comment for pull in pulls for comment in pull.comments]
    return [comment for pull in pulls for comment in pull.inline if comment.review.state != "PENDING"]


def list_comments(call, feed):
    since = call.option("since") or ""
    if since and not re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", since):
        raise invalid("since must be a UTC time in ISO 8601 format")
    found = sorted(
        (comment for comment in comments(call, feed) if comment.updated_at >= since), key=lambda comment: comment.id
    )
    if not (call.pull and feed == "issues"):
        sort, direction = call.option("sort", None, "created", "updated"), call.option("direction", "asc", "desc")
        if sort:
            found.sort(key=lambda comment: (getattr(comment, f"{sort}_at"), comment.id), reverse=direction == "desc")
    return call.page(found, SHAPES[feed])


def create_comment(call):
    return Reply(201, shapes.comment(call.pull.comment(checked(call.body, {"body": str})["body"], call.login)))


def get_comment(call, feed, number):
    return Reply(200, SHAPES[feed](find(comments(call, feed), number)))


def edit_comment(call, feed, number):
    find(comments(call, feed), number).edit(checked(call.body, {"body": str})["body"])
    return get_comment(call, feed, number)


def delete_comment(call, feed, number):
    comment = find(comments(call, feed), number)
    (comment.pull.comments if feed == "issues" else comment.pull.inline).remove(comment)
    return Reply(204)


def list_reactions(call, feed, number):
    return call.page(find(comments(call, feed), number).reactions, partial(shapes.reaction, call.github))


def react(call, feed, number):
    comment = find(comments(call, feed), number)
    content = checked(call.body, {"content": shapes.REACTIONS})["content"]
    before = len(comment.reactions)
    reaction = comment.pull.react(comment, call.login, content)
    return Reply(201 if len(comment.reactions) > before else 200, shapes.reaction(call.github, reaction))


def permission(call, login):
    if not call.may_push:
        raise Refusal(403, "Must have push access to view collaborator permission.")
    if not call.account.sees(call.repo):
        raise Refusal(403, "Resource not accessible by personal access token")
    role = call.repo.roles.get(login, "none" if call.repo.private else "read")
    if role is None:
        raise not_found()
    level = {"maintain": "write", "triage": "read"}.get(role, role)
    user = shapes.user(call.github, login) | {"role_name": role}
    return Reply(200, {"permission": level, "role_name": role, "user": user})


def labels(call):
    return Reply(200, [shapes.label(call.repo, name) for name in call.pull.labels])


def add_labels(call):
    names = checked(call.body, {"labels": list})["labels"]
    if not names or not all(isinstance(name, str) and 0 < len(name) <= 50 for name in names):
        raise invalid("A label has 1 to 50 characters")
    if {*names} - call.repo.labels and "issues=write" in call.account.lacks:
        denied = {"resource": "Repository", "field": "label", "code": "unauthorized"}
        raise Refusal(403, "You do not have permission to create labels on this repository.", errors=[denied])
    call.repo.labels |= {*names}
    call.pull.edit(labels=list(dict.fromkeys(call.pull.labels + names)))
    return labels(call)


def remove_label(call, name):
    if name not in call.pull.labels:
        raise Refusal(404, "Label does not exist")
    call.pull.edit(labels=[label for label in call.pull.labels if label != name])
    return labels(call)


def requested(call):
    users = [shapes.user(call.github, login) for login in call.pull.requested_reviewers]
    return Reply(200, {"users": users, "teams": []})


def request_reviewers(call):
    given = checked(call.body, {}, {"reviewers": list, "team_reviewers": list})
    logins, teams = given.get("reviewers", []), given.get("team_reviewers", [])
    if not (logins or teams) or any("/" in slug for slug in teams):
        raise invalid("Name reviewers by login, and teams by slug")
    if call.pull.author in logins:
        raise Refusal(422, "Review cannot be requested from pull request author.")
    if not all(call.repo.roles.get(login) for login in logins):
        raise Refusal(422, "Reviews may only be requested from collaborators.")
    call.pull.edit(requested_reviewers=list(dict.fromkeys(call.pull.requested_reviewers + logins)))
    call.pull.edit(requested_teams=list(dict.fromkeys(call.pull.requested_teams + teams)))
    return Reply(201, shapes.listed_pull(call.pull))


def create_status(call, sha):
    optional = dict.fromkeys(["context", "description", "target_url"], str)
    given = checked(call.body, {"state": ("pending", "success", "failure", "error")}, optional)
    if not call.repo.store.has_commit(sha):
        raise Refusal(422, f"No commit found for SHA: {sha}")
    status = Status(id=call.github.next_id(), author=call.login, created_at=call.github.timestamp(), **given)
    if len(status.description or "") > 140:
        raise invalid("description is too long (maximum is 140 characters)")
    if any(ord(character) > 0xFFFF for character in status.description or ""):
        raise invalid("description doesn't accept 4-byte Unicode")
    if status.target_url and not re.match("https?://", status.target_url):
        raise invalid("target_url must use http(s) scheme")
    earlier = call.repo.statuses.setdefault(sha, [])
    if sum(previous.context == status.context for previous in earlier) >= 1000:
        raise invalid("This SHA and context has reached the maximum number of statuses.")
    earlier.append(status)
    return Reply(201, shapes.status(call.repo, sha, status))


def list_statuses(call, sha):
    sha = call.repo.branches["main"] if sha == "HEAD" else sha
    return call.page(call.repo.statuses.get(sha, [])[::-1], partial(shapes.status, call.repo, sha))


def matching_branches(call, prefix):
    names = sorted(name for name in call.repo.branches if name.startswith(prefix))
    return call.page(names, lambda name: shapes.ref(call.repo, f"refs/heads/{name}", call.repo.branches[name]))


PULL, ISSUE = r"/pulls/(?P<pull>\d+)", r"/issues/(?P<pull>\d+)"
FEED, NUMBER, SHA = "/(?P<feed>issues|pulls)", r"(?P<number>\d+)", "(?P<sha>[0-9a-f]{40})"
ROUTES = {
    "metadata": [
        ("GET", "", repository),
        ("GET", "/collaborators/(?P<login>[^/]+)/permission", permission),
        ("GET", f"/issues/{NUMBER}", get_issue),
    ],
    "pull_requests": [
        ("GET", "/pulls", list_pulls),
        ("GET", PULL, lambda call: Reply(200, shapes.full_pull(call.pull))),
        ("GET", rf"{FEED}(?:/(?P<pull>\d+))?/comments", list_comments),
        ("POST", f"{ISSUE}/comments", create_comment),
        ("GET", f"{FEED}/comments/{NUMBER}", get_comment),
        ("PATCH", f"{FEED}/comments/{NUMBER}", edit_comment),
        ("DELETE", f"{FEED}/comments/{NUMBER}", delete_comment),
        ("GET", f"{FEED}/comments/{NUMBER}/reactions", list_reactions),
        ("POST", f"{FEED}/comments/{NUMBER}/reactions", react),
        ("POST", f"{PULL}/comments", reviews.create_comment),
        ("POST", f"{PULL}/comments/{NUMBER}/replies", reviews.reply),
        ("GET", f"{PULL}/reviews", reviews.listing),
        ("POST", f"{PULL}/reviews", reviews.create),
        ("GET", f"{PULL}/reviews/{NUMBER}", reviews.get),
        ("PUT", f"{PULL}/reviews/{NUMBER}", reviews.update),
        ("DELETE", f"{PULL}/reviews/{NUMBER}", reviews.delete),
        ("GET", f"{PULL}/reviews/{NUMBER}/comments", reviews.comments_of),
        ("PUT", f"{PULL}/reviews/{NUMBER}/dismissals", reviews.dismiss),
        ("GET", f"{ISSUE}/labels", labels),
        ("POST", f"{ISSUE}/labels", add_labels),
        ("DELETE", f"{ISSUE}/labels/(?P<name>.+)", remove_label),
        ("GET", f"{PULL}/requested_reviewers", requested),
        ("POST", f"{PULL}/requested_reviewers", request_reviewers),
    ],
    "checks": [
        ("POST", "/check-runs", check_runs.create),
        ("PATCH", f"/check-runs/{NUMBER}", check_runs.update),
        ("GET", f"/commits/{SHA}/check-runs", check_runs.listing),
    ],
    "contents": [
        ("GET", "/commits", lambda call: call.page([{"sha": call.repo.branches["main"]}], dict)),
        ("GET", "/git/matching-refs/heads/(?P<prefix>.*)", matching_branches),
    ],
    "statuses": [
        ("POST", f"/statuses/{SHA}", create_status),
        ("GET", "/commits/(?P<sha>[0-9a-f]{40}|HEAD)/statuses", list_statuses),
    ],
}
"""By the permission that they need."""


def dispatch(call, method):
    for scope, routes in ROUTES.items():
        for verb, pattern, route in routes:
            if verb == method and (match := re.fullmatch(pattern, call.path)):
                require(call, f"{scope}={'read' if method == 'GET' else 'write'}")
                names = match.groupdict()
                if number := names.pop("pull", None):
                    call.pull = call.repo.pulls.get(int(number))
                    if not call.pull:
                        raise not_found()
                return route(call, **names)
    raise not_found()


def require(call, needed):
    if not call.account and needed.endswith("=write"):
        raise Refusal(401, "Requires authentication")
    beyond_reach = call.account and needed.endswith("=write") and not call.account.sees(call.repo)
    if beyond_reach or (call.account and needed in call.account.lacks):
        holder = "integration" if call.account.is_installation else "personal access token"
        raise Refusal(403, f"Resource not accessible by {holder}", {"X-Accepted-GitHub-Permissions": needed})
