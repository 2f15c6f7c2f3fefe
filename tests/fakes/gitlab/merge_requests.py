"""A merge request, with the verbs and the lists that the other forges' pull requests have."""

from datetime import timedelta

from tests.fakes.gitlab.conversation import Conversation
from tests.fakes.gitlab.diffs import Version
from tests.fakes.gitlab.pipelines import post_status
from tests.fakes.gitlab.rules import atomic

TOUCH_INTERVAL = timedelta(minutes=1)
DRAFT = "Draft: "


class Pull(Conversation):
    def __init__(self, repo, source, branch, target, title, body, author):
        super().__init__()
        self.gitlab, self.repo, self.source, self.branch, self.target = repo.gitlab, repo, source, branch, target
        self.id, self.number = self.gitlab.next_id(), len(repo.pulls) + 1
        self.created_at = self.updated_at = self.gitlab.stamp()
        self.title, self.body, self.author, self.state = title, body, author, "open"
        self.merged_by = self.merge_commit = self.ended_at = self.head_pipeline = None
        self.fork_deleted = False
        self.head = source.branches[branch]
        """What was last pushed. `sha` is what GitLab has noticed."""
        self.versions, self.labels, self.requested_reviewers = [], [], []

    @property
    def url(self):
        return f"{self.repo.url}/-/merge_requests/{self.number}"

    @property
    def ref(self):
        return f"refs/merge-requests/{self.number}/head"

    @property
    def sha(self):
        return self.versions[-1].head if self.versions else None

    @property
    def draft(self):
        return self.title.startswith(DRAFT)

    @property
    def merged(self):
        return bool(self.merged_by)

    @property
    def pipeline(self):
        """The pipeline that decides the merge. `head_pipeline` may be that of an earlier commit."""
        return self.head_pipeline if self.head_pipeline and self.head_pipeline.is_for(self.sha) else None

    @property
    def statuses(self):
        """Each posting to the pipeline that decides the merge, oldest first, but for cancellations."""
        postings = self.pipeline.postings if self.pipeline and self.pipeline.is_for(self.head) else []
        return [status for status in postings if status.state != "canceled"]

    @property
    def obstacle(self):
        """Why it cannot be merged, as `detailed_merge_status` says it, or None."""
        state = self.pipeline and self.pipeline.state
        reasons = {
            "preparing": not self.versions,
            "not_open": self.state != "open",
            "draft_status": self.draft,
            "ci_still_running": self.repo.pipelines_must_succeed and state in ("created", "pending", "running"),
            "ci_must_pass": self.repo.pipelines_must_succeed and state != "success",
        }
        return next((reason for reason, applies in reasons.items() if applies), None)

    @atomic
    def push(self, files, pusher=None):
        self.head = self.source.push(files, self.branch, author=pusher or self.author)
        return self.head

    @atomic
    def force_push(self, head):
        self.source.force_push(head, self.branch, author=self.author)
        self.head = head
        return head

    def rebase(self):
        return self.force_push(self.repo.store.replay(self.head, onto=self.repo.branches[self.target]))

    def apply(self, note, login="author"):
        """Presses Apply suggestion."""
        assert note.thread.position.version is self.versions[-1], "the suggestion is outdated"
        return self.push({note.path: note.applied_to(self.repo.read(self.head, note.path).decode())}, login)

    @atomic
    def refresh(self, pusher=None):
        """Does what GitLab does in the background after a push. Only while `gitlab.lags` need a test call it."""
        pusher, old, ends = pusher or self.author, self.versions[-1:], (self.repo.branches[self.target], self.head)
        self.updated_at = self.gitlab.stamp()
        self.versions.append(Version(self.gitlab.next_id(), self.updated_at, self.repo.store, *ends))
        self.repo.set_ref(self.ref, self.head)
        is_pushed = not old or old[0].head != self.head
        if old:
            self.follow(old[0], self.versions[-1], pusher)
        if old and is_pushed:
            self.record(pusher, f"added 1 commit\n\n<ul><li>{self.head[:8]} - A commit</li></ul>")
        if self.repo.resets_approvals:
            for approval in self.approvals.values():
                approval.state = "DISMISSED"
        if self.repo.ci and self.repo.jobs_enabled and is_pushed:
            self.run_pipeline(self.repo.ci, {"test": "running"})
        self.update_head_pipeline()

    @atomic
    def run_pipeline(self, kind="branch", jobs=None, *, in_target=False, **fields):
        """Starts a "branch", "merge_request" or "merged_results" pipeline, with the state of each job by name.

        A fork's pipeline runs in the fork unless `in_target`. `when_empty=` gives the state of one with no jobs.
        """
        project = self.repo if in_target else self.source
        if kind == "branch":
            pipeline = self.source.add_pipeline(self.head, self.branch, "push", **fields)
        elif kind == "merge_request":
            pipeline = project.add_pipeline(self.head, self.ref, "merge_request_event", pull=self, **fields)
        else:
            assert kind == "merged_results", kind
            sha, ref = self._merge_result(), self.ref.replace("/head", "/merge")
            self.repo.set_ref(ref, sha)
            pipeline = project.add_pipeline(sha, ref, "merge_request_event", pull=self, source_sha=self.head, **fields)
        for name, state in (jobs or {}).items():
            pipeline.run(name, state)
        return pipeline

    def update_head_pipeline(self):
        """Prefers the newest merge request pipeline to the newest on the branch. With neither, the old one stays."""
        own = [pipeline for pipeline in (*self.source.pipelines, *self.repo.pipelines) if pipeline.pull is self]
        on_branch = [pipeline for pipeline in self.source.pipelines if pipeline.ref == self.branch]
        current = [pipeline for pipeline in own + on_branch if self.sha and pipeline.is_for(self.sha)]
        self.head_pipeline = max(current, key=lambda found: (found in own, found.id), default=self.head_pipeline)

    @atomic
    def report(self, name, state):
        """Another CI system sets a status on the head."""
        state = {"failure": "failed", "error": "failed"}.get(state, state)
        post_status(self.source, self.author, self.head, state, name, ref=self.branch)

    def twin(self, target):
        """Opens another merge request from the same branch."""
        assert target != self.target, "GitLab allows one open merge request between two branches"
        return self.repo.add_pull(self.source, self.branch, target, "Again", None, self.author)

    @atomic
    def edit(self, **fields):
        """For instance `title=` or `body=`."""
        assert fields.keys() <= vars(self).keys(), fields
        vars(self).update(fields, updated_at=self.gitlab.stamp())

    def relabel(self, add=(), remove=()):
        if (labels := sorted({*self.labels, *add} - {*remove})) != self.labels:
            self.edit(labels=labels)

    @atomic
    def retarget(self, branch):
        self.record(self.author, f"changed target branch from `{self.target}` to `{branch}`")
        self.edit(target=branch)
        if self.state == "open":
            self.refresh()

    def ready(self):
        self.edit(title=self.title.removeprefix(DRAFT))

    def close(self):
        self.edit(state="closed", ended_at=self.gitlab.stamp())

    @atomic
    def reopen(self):
        self.edit(state="open", ended_at=None, head=self.source.branches[self.branch])
        self.refresh()

    @atomic
    def delete_fork(self):
        """GitLab closes the open merge requests of a fork that is deleted."""
        del self.gitlab.repos[self.source.path.lower()]
        self.edit(fork_deleted=True)
        self.close()

    @atomic
    def merge(self, login="lead"):
        """Tries to merge. Returns GitLab's reason if it refuses, and else None."""
        if reason := self.obstacle:
            return reason
        self.close()
        self.edit(merged_by=login, merge_commit=self._merge_result())
        self.repo.move(self.target, self.merge_commit, login)
        return None

    def touch(self):
        """A note moves `updated_at` only if that is over a minute old."""
        if self.gitlab.now() - self.updated_at > TOUCH_INTERVAL:
            self.updated_at = self.gitlab.stamp()

    def _merge_result(self):
        store, tip = self.repo.store, self.repo.branches[self.target]
        tree = store.git("merge-tree", "--write-tree", tip, self.head)
        return store.git("commit-tree", tree, "-p", tip, "-p", self.head, "-m", f"Merge branch '{self.branch}'")
