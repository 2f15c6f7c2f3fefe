"""A project, with the verbs and the lists that the other forges' repositories have."""

import subprocess
from dataclasses import dataclass, field
from datetime import datetime
from secrets import token_hex

from tests.fakes.github.store import Store, git_environment
from tests.fakes.gitlab.merge_requests import DRAFT, Pull
from tests.fakes.gitlab.pipelines import Pipeline
from tests.fakes.gitlab.rules import LEVELS, REPORTER, atomic


@dataclass(eq=False)
class Issue:
    id: int
    created_at: datetime
    repo: "Repo" = field(repr=False)
    number: int
    title: str
    body: str | None
    confidential: bool
    moved_to: "Issue | None" = None

    @property
    def url(self):
        return f"{self.repo.url}/-/issues/{self.number}"

    def transfer(self, repo):
        self.moved_to = repo.open_issue(self.title, self.body, confidential=self.confidential)


class Repo:
    def __init__(self, gitlab, path, private, parent=None):
        """A fork keeps its objects in its parent's store, where its branches have no refs."""
        self.gitlab, self.path, self.private, self.parent = gitlab, path, private, parent
        self.id, self.created_at, self.archived = gitlab.next_id(), gitlab.stamp(), False
        self.store = parent.store if parent else Store(gitlab.folder / f"{self.id}.git")
        self.branches = dict(parent.branches) if parent else {}
        self.pulls, self.issues, self.pipelines = {}, {}, []
        self.roles = {}
        """Its direct members. `gitlab.groups` holds those that it inherits."""
        self.protected = {"main"}
        """The branches on whose pipelines only a Maintainer may set a status."""
        self.ci = None
        """The kind of pipeline that each push to a merge request starts, as `Pull.run_pipeline` names them."""
        self.ci_config_path, self.jobs_enabled = None, True
        """With CI/CD off, no file starts a pipeline. A status still does, and still holds a merge."""
        self.pipelines_must_succeed = self.resolves_outdated = self.resets_approvals = False
        gitlab.repos[path.lower()] = self

    @property
    def name(self):
        return f"gitlab:{self.path}"

    @property
    def settings(self):
        """What Tercet needs to reach it."""
        return {"GITLAB_URL": self.gitlab.url, "GITLAB_TOKEN": self.gitlab.token}

    @property
    def bot(self):
        return self.gitlab.login

    @property
    def owner(self):
        return self.path.rpartition("/")[0]

    @property
    def url(self):
        return f"{self.gitlab.url}/{self.path}"

    @property
    def clone_url(self):
        return f"{self.url}.git"

    def level(self, login):
        """The highest of a person's roles here and in the groups above, or 0."""
        return max(LEVELS.get(self.roles.get(login), 0), self.gitlab.group_level(self.owner, login))

    def is_readable_by(self, login):
        return not self.private or self.level(login) >= REPORTER

    def grant(self, login, role):
        self.roles[login] = role

    def add_bot(self, role="developer"):
        """Returns the user name of a new project access token."""
        login = f"project_{self.id}_bot_{token_hex(16)}"
        self.grant(login, role)
        return login

    def protect(self):
        """Switches on "Pipelines must succeed"."""
        self.pipelines_must_succeed = True

    def rename(self, path):
        self.path, self.gitlab.repos[path.lower()] = path, self

    @atomic
    def push(self, files, branch="main", *, author="maintainer"):
        """A new branch starts from main. None in place of a file's text deletes it."""
        parent = self.branches.get(branch) or self.branches.get("main")
        scratch = f"refs/keep-around/{self.id}/{branch}"
        return self.move(branch, self.store.commit(scratch, parent, files), author)

    @atomic
    def force_push(self, head, branch, *, author="maintainer"):
        """Points a branch, new or old, at any commit. Unlike a plain push, that renews the diffs that end in it."""
        self.move(branch, head, author)
        for pull in self.pulls.values():
            if (pull.state, pull.target) == ("open", branch) and not self.gitlab.lags:
                pull.refresh(author)

    def move(self, branch, head, author):
        self.branches[branch] = head
        if not self.parent:
            self.set_ref(f"refs/heads/{branch}", head)
        for pull in self.pulls_from(branch):
            pull.head = head
            if not self.gitlab.lags and pull.sha != head:
                pull.refresh(author)
        return head

    def set_ref(self, ref, sha):
        """Writes the ref as git would, which spares a process."""
        file, lock = self.store.path / ref, self.store.path / f"{ref}.lock"
        file.parent.mkdir(parents=True, exist_ok=True)
        lock.write_text(f"{sha}\n")
        lock.replace(file)

    @atomic
    def open_pull(self, files, *, title="A change", body=None, author="author", draft=False, fork=False, **branches):
        """`branch=` and `target=` name the two ends."""
        branch, target = branches.get("branch", f"change-{len(self.pulls) + 1}"), branches.get("target", "main")
        source = self._fork(author) if fork else self
        source.branches[branch] = self.branches[target]
        source.push(files, branch, author=author)
        return self.add_pull(source, branch, target, DRAFT * draft + title, body, author)

    @atomic
    def add_pull(self, source, branch, target, title, body, author):
        pull = Pull(self, source, branch, target, title, body, author)
        self.pulls[pull.number] = pull
        if not self.gitlab.lags:
            pull.refresh()
        return pull

    @atomic
    def open_issue(self, title, body=None, *, confidential=False):
        """Issues have a count of their own."""
        number = len(self.issues) + 1
        self.issues[number] = Issue(self.gitlab.next_id(), self.gitlab.stamp(), self, number, title, body, confidential)
        return self.issues[number]

    def add_pipeline(self, sha, ref, source, **fields):
        pipeline = Pipeline(self.gitlab.next_id(), self.gitlab.stamp(), self, sha, ref, source, **fields)
        self.pipelines.append(pipeline)
        for pull in [pipeline.pull] if pipeline.pull else self.pulls_from(ref):
            pull.update_head_pipeline()
        return pipeline

    def pulls_from(self, branch):
        pulls = (self.parent or self).pulls.values()
        return [pull for pull in pulls if (pull.source, pull.branch, pull.state) == (self, branch, "open")]

    def first_branch_with(self, sha):
        holders = (name for name, tip in sorted(self.branches.items()) if not self.store.commits(tip, sha))
        return next(holders, None)

    def find_commit(self, name):
        """The commit that a branch or an id names, or None."""
        if name in self.branches or name in self.branches.values():
            return self.branches.get(name, name)
        found = self._ask_git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        return found and found.decode().strip()

    def read(self, commit, path):
        """A file's bytes, or None."""
        return self._ask_git("cat-file", "blob", f"{commit}:{path}")

    def webhook(self, secret, kind="merge_request"):
        """The headers and the payload of a delivery. GitLab sends the secret itself, and no signature."""
        headers = {"X-Gitlab-Event": f"{kind.replace('_', ' ').title()} Hook", "X-Gitlab-Token": secret}
        project = {"id": self.id, "web_url": self.url, "path_with_namespace": self.path, "git_http_url": self.clone_url}
        return headers | {"X-Gitlab-Instance": self.gitlab.url}, {"object_kind": kind, "project": project}

    def _ask_git(self, *args):
        done = subprocess.run(["git", "--git-dir", self.store.path, *args], env=git_environment(), capture_output=True)
        return None if done.returncode else done.stdout

    def _fork(self, login):
        path = f"{login}/{self.path.rpartition('/')[2]}"
        fork = self.gitlab.repos.get(path.lower()) or Repo(self.gitlab, path, self.private, parent=self)
        fork.grant(login, "owner")
        return fork
