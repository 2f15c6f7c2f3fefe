"""Reviews and inline comments, with the rules by which GitHub refuses them."""

import re

from tests.fakes.github import shapes
from tests.fakes.github.calls import Refusal, Reply, checked, find, invalid, unprocessable

SIDES = ("LEFT", "RIGHT")
RANGE = {"side": SIDES, "start_line": int, "start_side": SIDES}
STATES = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}


def create(call):
    optional = {"commit_id": str, "body": str, "event": tuple(STATES), "comments": list}
    given = checked(call.body, {}, optional, unprocessable)
    pull, event, text = call.pull, given.get("event"), given.get("body", "")
    required = {"path": str, "body": str, "line": int}
    comments = [checked(comment, required, RANGE, unprocessable) for comment in given.get("comments", [])]
    commit = check_commit(pull, given.get("commit_id", pull.head), unprocessable)
    check_no_pending(call, unprocessable)
    check_event(call, event, blank=not text.strip() and not comments)
    state = STATES.get(event, "PENDING")
    try:
        for comment in comments:
            check_anchor(pull, commit, comment, unprocessable)
    except Refusal:
        if call.github.keeps_refused_reviews:
            pull.add_review(text, state, call.login, commit)
        raise
    review = pull.add_review(text, state, call.login, commit)
    for comment in comments:
        store(call, review, comment)
    return Reply(200, shapes.review(review))


def create_comment(call):
    if isinstance(call.body, dict) and "in_reply_to" in call.body:
        given = checked(call.body, {"body": str, "in_reply_to": int}, {"commit_id": str, "path": str})
        return answer(call, given["in_reply_to"], given["body"])
    optional = RANGE | {"line": int, "subject_type": ("line", "file")}
    given = checked(call.body, {"body": str, "commit_id": str, "path": str}, optional)
    commit = check_commit(call.pull, given["commit_id"], invalid)
    check_no_pending(call, invalid)
    check_anchor(call.pull, commit, given, invalid)
    review = call.pull.add_review("", author=call.login, commit=commit)
    return Reply(201, shapes.inline(store(call, review, given)))


def reply(call, number):
    return answer(call, number, checked(call.body, {"body": str})["body"])


def listing(call):
    return call.page([review for review in call.pull.reviews if visible(call, review)], shapes.review)


def get(call, number):
    return Reply(200, shapes.review(find([review for review in call.pull.reviews if visible(call, review)], number)))


def comments_of(call, number):
    review = find(call.pull.reviews, number)
    return call.page([comment for comment in call.pull.inline if comment.review is review], shapes.unplaced_inline)


def update(call, number):
    review = find(call.pull.reviews, number)
    review.edit(checked(call.body, {"body": str}, refuse=unprocessable)["body"])
    return Reply(200, shapes.review(review))


def delete(call, number):
    review = find([found for found in call.pull.reviews if visible(call, found)], number)
    if review.state != "PENDING":
        raise unprocessable("Can not delete a non-pending pull request review")
    call.pull.reviews.remove(review)
    call.pull.inline[:] = [comment for comment in call.pull.inline if comment.review is not review]
    return Reply(200, shapes.review(review))


def dismiss(call, number):
    review = find(call.pull.reviews, number)
    checked(call.body, {"message": str}, {"event": ("DISMISS",)}, unprocessable)
    if review.state not in ("APPROVED", "CHANGES_REQUESTED"):
        raise unprocessable(f"Can not dismiss a {review.state.lower()} pull request review")
    review.state = "DISMISSED"
    return Reply(200, shapes.review(review))


def visible(call, review):
    return review.state != "PENDING" or (call.account and review.author == call.login)


def answer(call, number, text):
    first = find(call.pull.inline, number)
    if first.reply_to:
        raise invalid("Replies to replies are not supported")
    check_no_pending(call, invalid)
    return Reply(201, shapes.inline(call.pull.reply(first, text, call.login)))


def store(call, review, given):
    anchor = {"side": given.get("side", "RIGHT"), "start_line": given.get("start_line")}
    return call.pull.comment_on(given["path"], given.get("line"), given["body"], call.login, review, **anchor)


def check_commit(pull, sha, refuse):
    if not re.fullmatch("[0-9a-f]{40}", sha):
        raise refuse("commitOID was provided invalid value")
    if sha not in pull.commits:
        raise refuse("The commitOID is not part of the pull request")
    return sha


def check_no_pending(call, refuse):
    if any(review.state == "PENDING" and review.author == call.login for review in call.pull.reviews):
        raise refuse("User can only have one pending review per pull request")


def check_event(call, event, blank):
    if call.login == call.pull.author and event in ("APPROVE", "REQUEST_CHANGES"):
        verb = "approve" if event == "APPROVE" else "request changes on"
        raise unprocessable(f"Can not {verb} your own pull request")
    if call.login == "github-actions[bot]" and event == "APPROVE":
        raise unprocessable("GitHub Actions is not permitted to approve pull requests")
    if blank and event in ("COMMENT", "REQUEST_CHANGES"):
        raise unprocessable("" if event == "COMMENT" else "You need to leave a comment")


def check_anchor(pull, commit, given, refuse):
    if given["path"] not in pull.changed(commit):
        raise refuse("Path could not be resolved")
    if given.get("subject_type") == "file":
        return
    lines, side = pull.anchors(given["path"], commit), given.get("side", "RIGHT")
    if not (end := lines.get((side, given.get("line")))):
        raise refuse("Line could not be resolved")
    if "start_line" in given:
        start_side = given.get("start_side", "RIGHT")
        start = lines.get((start_side, given["start_line"]))
        if not start or (start_side == side and given["start_line"] >= given["line"]):
            raise refuse("Start position could not be resolved")
        if start.hunk != end.hunk:
            raise refuse("Start line must be part of the same hunk as the line")
