"""The JSON that GitLab's REST API sends."""

from tests.fakes.gitlab.rules import LEVELS


def time(moment):
    return moment and moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def user(gitlab, login):
    if not login:
        return None
    names = {"id": gitlab.id_of(login), "username": login, "name": login.title(), "web_url": f"{gitlab.url}/{login}"}
    return names | {"state": "blocked" if login in gitlab.blocked else "active", "locked": False, "avatar_url": None}


def profile(gitlab, login):
    return user(gitlab, login) | {"bot": "_bot_" in login or login.startswith("service_account_")}


def member(gitlab, login, level):
    return user(gitlab, login) | {"access_level": level, "expires_at": None}


def project(repo, login, *, simple=False):
    """Whoever has no token gets the simple form, which holds none of the project's settings."""
    gitlab, name = repo.gitlab, repo.path.rpartition("/")[2]
    levels = {"project": LEVELS.get(repo.roles.get(login)), "group": gitlab.group_level(repo.owner, login)}
    kind = "group" if repo.owner in gitlab.groups else "user"
    basics = {
        "id": repo.id,
        "name": name,
        "path": name,
        "path_with_namespace": repo.path,
        "namespace": {"id": gitlab.id_of(repo.owner), "kind": kind, "full_path": repo.owner},
        "created_at": time(repo.created_at),
        "default_branch": "main",
        "web_url": repo.url,
        "http_url_to_repo": repo.clone_url,
        "visibility": "private" if repo.private else "public",
    }
    settings = {
        "archived": repo.archived,
        "empty_repo": False,
        "issues_enabled": True,
        "merge_requests_enabled": True,
        "merge_requests_access_level": "enabled",
        "jobs_enabled": repo.jobs_enabled,
        "builds_access_level": "enabled" if repo.jobs_enabled else "disabled",
        "ci_config_path": repo.ci_config_path,
        "only_allow_merge_if_pipeline_succeeds": repo.pipelines_must_succeed,
        "allow_merge_on_skipped_pipeline": False,
        "only_allow_merge_if_all_discussions_are_resolved": False,
        "resolve_outdated_diff_discussions": repo.resolves_outdated,
        "permissions": {f"{at}_access": {"access_level": level} if level else None for at, level in levels.items()},
    } | ({"forked_from_project": {"id": repo.parent.id}} if repo.parent else {})
    return basics if simple or not login else basics | settings


def commit(repo, sha):
    parents, date, message = repo.store.ask("show", "--no-patch", "--format=%P%n%cI%n%B", sha).split("\n", 2)
    texts = {"title": message.partition("\n")[0], "message": message, "web_url": f"{repo.url}/-/commit/{sha}"}
    return {"id": sha, "short_id": sha[:8], "parent_ids": parents.split(), "committed_date": date} | texts


def issue(item):
    return {
        "id": item.id,
        "iid": item.number,
        "project_id": item.repo.id,
        "title": item.title,
        "description": item.body,
        "state": "closed" if item.moved_to else "opened",
        "author": user(item.repo.gitlab, "maintainer"),
        "created_at": time(item.created_at),
        "updated_at": time(item.created_at),
        "confidential": item.confidential,
        "moved_to_id": item.moved_to and item.moved_to.id,
        "labels": [],
        "web_url": item.url,
    }


def state(pull):
    return "merged" if pull.merged else {"open": "opened"}.get(pull.state, pull.state)


def listed_merge_request(pull):
    gitlab = pull.gitlab
    return {
        "id": pull.id,
        "iid": pull.number,
        "project_id": pull.repo.id,
        "title": pull.title,
        "description": pull.body,
        "state": state(pull),
        "created_at": time(pull.created_at),
        "updated_at": time(pull.updated_at),
        "merged_by": user(gitlab, pull.merged_by),
        "merge_user": user(gitlab, pull.merged_by),
        "merged_at": time(pull.ended_at) if pull.merged else None,
        "closed_at": None if pull.merged else time(pull.ended_at),
        "target_branch": pull.target,
        "source_branch": pull.branch,
        "user_notes_count": sum(not note.system for note in pull.notes),
        "author": user(gitlab, pull.author),
        "reviewers": [user(gitlab, login) for login in pull.requested_reviewers],
        "source_project_id": None if pull.fork_deleted else pull.source.id,
        "target_project_id": pull.repo.id,
        "labels": pull.labels,
        "draft": pull.draft,
        "work_in_progress": pull.draft,
        "detailed_merge_status": pull.obstacle or "mergeable",
        "sha": pull.sha,
        "merge_commit_sha": pull.merge_commit,
        "squash_commit_sha": None,
        "discussion_locked": None,
        "prepared_at": time(pull.versions[0].created_at) if pull.versions else None,
        "references": {"short": f"!{pull.number}", "full": f"{pull.repo.path}!{pull.number}"},
        "web_url": pull.url,
    }


