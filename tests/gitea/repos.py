"""Repositories and pull requests on Gitea, with the verbs and the lists that the fake GitHub's have."""

import os
import secrets
import subprocess
import tempfile
from base64 import b64encode
from dataclasses import dataclass, field

from tests.gitea.people import BOT
from tests.tester import eventually

ASKED = "REQUEST_REVIEW"
STATES = {"REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}
VERDICTS = {"approve": "APPROVED", "request-changes": "REQUEST_CHANGES", "comment": "COMMENT"}


@dataclass
class Comment:
    id: int
    author: str
    body: str
    pull: "Pull" = field(repr=False, compare=False)

    @property
    def reactions(self):
        path = f"{self.pull.repo.api}/issues/comments/{self.id}/reactions"
        return [Reaction(item["user"]["login"], item["content"]) for item in self.pull.gitea("GET", path) or []]

    def edit(self, body):
        self.pull.gitea("PATCH", f"{self.pull.repo.api}/issues/comments/{self.id}", body=body)


@dataclass
class Inline(Comment):
    review: int
    path: str
    line: int
    side: str


@dataclass
class Reaction:
    author: str
    content: str


@dataclass
class Review:
    id: int
    author: str
    body: str
    state: str
    commit: str
    pull: "Pull" = field(repr=False, compare=False)

    @property
    def reactions(self):
        return self._comment.reactions

    def edit(self, body):
        with self.pull.gitea.signed_in("maintainer") as submit:
            submit(f"/{self.pull.repo.path}/comments/{self._comment.id}", content=body, content_version=0)

    @property
    def _comment(self):
        """What the conversation shows of a review is a comment, with an id of its own."""
        events = self.pull.gitea("GET", f"{self.pull.issue}/timeline")
        [event] = [event for event in events if (event["type"], event["review_id"]) == ("review", self.id)]
        return Comment(event["id"], self.author, event["body"], self.pull)


@dataclass
class Status:
    state: str
    context: str
    description: str
    url: str | None


@dataclass
class Issue:
    number: int
    url: str


class Repo:
    bot = BOT

    def __init__(self, gitea, owner, name):
        self.gitea, self.owner, self.path = gitea, owner, f"{owner}/{name}"
        self.settings = {"GITEA_URL": gitea.url, "GITEA_TOKEN": gitea.token}

    @classmethod
    def create(cls, gitea, owner, name, files):
        gitea("POST", f"/orgs/{owner}/repos", name=name, private=True, default_branch="main")
        repo = cls(gitea, owner, name)
        for login, role in {"author": "write", "lead": "write", "stranger": "read", BOT: "write"}.items():
            repo.grant(login, role)
        if files:
            repo.push(files)
        return repo

    @property
    def name(self):
        return f"gitea:{self.path}"

    @property
    def api(self):
        return f"/repos/{self.path}"

    def grant(self, login, role):
        self.gitea("PUT", f"{self.api}/collaborators/{login}", permission=role)

    def edit(self, **settings):
        self.path = self.gitea("PATCH", self.api, **settings)["full_name"]

    def protect(self, **rules):
        required = {"enable_status_check": True, "status_check_contexts": ["tercet"]}
        self.gitea("POST", f"{self.api}/branch_protections", rule_name="main", **required, **rules)

    def push(self, files, branch="main", *, author="maintainer", **options):
        """None in place of a file's text deletes it."""
        changes = [
            {"path": path, "operation": "delete"}
            if text is None
            else {"path": path, "operation": "upload", "content": b64encode(text.encode()).decode()}
            for path, text in files.items()
        ]
        made = self.gitea("POST", f"{self.api}/contents", author, branch=branch, files=changes, **options)
        return made["commit"]["sha"]

    def force_push(self, head, branch):
        """Points a branch, new or old, at any commit. The API cannot."""
        with tempfile.TemporaryDirectory() as folder:
            self._git(folder, "init", "--bare")
            self._git(folder, "fetch", self._clone_url, head)
            self.push_from(folder, head, branch)

    def push_from(self, clone, head, branch):
        self._git(clone, "push", "--force", self._clone_url, f"{head}:refs/heads/{branch}")
        eventually(lambda: head in self.gitea.request("GET", f"{self.api}/branches/{branch}").text)

    def open_issue(self, title, body=""):
        made = self.gitea("POST", f"{self.api}/issues", title=title, body=body)
        return Issue(made["number"], made["html_url"])

    def open_pull(self, files, *, title="A change", body="", author="author", draft=False):
        branch = f"change-{secrets.token_hex(4)}"
        head = self.push(files, author=author, new_branch=branch)
        return self.add_pull(branch, head, "main", title=f"WIP: {title}" if draft else title, body=body, author=author)

    def add_pull(self, branch, head, target, *, title="A change", body="", author="author"):
        made = self.gitea("POST", f"{self.api}/pulls", author, title=title, body=body, head=branch, base=target)
        return Pull(self, made["number"], branch, head, target)

    @property
    def _clone_url(self):
        return f"{self.gitea.url}/{self.path}.git"

    def _git(self, folder, *arguments):
        header = {"KEY_0": "http.extraHeader", "VALUE_0": self.gitea.authorization("author"), "COUNT": "1"}
        env = {f"GIT_CONFIG_{name}": value for name, value in header.items()} | {"PATH": os.environ["PATH"]}
        subprocess.run(["git", *arguments], cwd=folder, env=env, check=True, capture_output=True)


class Pull:
    def __init__(self, repo, number, branch, head, target="main"):
        self.gitea, self.repo, self.number, self.branch, self.head = repo.gitea, repo, number, branch, head
        self.target, self.state = target, "open"

    @property
    def api(self):
        return f"{self.repo.api}/pulls/{self.number}"

    @property
    def issue(self):
        return f"{self.repo.api}/issues/{self.number}"

    @property
    def url(self):
        return f"{self.gitea.url}/{self.repo.path}/pulls/{self.number}"

    @property
    def comments(self):
        return [self._comment(item) for item in self.gitea("GET", f"{self.issue}/comments")]

    @property
    def inline(self):
        found = [
            Inline(
                **vars(self._comment(item)),
                review=review["id"],
                path=item["path"],
                line=item["position"] or item["original_position"],
                side="RIGHT" if item["position"] else "LEFT",
            )
            for review in self._reviews()
            for item in self.gitea("GET", f"{self.api}/reviews/{review['id']}/comments")
        ]
        return sorted(found, key=lambda comment: comment.id)

    @property
    def reviews(self):
        return [self._review(item) for item in self._reviews()]

    @property
    def statuses(self):
        """Those of the head, oldest first."""
        found = sorted(self.gitea("GET", f"{self.repo.api}/statuses/{self.head}"), key=lambda item: item["id"])
        return [
            Status(item["status"], item["context"], item["description"], item["target_url"] or None) for item in found
        ]

    @property
    def labels(self):
        return [label["name"] for label in self.gitea("GET", f"{self.issue}/labels")]

    @property
    def requested_reviewers(self):
        return [item["user"]["login"] for item in self.gitea("GET", f"{self.api}/reviews") if item["state"] == ASKED]

    def push(self, files):
        """Waits until Gitea, which does this in the background, has shown the push on the pull request."""
        self.head = self.repo.push(files, self.branch, author="author")
        eventually(lambda: any(self.head in event["body"] for event in self.gitea("GET", f"{self.issue}/timeline")))
        return self.head

    def force_push(self, head):
        self.repo.force_push(head, self.branch)
        self.wait_for(lambda now: now == head)

    def rebase(self):
        self.gitea("POST", f"{self.api}/update?style=rebase", "author")
        self.wait_for(lambda now: now != self.head)

    def edit(self, **fields):
        self.gitea("PATCH", self.api, "author", **fields)

    def report(self, name, state):
        """Another CI system sets a status on the head."""
        self.gitea("POST", f"{self.repo.api}/statuses/{self.head}", context=name, state=state)

    def retarget(self, branch):
        self.gitea("PATCH", self.api, "author", base=branch)
        self.target = branch

    def twin(self, target):
        """Opens another pull request from the same commit."""
        return self.repo.add_pull(self.branch, self.head, target, title="Again")

    def comment(self, text, author="maintainer"):
        return self._comment(self.gitea("POST", f"{self.issue}/comments", author, body=text))

    def reply(self, comment, text, author="maintainer"):
        """Presses Reply under an inline comment."""
        side = "proposed" if comment.side == "RIGHT" else "previous"
        place = {"path": comment.path, "line": comment.line, "side": side, "latest_commit_id": self.head}
        with self.gitea.signed_in(author) as submit:
            form = {"origin": "timeline", "single_review": "true", "reply": comment.review, "content": text}
            submit(f"{self.url}/files/reviews/comments", **place, **form)
        return self.inline[-1]

    def review(self, login, verdict, body="", commit=None):
        """Submits a review. The verdict is "approve", "request-changes" or "comment". Only the first may be blank."""
        review = {"event": VERDICTS[verdict], "body": body, "commit_id": commit or self.head}
        return self._review(self.gitea("POST", f"{self.api}/reviews", login, **review))

    def resolve(self, thread, login):
        self._mark(thread, login, "Resolve")

    def unresolve(self, thread, login):
        self._mark(thread, login, "UnResolve")

    def is_resolved(self, thread):
        comments = self.gitea("GET", f"{self.api}/reviews/{thread.review}/comments")
        return any(item["resolver"] for item in comments if item["id"] == thread.id)

    def react(self, comment, login, content):
        self.gitea("POST", f"{self.repo.api}/issues/comments/{comment.id}/reactions", login, content=content)

    def close(self):
        self.state = self.gitea("PATCH", self.api, state="closed")["state"]

    def reopen(self):
        self.state = self.gitea("PATCH", self.api, state="open")["state"]

    def ready(self):
        self.gitea("PATCH", self.api, title=self.gitea("GET", self.api)["title"].removeprefix("WIP: "))

    def merge(self, login="lead"):
        """Tries to merge as a person with write access. Returns Gitea's reason if it refuses, and else None."""

        def attempt():
            response = self.gitea.request("POST", f"{self.api}/merge", login, Do="merge")
            return None if "try again later" in response.text else response

        response = eventually(attempt)
        return None if response.is_success else response.json()["message"]

    def wait_for(self, is_wanted):
        """Until Gitea, which does this in the background, has moved the pull request's ref."""

        def moved():
            [ref] = self.gitea("GET", f"{self.repo.api}/git/refs/pull/{self.number}/head")
            return is_wanted(ref["object"]["sha"]) and ref["object"]["sha"]

        self.head = eventually(moved)

    def _mark(self, thread, login, action):
        with self.gitea.signed_in(login) as submit:
            form = {"origin": "timeline", "action": action, "comment_id": thread.id}
            submit(f"/{self.repo.path}/issues/resolve_conversation", **form)

    def _review(self, item):
        state = "DISMISSED" if item["dismissed"] else STATES.get(item["state"], item["state"])
        return Review(item["id"], item["user"]["login"], item["body"], state, item["commit_id"], self)

    def _reviews(self):
        return [item for item in self.gitea("GET", f"{self.api}/reviews") if item["state"] != ASKED]

    def _comment(self, item):
        return Comment(item["id"], item["user"]["login"], item["body"], self)
