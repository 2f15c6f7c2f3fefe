"""The routes for merge requests, their notes and their approvals."""

from datetime import datetime
from operator import attrgetter

from tests.fakes.github.calls import Reply
from tests.fakes.gitlab import shapes
from tests.fakes.gitlab.calls import PAGES, SORT, Required, Routes
from tests.fakes.gitlab.diffs import locate
from tests.fakes.gitlab.rules import DEVELOPER, MAINTAINER, REPORTER, Refusal, forbidden, not_found

ROUTES = Routes()
ONE = "/projects/:project/merge_requests/:iid"
ORDER = {"order_by": ("created_at", "updated_at"), "sort": SORT}
RANGE_END = {"line_code": Required(str), "type": Required(str), "old_line": int, "new_line": int}
POSITION = dict.fromkeys(["base_sha", "start_sha", "head_sha"], Required(str)) | {
    "position_type": Required(("text", "file")),
    "old_path": str,
    "new_path": str,
    "old_line": int,
    "new_line": int,
    "line_range": {"start": RANGE_END, "end": RANGE_END},
}


@ROUTES.add(
    "GET",
    "/projects/:project/merge_requests",
    state=("opened", "closed", "locked", "merged", "all"),
    updated_after=datetime,
    **ORDER | PAGES,
)
def merge_requests(call):
    call.require_reading()
    state, since = call.given.get("state", "all"), call.given.get("updated_after", call.repo.created_at)
    found = [p for p in call.repo.pulls.values() if state in ("all", shapes.state(p)) and p.updated_at >= since]
    return call.page(ordered(call, found), lambda pull: call.gitlab.damage(shapes.listed_merge_request(pull)))


@ROUTES.add("GET", ONE)
def merge_request(call):
    return call.gitlab.damage(shapes.merge_request(call.pull))


@ROUTES.add("PUT", ONE, add_labels=list, remove_labels=list, reviewer_ids=list)
def update(call):
    pull, gitlab = call.pull, call.gitlab
    if not call.given:
        raise Refusal(400, error="at least one parameter must be provided")
    call.require(DEVELOPER)
    pull.relabel(call.given.get("add_labels", ()), call.given.get("remove_labels", ()))
    if "reviewer_ids" in call.given:
        readers = {gitlab.id_of(login): login for login in gitlab.people if pull.repo.is_readable_by(login)}
        ids = [*map(int, call.given["reviewer_ids"])][: None if gitlab.has_many_reviewers else 1]
        reviewers = [readers[number] for number in ids if number in readers]
        for login in sorted({*reviewers} - {*pull.requested_reviewers}):
            pull.record(call.login, f"requested review from @{login}")
        pull.edit(requested_reviewers=reviewers)
    return merge_request(call)


@ROUTES.add("GET", f"{ONE}/versions", **PAGES)
def versions(call):
    return call.page(call.pull.versions[::-1], shapes.version)


@ROUTES.add("GET", f"{ONE}/diffs", **PAGES)
def diffs(call):
    if call.given.get("per_page", 20) > 30:
        raise Refusal(500, "500 Internal Server Error")  # As 17.9 does.
    files = [(version, file) for version in call.pull.versions[-1:] for file in version.files.values()]
    return call.page(files, lambda pair: shapes.diff(*pair))


@ROUTES.add("GET", f"{ONE}/pipelines", **PAGES)
def pipelines(call):
    pull = call.pull
    on_branch = [item for item in pull.source.pipelines if item.ref == pull.branch and not item.pull]
    own = [item for item in {*pull.source.pipelines, *pull.repo.pipelines} if item.pull is pull]
    return call.page(sorted(own + on_branch, key=lambda item: -item.id), shapes.listed_pipeline)


@ROUTES.add("GET", f"{ONE}/discussions", **PAGES)
def discussions(call):
    return readable_page(call, call.pull.discussions, lambda item: may_read(call, item) and shapes.discussion(item))


@ROUTES.add("GET", f"{ONE}/discussions/:thread")
def discussion(call):
    return shapes.discussion(find_thread(call))


