"""A few GraphQL operations, told apart by the field that they name. Arguments must come as variables."""

import re

from tests.fakes.github.calls import Refusal, Reply, checked

REACTIONS = {"THUMBS_UP": "+1", "THUMBS_DOWN": "-1", "HEART": "heart"}


def answer(call):
    if not call.account:
        raise Refusal(401, "This endpoint requires you to be authenticated.")
    given = checked(call.body, {"query": str}, {"variables": dict})
    query, variables = given["query"], given.get("variables", {})
    if mutation := re.search(r"\b(un)?resolveReviewThread", query):
        return resolve(call, mutation[0], variables.get("input", variables)["threadId"])
    if mutation := re.search(r"addReaction\(input: {subjectId: \$(\w+), content: (\w+)}", query):
        return react(call, variables[mutation[1]], mutation[2])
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
    return login and {"login": login.removesuffix("[bot]"), "__typename": "Bot" if login.endswith("[bot]") else "User"}


def reaction_groups(call, comment):
    groups = {name: [x.author for x in comment.reactions if x.content == given] for name, given in REACTIONS.items()}
    return [
        {"content": name, "viewerHasReacted": call.login in logins, "reactors": {"totalCount": len(logins)}}
        for name, logins in groups.items()
    ]


def thread(call, first):
    comments = [comment for comment in first.pull.inline if first in (comment, comment.reply_to)]
    nodes = [
        {
            "fullDatabaseId": str(comment.id),
            "body": comment.body,
            "author": actor(comment.author),
            "reactionGroups": reaction_groups(call, comment),
        }
        for comment in comments
    ]
    # The schema makes whoever resolved it a user, so here a bot keeps its suffix.
    resolver = first.resolved_by and {"login": first.resolved_by}
    state = {"isResolved": first.resolved, "resolvedBy": resolver, "isOutdated": first.line is None}
    return {"id": f"PRRT_{first.id}", "path": first.path, "comments": {"nodes": nodes}} | state


def repository(call, variables):
    return call.github.repos.get(f"{variables['owner']}/{variables['name']}".lower())


def page(query, connection, variables, nodes):
    first = re.search(rf"{connection}\([^)]*first:\s*(\d+)", query)
    assert int(first[1]) <= 100, "GitHub wants a `first` of at most 100"
    start = int(variables.get("after") or 0)
    end = start + int(first[1])
    return {"nodes": nodes[start:end], "pageInfo": {"hasNextPage": end < len(nodes), "endCursor": str(end)}}


def written(call):
    """Every comment and review, by its node's id."""
    pulls = [pull for repo in call.github.repos.values() for pull in repo.pulls.values()]
    return {f"N_{item.id}": item for pull in pulls for item in pull.comments + pull.inline + pull.reviews}


def comments(call, ids):
    if len(ids) > 100:
        return error("ARGUMENT_LIMIT", "You may not provide more than 100 node ids")
    known = {}
    for name, comment in written(call).items():
        node = known[name] = {"id": name, "lastEditedAt": comment.edited_at}
        if review := getattr(comment, "review", None):
            node["pullRequestReview"] = {"submittedAt": review.created_at}
    errors = [
        {"type": "NOT_FOUND", "message": f"Could not resolve to '{node_id}'"} for node_id in ids if node_id not in known
    ]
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
    firsts = [comment for comment in pull.inline if not comment.reply_to]
    found = page(query, "reviewThreads", variables, [thread(call, comment) for comment in firsts])
    return Reply(200, {"data": {"repository": {"pullRequest": {"reviewThreads": found}}}})


def react(call, subject_id, content):
    if "pull_requests=write" in call.account.lacks:
        return error("FORBIDDEN", "Resource not accessible by integration")
    if not (subject := written(call).get(subject_id)):
        return error("NOT_FOUND", f"Could not resolve to a node with the global id of '{subject_id}'")
    subject.pull.react(subject, call.login, REACTIONS[content])
    return Reply(200, {"data": {"addReaction": {"subject": {"id": subject_id}}}})


def resolve(call, mutation, thread_id):
    if "contents=write" in call.account.lacks:
        return error("FORBIDDEN", "Resource not accessible by integration")
    pulls = (pull for repo in call.github.repos.values() for pull in repo.pulls.values())
    for first in (comment for pull in pulls for comment in pull.inline if not comment.reply_to):
        if thread_id == f"PRRT_{first.id}":
            (first.pull.unresolve if mutation.startswith("un") else first.pull.resolve)(first, call.login)
            return Reply(200, {"data": {mutation: {"thread": thread(call, first)}}})
    return error("NOT_FOUND", f"Could not resolve to a node with the global id of '{thread_id}'")
