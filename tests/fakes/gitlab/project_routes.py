"""The routes for people, groups, projects, their code, their issues and commit statuses."""

from base64 import b64encode

from tests.fakes.gitlab import shapes
from tests.fakes.gitlab.calls import PAGES, SORT, Required, Routes
from tests.fakes.gitlab.pipelines import post_status
from tests.fakes.gitlab.rules import DEVELOPER, LEVELS, REPORTER, not_found

ROUTES = Routes()
LISTING = PAGES | {"archived": bool, "simple": bool, "with_merge_requests_enabled": bool, "min_access_level": int}
LISTING |= {"order_by": ("id", "name", "path", "created_at"), "sort": SORT}
STATES = ("pending", "running", "success", "failed", "canceled", "skipped")


@ROUTES.add("GET", "/user")
def own_profile(call):
    return shapes.profile(call.gitlab, call.login)


@ROUTES.add("GET", "/users", username=Required(str), **PAGES)
def users(call):
    found = [login for login in call.gitlab.people if login.lower() == call.given["username"].lower()]
    return call.page(found, lambda login: shapes.user(call.gitlab, login))


@ROUTES.add("GET", "/users/:user")
def profile(call):
    return shapes.profile(call.gitlab, person(call, "User"))


@ROUTES.add("GET", "/personal_access_tokens/self")
def own_token(call):
    state = {"active": True, "revoked": False, "expires_at": None, "user_id": call.gitlab.id_of(call.login)}
    return {"id": 1, "name": "tercet", "scopes": [*call.account.scopes]} | state


@ROUTES.add("GET", "/groups/:group/projects", include_subgroups=bool, with_shared=bool, **LISTING)
def group_projects(call):
    path, below = group(call), call.given.get("include_subgroups")
    return listing(call, lambda owner: owner == path or (below and owner.startswith(f"{path}/")))


@ROUTES.add("GET", "/users/:name/projects", **LISTING)
def user_projects(call):
    name = call.part("name").lower()
    if name not in map(str.lower, call.gitlab.people):
        raise not_found("User")
    return listing(call, lambda owner: owner.lower() == name)


@ROUTES.add("GET", "/groups/:group/members", **PAGES)
def direct_group_members(call):
    roles = call.gitlab.groups[group(call)]
    return call.page([*roles], lambda login: shapes.member(call.gitlab, login, LEVELS[roles[login]]))


@ROUTES.add("GET", "/groups/:group/members/:user")
def direct_group_member(call):
    return member(call, lambda login: LEVELS.get(call.gitlab.groups[group(call)].get(login)))


@ROUTES.add("GET", "/groups/:group/members/all/:user")
def group_member(call):
    return member(call, lambda login: call.gitlab.group_level(group(call), login))


@ROUTES.add("GET", "/projects/:project/members/:user")
def direct_project_member(call):
    return member(call, lambda login: LEVELS.get(call.repo.roles.get(login)))


@ROUTES.add("GET", "/projects/:project/members/all/:user")
def project_member(call):
    return member(call, call.repo.level)


@ROUTES.add("GET", "/projects/:project")
def project(call):
    return shapes.project(call.repo, call.login)


@ROUTES.add("GET", "/projects/:project/repository/branches/:branch")
def branch(call):
    call.require_reading()
    repo, name = call.repo, call.part("branch")
    if name not in repo.branches:
        raise not_found("Branch")
    flags = {"protected": name in repo.protected, "default": name == "main"}
    return {"name": name, "commit": shapes.commit(repo, repo.branches[name])} | flags


@ROUTES.add("GET", "/projects/:project/repository/files/:file", ref=Required(str))
def file(call):
    sha, path = find_commit(call, call.given["ref"]), call.part("file")
    if (content := call.repo.read(sha, path)) is None:
        raise not_found("File")
    encoded = {"size": len(content), "encoding": "base64", "content": b64encode(content).decode()}
    return {
        "file_name": path.rpartition("/")[2],
        "file_path": path,
        "ref": call.given["ref"],
        "commit_id": sha,
    } | encoded


@ROUTES.add("GET", "/projects/:project/repository/commits/:sha", stats=bool)
def commit(call):
    sha = find_commit(call, call.part("sha"))
    pipelines = [shapes.listed_pipeline(pipeline) for pipeline in call.repo.pipelines if pipeline.sha == sha]
    return shapes.commit(call.repo, sha) | {"last_pipeline": pipelines[-1] if pipelines else None}


@ROUTES.add(
    "GET",
    "/projects/:project/repository/commits/:sha/statuses",
    **PAGES | {"ref": str, "name": str, "pipeline_id": int, "all": bool, "order_by": ("id",), "sort": SORT},
)
def statuses(call):
    find_commit(call, sha := call.part("sha"))
    wanted = {key: call.given[key] for key in ("ref", "name", "pipeline_id") if key in call.given}
    jobs = [job for pipeline in call.repo.pipelines if pipeline.sha == sha for job in pipeline.jobs]
    shown = [shapes.status(job) for job in jobs if call.given.get("all") or not job.retried]
    shown.sort(key=lambda status: status["id"], reverse=call.given.get("sort") == "desc")
    return call.page([status for status in shown if wanted.items() <= status.items()], dict)


@ROUTES.add(
    "POST",
    "/projects/:project/statuses/:sha",
    state=Required(STATES),
    pipeline_id=int,
    **dict.fromkeys(["ref", "name", "context", "target_url", "description"], str),
)
def set_status(call):
    call.require(DEVELOPER)
    context = call.given.pop("context", "default")
    sha = find_commit(call, call.part("sha"))
    return shapes.status(post_status(call.repo, call.login, sha, **{"name": context} | call.given))


@ROUTES.add("GET", "/projects/:project/pipelines/:pipeline")
def pipeline(call):
    call.require_reading()
    for found in call.repo.pipelines:
        if found.id == call.number("pipeline"):
            return shapes.pipeline(found)
    raise not_found()


@ROUTES.add("GET", "/projects/:project/issues/:iid")
def issue(call):
    found = call.repo.issues.get(call.number("iid"))
    if not found or (found.confidential and call.repo.level(call.login) < REPORTER):
        raise not_found()
    return shapes.issue(found)


def find_commit(call, name):
    call.require_reading()
    if not (sha := call.repo.find_commit(name)):
        raise not_found("Commit")
    return sha


def group(call):
    for path in call.gitlab.groups:
        if call.part("group").lower() in (path.lower(), str(call.gitlab.id_of(path))):
            return path
    raise not_found("Group")


def person(call, what=None):
    for login in call.gitlab.people:
        if call.gitlab.id_of(login) == call.number("user"):
            return login
    raise not_found(what)


def member(call, level_of):
    if not (level := level_of(login := person(call))):
        raise not_found()
    return shapes.member(call.gitlab, login, level)


def listing(call, is_owner):
    found = [
        repo
        for repo in dict.fromkeys(call.gitlab.repos.values())
        if is_owner(repo.owner) and call.sees(repo) and call.given.get("archived") in (None, repo.archived)
        if repo.level(call.login) >= call.given.get("min_access_level", 0)
    ]
    ordered = found if call.given.get("sort") == "asc" else found[::-1]
    return call.page(ordered, lambda repo: shapes.project(repo, call.login, simple=call.given.get("simple")))
