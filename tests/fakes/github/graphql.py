"""A few GraphQL operations, told apart by the field that they name. Arguments must come as variables."""

import re

from tests.fakes.github.calls import Refusal, Reply, checked


def answer(call):
    if not call.account:
        raise Refusal(401, "This endpoint requires you to be authenticated.")
    given = checked(call.body, {"query": str}, {"variables": dict})
    query, variables = given["query"], given.get("variables", {})
    if "resolveReviewThread" in query:
        return resolve(call, variables.get("input", variables)["threadId"])
    if "reviewThreads" in query:
        return threads(call, query, variables)
    if "nodes(ids:" in query:
        return comments(call, variables["ids"])
    if "mergeQueue" in query:
        return merge_queue(call, query, variables)
    if re.search(r"\bviewer\b", query):
        return Reply(200, {"data": {"viewer": actor(call.login)}})
    return error("UNKNOWN", "The fake does not know this operation")


def error(kind, message):
    return Reply(200, {"data": None, "errors": [{"type": kind, "message": message}]})


def actor(login):
    return login and {"login": login.removesuffix("[bot]")}


def thread(first):
    comments = [each for each in first.pull.inline if first in (each, each.reply_to)]
    nodes = [{"fullDatabaseId": str(each.id), "body": each.body, "author": actor(each.author)} for each in comments]
    state = {"isResolved": first.resolved, "isOutdated": first.line is None}
    return {"id": f"PRRT_{first.id}", "path": first.path, "comments": {"nodes": nodes}} | state


def repository(call, variables):
    return call.github.repos.get(f"{variables['owner']}/{variables['name']}".lower())


def page(query, connection, variables, nodes):
    first = re.search(rf"{connection}\([^)]*first:\s*(\d+)", query)
    assert int(first[1]) <= 100, "GitHub wants a `first` of at most 100"
    start = int(variables.get("after") or 0)
    end = start + int(first[1])
    return {"nodes": nodes[start:end], "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)}}


def comments(call, ids):
    if len(ids) > 100:
        return error("ARGUMENT_LIMIT", "You may not provide more than 100 node ids")
    pulls = [pull for repo in call.github.repos.values() for pull in repo.pulls.values()]
    known = {}
    for comment in (each for pull in pulls for each in pull.comments + pull.inline):
        node = known[f"N_{comment.id}"] = {"id": f"N_{comment.id}", "lastEditedAt": comment.edited_at}
        if review := getattr(comment, "review", None):
            node["pullRequestReview"] = {"submittedAt": review.created_at}
    errors = [{"type": "NOT_FOUND", "message": f"Could not resolve to '{each}'"} for each in ids if each not in known]
    return Reply(200, {"data": {"nodes": [*map(known.get, ids)]}} | ({"errors": errors} if errors else {}))


def merge_queue(call, query, variables):
    """The variables are `owner`, `name`, `branch` and, for a later page, `after`."""
    if not call.github.has_merge_queues:
        unknown = {"message": "Field 'mergeQueue' doesn't exist on type 'Repository'"}
        return Reply(200, {"errors": [unknown | {"extensions": {"code": "undefinedField"}}]})
    if not (repo := repository(call, variables)):
        return error("NOT_FOUND", "Could not resolve to a Repository")
    nodes = [
        {
            "position": position,
            "headCommit": entry.head and {"oid": entry.head, "parents": {"nodes": [{"oid": x} for x in entry.parents]}},
            "pullRequest": {"number": entry.pull.number, "headRefOid": entry.pull.head},
        }
        for position, entry in enumerate(repo.queue.of(variables["branch"]), 1)
    ]
    queue = {"entries": page(query, "entries", variables, nodes)} if nodes else None
    return Reply(200, {"data": {"repository": {"mergeQueue": queue}}})


def threads(call, query, variables):
    """The variables are `owner`, `name`, `number` and, for a later page, `after`."""
    repo = repository(call, variables)
    if not (pull := repo and repo.pulls.get(variables["number"])):
        return error("NOT_FOUND", "Could not resolve to a PullRequest")
    found = page(query, "reviewThreads", variables, [thread(each) for each in pull.inline if not each.reply_to])
    return Reply(200, {"data": {"repository": {"pullRequest": {"reviewThreads": found}}}})


def resolve(call, thread_id):
    if "contents=write" in call.account.lacks:
        return error("FORBIDDEN", "Resource not accessible by integration")
    pulls = (pull for repo in call.github.repos.values() for pull in repo.pulls.values())
    for first in (each for pull in pulls for each in pull.inline if not each.reply_to):
        if thread_id == f"PRRT_{first.id}":
            first.resolved = True
            return Reply(200, {"data": {"resolveReviewThread": {"thread": thread(first)}}})
    return error("NOT_FOUND", f"Could not resolve to a node with the global id of '{thread_id}'")