def merge_request(pull):
    """Only a merge request that is asked for by itself has these."""
    return listed_merge_request(pull) | {
        "diff_refs": pull.versions[-1].refs if pull.versions else None,
        "head_pipeline": pull.head_pipeline and pipeline(pull.head_pipeline),
    }


def listed_pipeline(item):
    return {
        "id": item.id,
        "project_id": item.repo.id,
        "sha": item.sha,
        "ref": item.ref,
        "status": item.state,
        "source": item.source,
        "created_at": time(item.created_at),
        "web_url": f"{item.repo.url}/-/pipelines/{item.id}",
    }


def pipeline(item):
    return listed_pipeline(item) | {"yaml_errors": item.yaml_errors}


def status(job):
    return {
        "id": job.id,
        "sha": job.pipeline.sha,
        "ref": job.pipeline.ref,
        "status": job.state,
        "name": job.name,
        "target_url": job.target_url,
        "description": job.description,
        "created_at": time(job.created_at),
        "allow_failure": job.allow_failure,
        "pipeline_id": job.pipeline.id,
        "author": user(job.pipeline.repo.gitlab, job.author),
    }


def version(item):
    shas = {"head_commit_sha": item.head, "base_commit_sha": item.base, "start_commit_sha": item.start}
    return {"id": item.id, "created_at": time(item.created_at), "state": "collected"} | shas


def diff(item, file):
    patch = item.store.patch(item.start, item.head, file)
    return {
        "diff": patch and f"{patch}\n",
        "old_path": file.old_path,
        "new_path": file.path,
        "new_file": file.status == "added",
        "renamed_file": file.status == "renamed",
        "deleted_file": file.status == "removed",
        "collapsed": False,
        "too_large": False,
    }


def position(place):
    paths = {"old_path": place.version.files[place.path].old_path, "new_path": place.path}
    if not place.line:
        return place.version.refs | paths | {"position_type": "file"}
    lines = {"old_line": place.line.old, "new_line": place.line.new, "line_range": place.line_range}
    return place.version.refs | paths | {"position_type": "text"} | lines


def note(item):
    gitlab, thread = item.gitlab, item.thread
    shape = {
        "id": item.id,
        "type": thread.kind,
        "body": item.body,
        "author": user(gitlab, item.author),
        "created_at": time(item.created_at),
        "updated_at": time(item.updated_at),
        "system": item.system,
        "noteable_id": item.pull.id,
        "noteable_iid": item.pull.number,
        "noteable_type": "MergeRequest",
        "project_id": item.pull.repo.id,
        "resolvable": item in thread.resolvable,
        "confidential": thread.internal,
        "internal": thread.internal,
        "commands_changes": {},
    }
    if thread.position:
        shape |= {"commit_id": None, "position": position(thread.position)}
    if shape["resolvable"]:
        resolver = user(gitlab, item.resolved_by)
        shape |= {"resolved": bool(resolver), "resolved_by": resolver, "resolved_at": time(item.resolved_at)}
    return gitlab.damage(shape)


def discussion(thread):
    return {"id": thread.id, "individual_note": not thread.kind, "notes": [*map(note, thread.notes)]}


def award(item, given):
    made = {"id": given.id, "name": given.name, "created_at": time(given.created_at)}
    return made | {"user": user(item.gitlab, given.author), "awardable_id": item.id, "awardable_type": "Note"}


def approvals(pull, login):
    approved_by = [
        {"user": user(pull.gitlab, approver)}
        | ({"approved_at": time(review.event.created_at)} if pull.gitlab.tells_approval_times else {})
        for approver, review in pull.approvals.items()
    ]
    return {"user_has_approved": login in pull.approvals, "approved": bool(approved_by), "approved_by": approved_by}
