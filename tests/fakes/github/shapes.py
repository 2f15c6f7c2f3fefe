"""The fake's state as GitHub's JSON, with every field that GitHub's schemas require."""

from zlib import crc32

REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")
USER_LINKS = "avatar html followers following gists starred subscriptions organizations repos events received_events"
REPO_LINKS = """archive assignees blobs branches collaborators comments commits compare contents contributors
    deployments downloads events forks git_commits git_refs git_tags git issue_comment issue_events issues keys labels
    languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription tags teams
    trees hooks svn"""
REPO_COUNTS = """forks forks_count stargazers_count watchers watchers_count size open_issues open_issues_count
    subscribers_count network_count"""
REPO_FLAGS = "fork has_issues has_projects has_wiki has_pages has_discussions archived disabled"


def links(url, names):
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def hrefs(url, names):
    return {"_links": {name: {"href": url} for name in names.split()}}


def identity(number, url):
    return {"id": number, "node_id": f"N_{number}", "url": url}


def api(repo):
    return f"{repo.github.url}/repos/{repo.name}"


def user(github, login):
    if login is None:
        return None
    url = f"{github.url}/users/{login}"
    kind = "Bot" if login.endswith("[bot]") else "Organization" if login in github.organisations else "User"
    own = {"login": login, "type": kind, "site_admin": False, "gravatar_id": ""}
    return identity(crc32(login.encode()), url) | links(url, USER_LINKS) | own


def profile(github, login):
    return (
        user(github, login)
        | dict.fromkeys(["name", "company", "blog", "location", "email", "hireable", "bio"])
        | dict.fromkeys(["public_repos", "public_gists", "followers", "following"], 0)
        | dict.fromkeys(["created_at", "updated_at"], "2020-01-01T00:00:00Z")
    )


def repository(repo, fork_of=None):
    owner, name = repo.name.split("/")
    owner = fork_of or owner
    return {
        **identity(repo.id + (10**9 if fork_of else 0), api(repo)),
        **links(api(repo), REPO_LINKS),
        **dict.fromkeys(REPO_COUNTS.split(), 0),
        **dict.fromkeys(REPO_FLAGS.split(), False),
        **dict.fromkeys(["description", "mirror_url", "homepage", "language", "license"]),
        **dict.fromkeys(["created_at", "updated_at", "pushed_at"], repo.created_at),
        "name": name,
        "full_name": f"{owner}/{name}",
        "owner": user(repo.github, owner),
        "private": repo.private,
        "archived": repo.archived,
        "fork": bool(fork_of),
        "html_url": f"{repo.github.web_url}/{owner}/{name}",
        "clone_url": f"{repo.github.web_url}/{owner}/{name}.git",
        "default_branch": "main",
    }


def branch(repo, ref, sha, fork_of=None):
    home = repository(repo, fork_of)
    return {"label": f"{home['owner']['login']}:{ref}", "ref": ref, "sha": sha, "repo": home, "user": home["owner"]}


def listed_pull(pull):
    url = f"{api(pull.repo)}/pulls/{pull.number}"
    head = branch(pull.repo, pull.branch, pull.head, (pull.author or "ghost") if pull.fork else None)
    return {
        **identity(pull.id, url),
        **links(url, "diff patch issue commits review_comments review_comment comments statuses"),
        **hrefs(url, "comments commits statuses html issue review_comments review_comment self"),
        **dict.fromkeys(["milestone", "merge_commit_sha", "assignee", "auto_merge"]),
        **{name: getattr(pull, name) for name in ("number", "state", "title", "body", "draft")},
        "html_url": pull.url,
        "locked": False,
        "user": user(pull.github, pull.author),
        "author_association": "CONTRIBUTOR",
        "labels": [label(pull.repo, name) for name in pull.labels],
        "requested_reviewers": [user(pull.github, login) for login in pull.requested_reviewers],
        "created_at": pull.created_at,
        "updated_at": pull.updated_at,
        "closed_at": pull.updated_at if pull.state == "closed" else None,
        "merged_at": pull.updated_at if pull.merged else None,
        "head": head | dict.fromkeys(["label", "repo", "user"] if pull.fork_deleted else []),
        "base": branch(pull.repo, pull.target, pull.base),
    }


