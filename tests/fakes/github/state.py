"""What the fake GitHub holds, and the verbs with which a test acts on it as people would."""

from dataclasses import dataclass, field
from datetime import timedelta
from functools import wraps

from tests.fakes.github.merge_queue import MergeQueue
from tests.fakes.github.store import Store, anchors

INLINE_LAG = timedelta(seconds=1)
"""GitHub often stamps a new review comment as updated a second or two after it was created."""
VERDICTS = {"approve": "APPROVED", "request-changes": "CHANGES_REQUESTED", "comment": "COMMENTED"}


def atomic(verb):
    """No request sees half of a verb."""

    @wraps(verb)
    def locked(self, *args, **kwargs):
        with self.github.lock:
            return verb(self, *args, **kwargs)

    return locked


@dataclass(eq=False, kw_only=True)
class Written:
    id: int
    author: str | None
    """None for a deleted account."""
    pull: "Pull | None" = field(default=None, repr=False)
    created_at: str


@dataclass(eq=False, kw_only=True)
class Reaction(Written):
    content: str


@dataclass(eq=False, kw_only=True)
class Comment(Written):
    body: str
    updated_at: str
    edited_at: str | None = None
    reactions: list[Reaction] = field(default_factory=list)

    def edit(self, body):
        self.body = body
        self.updated_at = self.edited_at = max(self.updated_at, self.pull.github.timestamp())


@dataclass(eq=False, kw_only=True)
class Review(Written):
    body: str
    state: str
    commit: str
    edited_at: str | None = None
    reactions: list[Reaction] = field(default_factory=list)

    def edit(self, body):
        self.body, self.edited_at = body, self.pull.github.timestamp()


@dataclass(eq=False, kw_only=True)
class Inline(Comment):
    review: Review = field(repr=False)
    path: str
    line: int | None
    """None once it is outdated, and for a comment on the whole file."""
    original_line: int | None
    side: str = "RIGHT"
    start_line: int | None = None
    reply_to: "Inline | None" = None
    resolved: bool = False
    resolved_by: str | None = None


@dataclass(eq=False, kw_only=True)
class Status(Written):
    state: str
    context: str = "default"
    description: str | None = None
    target_url: str | None = None

    @property
    def url(self):
        return self.target_url


@dataclass(eq=False, kw_only=True)
class Issue(Written):
    repo: "Repo" = field(repr=False)
    number: int
    title: str
    body: str | None
    moved_to: "Issue | None" = None

    @property
    def url(self):
        return f"{self.repo.url}/issues/{self.number}"

    def transfer(self, repo):
        self.moved_to = repo.open_issue(self.title, self.body)


class Repo:
    def __init__(self, github, name, files, private):
        self.github, self.name, self.private = github, name, private
        self.id, self.created_at = github.next_id(), github.timestamp()
        self.store = Store(github.folder / f"{self.id}.git")
        self.branches = {"main": self.store.commit("refs/heads/main", None, files)}
        self.pulls, self.queue = {}, MergeQueue(self)
        self.statuses, self.check_runs, self.archived = {}, [], False
        self.labels, self.issues = set(), {}
        self.roles = {"maintainer": "admin", "author": "write", github.login: "write"}

    @property
    def settings(self):
        """What Tercet needs to reach it."""
        return {"GITHUB_API_URL": self.github.url, "GITHUB_TOKEN": self.github.token}

    @property
    def bot(self):
        return self.github.login

    @property
    def owner(self):
        return self.name.partition("/")[0]

    @property
    def url(self):
        return f"{self.github.web_url}/{self.name}"

    @property
    def clone_url(self):
        return f"{self.url}.git"

    @atomic
    def push(self, files, branch="main"):
        """A new branch starts from main."""
        parent = self.branches.get(branch, self.branches["main"])
        self.branches[branch] = self.store.commit(f"refs/heads/{branch}", parent, files)
        self.queue.build()
        return self.branches[branch]

    @atomic
    def force_push(self, head, branch):
        """Points a branch, new or old, at any commit. As on GitHub, that leaves the pull requests into it untouched."""
        self.store.git("update-ref", f"refs/heads/{branch}", head)
        self.branches[branch] = head

    @atomic
    def open_pull(self, files, *, title="A change", body=None, author="author", draft=False, fork=False, **branches):
        """`branch=` and `target=` name the two ends."""
        pull = Pull(self, title, body, author, draft, fork, **branches)
        pull.push(files)
        self.pulls[pull.number] = pull
        return pull

    @atomic
    def open_issue(self, title, body=None):
        made = {"id": self.github.next_id(), "author": "maintainer", "created_at": self.github.timestamp()}
        issue = Issue(**made, repo=self, number=self.next_number(), title=title, body=body)
        self.issues[issue.number] = issue
        return issue

    def next_number(self):
        """Issues and pull requests share one count."""
        return len(self.pulls) + len(self.issues) + 1

    @atomic
    def rename(self, name):
        self.name = name
        self.github.repos[name.lower()] = self


