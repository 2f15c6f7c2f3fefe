"""A history's repository on each forge: how people act on it, and how to read what Tercet has done there."""

from itertools import count, cycle, zip_longest

from tests.fakes.github.store import Store
from tests.gitea.repos import Repo
from tests.stories import gate, obeyed

NUMBERS = count()
CI_CONFIG = {".gitlab-ci.yml": "test:\n  script: make test\n"}
OUTCOMES = ("success", "slow success", "failed", "slow failed", "invalid", "missing")
"""Of a pipeline. A slow one ends after the next poll, an invalid one has no jobs, and a missing one never starts."""


class Project:
    """What the forges share. Each has a `repo`, a git `store` for new commits, and the `root` commit of main."""

    def set_branch(self, name, head):
        self.repo.force_push(head, name)

    def open(self, head, target, description):
        pull = self.repo.open_pull({}, target=target, body=description)
        self.move(pull, head)
        return pull

    def move(self, pull, head):
        pull.force_push(head)

    def reopen(self, pull):
        pull.reopen()

    def can_retarget(self, pull, tip):
        return True

    def statuses(self, pull):
        return pull.statuses

    def is_green(self, pull):
        return gate(pull)[-1:] == ["success"]

    def has_answered(self, pull, review):
        """Whether Tercet took a person's review as the answer to its question."""
        return obeyed(review)

    def finish_ci(self):
        """Only on GitLab does the gate share anything with the project's own CI."""

    def is_held_by_ci(self, pull):
        return False


class GitHubProject(Project):
    def __init__(self, github, folder, files):
        github.requests.clear()  # A long run has no room for them.
        self.repo = github.create(f"acme/shop-{next(NUMBERS)}", files)
        self.store, self.root = self.repo.store, self.repo.branches["main"]


class GiteaProject(Project):
    def __init__(self, gitea, folder, files):
        self.repo = Repo.create(gitea, gitea.new_organisation(), "shop", {})
        self.store = Store(folder / f"{self.repo.owner}.git")
        self.root = self.store.commit("refs/scratch", None, files)
        self.set_branch("main", self.root)

    def set_branch(self, name, head):
        self.repo.push_from(self.store.path, head, name)

    def open(self, head, target, description):
        self.set_branch(branch := f"change-{next(NUMBERS)}", head)
        return self.repo.add_pull(branch, head, target, body=description)

    def move(self, pull, head):
        self.set_branch(pull.branch, head)
        pull.head = head
        if pull.state == "open":
            pull.wait_for(lambda now: now == head)

    def can_retarget(self, pull, tip):
        """Gitea refuses for a closed pull request, and for a branch whose tip is the head."""
        return pull.state == "open" and tip != pull.head


class GitLabProject(Project):
    """It has "Pipelines must succeed" on, and green means that the merge button works."""

    def __init__(self, gitlab, folder, files, ci=None, outcomes=()):
        """With `ci`, each push starts a pipeline of that kind. They take the outcomes in turn."""
        gitlab.requests.clear()  # A long run has no room for them.
        self.repo = gitlab.create(f"acme/web/shop-{next(NUMBERS)}", files | (CI_CONFIG if ci else {}))
        self.repo.protect()
        self.store, self.root = self.repo.store, self.repo.branches["main"]
        self._ci, self._outcomes, self._running = ci, cycle(outcomes), []

    def move(self, pull, head):
        pull.force_push(head)
        self._start_ci(pull)

    def reopen(self, pull):
        pull.reopen()
        self._start_ci(pull)

    def start_pipeline(self, pull, kind, outcome):
        if kind == "merged_results" and self.store.commits(pull.head, self.repo.branches[pull.target]):
            kind = "merge_request"  # The merge may conflict, and then GitLab runs on the head alone.
        if outcome == "invalid":
            pull.run_pipeline(kind, when_empty="failed", yaml_errors="jobs config should contain at least one job")
        elif outcome.startswith("slow "):
            self._running.append((pull.run_pipeline(kind, {"test": "running"}), outcome.removeprefix("slow ")))
        elif outcome != "missing":
            pull.run_pipeline(kind, {"test": outcome})

    def finish_ci(self):
        while self._running:
            pipeline, state = self._running.pop()
            pipeline.run("test", state)

    def is_held_by_ci(self, pull):
        """Whether the pipeline that would decide the merge, if Tercet had posted nothing, has failed or is missing."""
        started = (pipeline for pipeline in self.repo.pipelines if pipeline.source != "external")
        own = [p for p in started if p.is_for(pull.head) and (p.pull is pull or p.ref == pull.branch)]
        deciding = max(own, key=lambda pipeline: (pipeline.pull is pull, pipeline.id), default=None)
        if deciding is None:
            return bool(self._ci)
        return bool(deciding.yaml_errors) or any(job.state == "failed" and not job.external for job in deciding.jobs)

    def statuses(self, pull):
        """A cancellation counts, unless it is only the first step in posting the same words as pending."""
        postings = pull.pipeline.postings if pull.pipeline else []
        return [
            status
            for status, following in zip_longest(postings, postings[1:])
            if not (status.state == "canceled" and following and following.description == status.description)
        ]

    def is_green(self, pull):
        return pull.obstacle is None

    def has_answered(self, pull, review):
        """A press is a system note, which takes no thumbs-up."""
        return "tercet:needs-human" not in pull.labels

    def _start_ci(self, pull):
        if self._ci and pull.state == "open":
            self.start_pipeline(pull, self._ci, next(self._outcomes))