def full_pull(pull):
    files = pull.changed().values()
    return listed_pull(pull) | {
        "merged": pull.merged,
        "merged_by": user(pull.github, pull.merged_by),
        "mergeable": None,
        "mergeable_state": "unknown",
        "maintainer_can_modify": False,
        "comments": len(pull.comments),
        "review_comments": len(pull.inline),
        "commits": len(pull.repo.store.commits(pull.base, pull.head)),
        "additions": sum(file.additions for file in files),
        "deletions": sum(file.deletions for file in files),
        "changed_files": len(files),
    }


def issue(item):
    """A pull request is an issue too."""
    url = f"{api(item.repo)}/issues/{item.number}"
    as_pull = {"pull_request": {"url": url} | links(item.url, "html diff patch")} if "/pull/" in item.url else {}
    return {
        **identity(item.id, url),
        **links(url, "labels comments events"),
        **dict.fromkeys(["assignee", "milestone", "closed_at"]),
        **dict.fromkeys(["created_at", "updated_at"], item.created_at),
        **{name: getattr(item, name) for name in ("number", "title", "body")},
        **as_pull,
        "repository_url": api(item.repo),
        "html_url": item.url,
        "state": "open",
        "user": user(item.repo.github, item.author),
        "labels": [],
        "locked": False,
        "comments": 0,
    }


def written(item, path, fragment):
    pull = item.pull
    return identity(item.id, f"{api(pull.repo)}/{path}/{item.id}") | {
        "html_url": f"{pull.url}#{fragment}{item.id}",
        "user": user(pull.github, item.author),
        "author_association": "CONTRIBUTOR",
        "body": item.body,
    }


def discussed(item, path, fragment):
    shape = written(item, path, fragment)
    given = [reaction.content for reaction in item.reactions]
    rollup = {"url": f"{shape['url']}/reactions", "total_count": len(given)} | {x: given.count(x) for x in REACTIONS}
    return shape | {"created_at": item.created_at, "updated_at": item.updated_at, "reactions": rollup}


def comment(item):
    issue = f"{api(item.pull.repo)}/issues/{item.pull.number}"
    return discussed(item, "issues/comments", "issuecomment-") | {"issue_url": issue}


def unplaced_inline(item):
    """As one review lists its comments: with no line and no side."""
    url = f"{api(item.pull.repo)}/pulls/{item.pull.number}"
    return {
        **discussed(item, "pulls/comments", "discussion_r"),
        **hrefs(url, "self html pull_request"),
        **({"in_reply_to_id": item.reply_to.id} if item.reply_to else {}),
        "pull_request_url": url,
        "pull_request_review_id": item.review.id,
        "path": item.path,
        "diff_hunk": "",
        "position": 1,
        "original_position": 1,
        "commit_id": item.pull.head if item.line else item.review.commit,
        "original_commit_id": item.review.commit,
    }


def inline(item):
    return unplaced_inline(item) | {
        **{name: getattr(item, name) for name in ("line", "original_line", "side", "start_line")},
        "start_side": item.side if item.start_line else None,
        "subject_type": "line" if item.original_line or item.reply_to else "file",
    }


def review(item):
    url = f"{api(item.pull.repo)}/pulls/{item.pull.number}"
    return {
        **written(item, f"pulls/{item.pull.number}/reviews", "pullrequestreview-"),
        **hrefs(url, "html pull_request"),
        **({} if item.state == "PENDING" else {"submitted_at": item.created_at}),
        "pull_request_url": url,
        "state": item.state,
        "commit_id": item.commit,
    }


def reaction(github, item):
    own = {"user": user(github, item.author), "content": item.content, "created_at": item.created_at}
    return {"id": item.id, "node_id": f"N_{item.id}"} | own


def ref(repo, name, sha):
    target = {"type": "commit", "sha": sha, "url": f"{api(repo)}/git/commits/{sha}"}
    return {"ref": name, "node_id": f"REF_{sha}", "url": f"{api(repo)}/git/{name}", "object": target}


def label(repo, name):
    own = {"name": name, "color": "ededed", "default": False}
    blank = dict.fromkeys(["description", "archived_at", "archived_by"])
    return identity(crc32(name.encode()), f"{api(repo)}/labels/{name}") | own | blank


def status(repo, sha, item):
    return {
        **identity(item.id, f"{api(repo)}/statuses/{sha}"),
        **{name: getattr(item, name) for name in ("state", "context", "description", "target_url", "created_at")},
        "updated_at": item.created_at,
        "avatar_url": None,
        "creator": user(repo.github, item.author),
    }