class Pull:
    def __init__(self, repo, title, body, author, draft, fork, branch=None, target="main"):
        self.github, self.repo = repo.github, repo
        self.id, self.number, self.created_at = self.github.next_id(), repo.next_number(), self.github.timestamp()
        self.title, self.body, self.author, self.draft, self.state = title, body, author, draft, "open"
        self.branch, self.target = branch or f"change-{self.number}", target
        self.fork, self.fork_deleted, self.merged, self.merged_by = fork, False, False, None
        self.head = self.base = repo.branches[target]
        self.commits = set()
        self.comments, self.inline, self.reviews, self.labels, self.requested_reviewers = [], [], [], [], []
        self.requested_teams = []

    @property
    def url(self):
        return f"{self.repo.url}/pull/{self.number}"

    @property
    def statuses(self):
        """Those of the head, oldest first."""
        return self.repo.statuses.get(self.head, [])

    @atomic
    def push(self, files):
        return self._move(self.repo.store.commit(f"refs/pull/{self.number}/head", self.head, files))

    @atomic
    def force_push(self, head):
        self.repo.store.git("update-ref", f"refs/pull/{self.number}/head", head)
        return self._move(head)

    @atomic
    def report(self, name, state):
        """Another CI system sets a status on the head."""
        made = {"id": self.github.next_id(), "author": "ci", "created_at": self.github.timestamp()}
        self.repo.statuses.setdefault(self.head, []).append(Status(**made, state=state, context=name))

    @atomic
    def twin(self, target):
        """Opens another pull request from the same commit."""
        other = self.repo.open_pull({}, target=target)
        other.force_push(self.head)
        return other

    def rebase(self):
        """Force-push the same patch, as one commit, onto the tip of the target."""
        return self.force_push(self.repo.store.replay(self.head, onto=self.repo.branches[self.target]))

    @atomic
    def edit(self, **fields):
        """For instance `title=`, `body=` or `draft=`."""
        for name, value in fields.items():
            assert hasattr(self, name), name
            setattr(self, name, value)
        if fields.keys() & {"state", "target", "draft"}:
            self.dequeue()
        self.touch()

    @atomic
    def enqueue(self):
        """Add it to its target's merge queue, and return the queue's commit."""
        self.repo.queue.add(self)
        return self.queue_commit

    @atomic
    def dequeue(self):
        self.repo.queue.remove(self)

    @atomic
    def merge_from_queue(self):
        """Merge it and all that are ahead of it, whatever their checks say."""
        self.repo.queue.merge(self)

    @property
    def queue_commit(self):
        """None unless it is queued and built. It changes when one ahead of it leaves unmerged."""
        entry = self.repo.queue.entry(self)
        return entry and entry.head

    def close(self):
        self.edit(state="closed")

    @atomic
    def merge(self, login="lead"):
        """Merges it, whatever its checks say."""
        store, tip = self.repo.store, self.repo.branches[self.target]
        tree = store.git("merge-tree", "--write-tree", tip, self.head)
        commit = store.git("commit-tree", tree, "-p", tip, "-p", self.head, "-m", f"Merge pull request #{self.number}")
        self.repo.force_push(commit, self.target)
        self.edit(state="closed", merged=True, merged_by=login)
        self.repo.queue.build()

    def reopen(self):
        self.edit(state="open")

    def ready(self):
        self.edit(draft=False)

    def delete_fork(self):
        self.edit(fork_deleted=True)

    def retarget(self, branch):
        """Make the branch first, with `repo.push(files, branch)`."""
        self.edit(target=branch, base=self.repo.branches[branch])

    @atomic
    def comment(self, text, author="maintainer"):
        return self._add(self.comments, Comment, author=author, body=text, updated_at=self.github.timestamp())

    def review(self, login, verdict, body="", commit=None):
        """Submits a review. The verdict is "approve", "request-changes" or "comment"."""
        assert login != self.author or verdict == "comment", "GitHub lets no one rule on their own pull request"
        return self.add_review(body, VERDICTS[verdict], login, commit)

    @atomic
    def add_review(self, text, state="COMMENTED", author="maintainer", commit=None):
        return self._add(self.reviews, Review, author=author, body=text, state=state, commit=commit or self.head)

    @atomic
    def comment_on(self, path, line, text, author="maintainer", review=None, **anchor):
        review = review or self.add_review("", author=author)
        place = {"path": path, "line": line, "original_line": line} | anchor
        updated_at = self.github.timestamp(later=INLINE_LAG)
        return self._add(self.inline, Inline, author=author, body=text, review=review, updated_at=updated_at, **place)

    @atomic
    def reply(self, comment, text, author="maintainer"):
        first = comment.reply_to or comment
        review = self.add_review("", author=author, commit=first.review.commit)
        return self.comment_on(first.path, first.line, text, author, review, side=first.side, reply_to=first)

    @atomic
    def resolve(self, thread, login):
        """Presses Resolve conversation. Like a reaction, that leaves the pull request untouched."""
        thread.resolved, thread.resolved_by = True, login

    @atomic
    def unresolve(self, thread, login):
        thread.resolved, thread.resolved_by = False, None

    def is_resolved(self, thread):
        return thread.resolved

    @atomic
    def react(self, comment, login, content):
        for given in comment.reactions:
            if (given.author, given.content) == (login, content):
                return given
        made = {"id": self.github.next_id(), "created_at": self.github.timestamp()}
        comment.reactions.append(Reaction(**made, author=login, content=content))
        return comment.reactions[-1]

    def touch(self):
        self.updated_at, self.updated_order = self.github.timestamp(), self.github.next_id()

    def changed(self, head=None):
        return self.repo.store.changed(self.base, head or self.head)

    def anchors(self, path, head):
        file = self.changed(head).get(path)
        return anchors(self.repo.store.patch(self.base, head, file)) if file else {}

    def _add(self, items, kind, **fields):
        items.append(kind(id=self.github.next_id(), pull=self, created_at=self.github.timestamp(), **fields))
        self.touch()
        return items[-1]

    def _move(self, head):
        placed = [comment for comment in self.inline if comment.line]
        before = [self.anchors(comment.path, self.head).get((comment.side, comment.line)) for comment in placed]
        # A push to the target alone leaves `base` behind, as on GitHub.
        self.head, self.base = head, self.repo.branches[self.target]
        self.commits.add(head)
        self.dequeue()
        if not self.fork:
            self.repo.store.git("update-ref", f"refs/heads/{self.branch}", head)
            self.repo.branches[self.branch] = head
        for comment, anchor in zip(placed, before, strict=True):
            self._follow(comment, anchor and anchor.text)
        self.touch()
        return head

    def _follow(self, comment, text):
        lines = self.anchors(comment.path, self.head).items()
        same = [number for (side, number), anchor in lines if side == comment.side and anchor.text == text]
        line = min(same, key=lambda number: abs(number - comment.line), default=None)
        comment.start_line = line and comment.start_line and comment.start_line + line - comment.line
        comment.line = line