@ROUTES.add("POST", f"{ONE}/discussions", body=Required(str), position=POSITION)
def start_discussion(call):
    pull, position = call.pull, None
    if "position" in call.given:
        position = locate(pull.versions, call.given["position"])
        position = position.traced(pull.versions[-1]) or position
    note = pull.write(call.login, text(call), kind="DiffNote" if position else "DiscussionNote", position=position)
    return shapes.discussion(note.thread) if note else commands_only()


@ROUTES.add("PUT", f"{ONE}/discussions/:thread", resolved=Required(bool))
def resolve(call):
    call.pull.mark(find_thread(call), call.login, resolved=call.given["resolved"])
    return discussion(call)


@ROUTES.add("POST", f"{ONE}/discussions/:thread/notes", body=Required(str))
def reply(call):
    note = call.pull.write(call.login, text(call), find_thread(call))
    return shapes.note(note) if note else commands_only()


@ROUTES.add("GET", f"{ONE}/notes", **ORDER | PAGES)
def notes(call):
    found = ordered(call, call.pull.notes)
    return readable_page(call, found, lambda note: may_read(call, note.thread) and shapes.note(note))


@ROUTES.add("POST", f"{ONE}/notes", body=Required(str), internal=bool)
def add_note(call):
    note = call.pull.write(call.login, text(call), internal=call.given.get("internal", False))
    return shapes.note(note) if note else commands_only()


@ROUTES.add("GET", f"{ONE}/notes/:note")
def one_note(call):
    return shapes.note(find_note(call))


@ROUTES.add("PUT", f"{ONE}/notes/:note", body=Required(str))
@ROUTES.add("PUT", f"{ONE}/discussions/:thread/notes/:note", body=Required(str))
def edit_note(call):
    note = find_note(call)
    if note.system or (note.author != call.login and call.repo.level(call.login) < MAINTAINER):
        raise forbidden()
    note.edit(text(call), call.login)
    return shapes.note(note)


@ROUTES.add("GET", f"{ONE}/notes/:note/award_emoji", **PAGES)
def awards(call):
    note = find_note(call)
    return call.page(note.reactions, lambda given: shapes.award(note, given))


@ROUTES.add("POST", f"{ONE}/notes/:note/award_emoji", name=Required(str))
def award(call):
    note = find_note(call)
    return shapes.award(note, note.award(call.login, call.given["name"]))


@ROUTES.add("GET", f"{ONE}/approvals")
def approvals(call):
    return shapes.approvals(call.pull, call.login)


@ROUTES.add("POST", f"{ONE}/approve", sha=str)
def approve(call):
    if call.given.get("sha") not in (None, call.pull.sha):
        raise Refusal(409, f"SHA does not match HEAD of source branch: {call.pull.sha}")
    call.pull.approve(call.login)
    return approvals(call)


@ROUTES.add("POST", f"{ONE}/unapprove")
def unapprove(call):
    call.pull.unapprove(call.login)
    return approvals(call)


def ordered(call, items):
    key = attrgetter(call.given.get("order_by", "created_at"), "id")
    return sorted(items, key=key, reverse=call.given.get("sort") != "asc")


def may_read(call, thread):
    return not thread.internal or call.repo.level(call.login) >= REPORTER


def readable_page(call, items, shape):
    """Drops what is shaped as False only after cutting the page, as GitLab does, so any page can be short."""
    page = call.page(items, shape)
    return page._replace(body=[item for item in page.body if item is not False])


def find_thread(call):
    for thread in call.pull.discussions:
        if thread.id == call.part("thread") and may_read(call, thread):
            return thread
    raise not_found("Discussion")


def find_note(call):
    for note in call.pull.notes:
        if note.id == call.number("note") and may_read(call, note.thread):
            return note
    raise not_found()


def text(call):
    """The body of a note. Any line that starts with a slash fails the test: a later GitLab may know that command."""
    body = call.given["body"]
    lines = body.replace("\r", "").split("\n")
    call.gitlab.faults += [f"a quick action: {line}" for line in lines if line.startswith("/")]
    return body


def commands_only():
    return Reply(202, {"commands_changes": {}, "summary": ["Commands applied"]})
