"""What people and clients say on a merge request: notes, threads, approvals and requests for changes."""

from dataclasses import dataclass, field
from secrets import token_hex

from tests.fakes.gitlab.diffs import Position
from tests.fakes.gitlab.notes import Note, Thread, run_quick_actions
from tests.fakes.gitlab.rules import DEVELOPER, Refusal, atomic, forbidden, not_found, unauthorized


@dataclass(eq=False)
class Review:
    """A press of Approve, Request changes or Comment. GitLab keeps a system note, and any text as another note."""

    event: Note = field(repr=False)
    state: str
    commit: str
    summary: Note | None = None
    body = ""

    @property
    def id(self):
        return self.event.id

    @property
    def author(self):
        return self.event.author

    @property
    def reactions(self):
        return (self.summary or self.event).reactions

    def edit(self, body):
        self.summary.edit(body)


class Conversation:
    """The half of `Pull` that holds what was said."""

    def __init__(self):
        self.notes, self.reviews = [], []

    @property
    def discussions(self):
        return list(dict.fromkeys(note.thread for note in self.notes))

    @property
    def comments(self):
        return [note for note in self.notes if not (note.system or note.thread.position)]

    @property
    def inline(self):
        return [note for note in self.notes if note.thread.position and not note.system]

    @property
    def approvals(self):
        return {review.author: review for review in self.reviews if review.state == "APPROVED"}

    def comment(self, text, author="maintainer", *, internal=False):
        return self.write(author, text, internal=internal)

    def comment_on(self, path, line, text, author="maintainer"):
        version = self.versions[-1]
        [place] = [candidate for candidate in version.lines(path) if candidate.new == line]
        return self.write(author, text, kind="DiffNote", position=Position(version, path, place))

    def reply(self, comment, text, author="maintainer"):
        return self.write(author, text, comment.thread)

    @atomic
    def write(self, author, text, thread=None, **new_thread):
        """Returns the note, or None if the text held only quick actions."""
        if thread and thread.notes[0].system:
            raise Refusal(400, "400 Bad request - Replies to system notes are not allowed.")
        if not (body := run_quick_actions(self, author, text)):
            return None
        if thread and not thread.kind:
            thread.kind, thread.notes[0].updated_at = "DiscussionNote", self.gitlab.stamp()
        born_resolved = thread and thread.resolved
        note = self._add(author, body, thread or Thread(id=token_hex(20), **new_thread))
        if born_resolved:
            note.resolved_by, note.resolved_at = author, note.created_at
        return note

    def record(self, author, event, thread=None):
        """Adds a system note."""
        return self._add(author, event, thread or Thread(id=token_hex(20)), system=True)

    @atomic
    def review(self, login, verdict, body="", commit=None):
        """The verdict is "approve", "request-changes" or "comment". Returns None where GitLab refuses the press.

        Only a Developer has the first two buttons, and only for the head. Who has approved must revoke that first.
        """
        if verdict != "comment" and (self.repo.level(login) < DEVELOPER or commit not in (None, self.sha)):
            return None
        summary = self.comment(body, login) if body else None
        if verdict == "approve":
            if login in self.approvals:
                self.unapprove(login)
            self.approve(login)
        elif verdict == "request-changes":
            self._rule(login, "requested changes", "CHANGES_REQUESTED")
        else:
            self.reviews.append(Review(self.record(login, "left review comments"), "COMMENTED", self.sha))
        self.reviews[-1].summary = summary
        return self.reviews[-1]

    @atomic
    def approve(self, login):
        if login in self.approvals or self.merged or self.repo.level(login) < DEVELOPER:
            raise unauthorized()
        self._rule(login, "approved this merge request", "APPROVED")

    @atomic
    def unapprove(self, login):
        if login not in self.approvals or self.merged:
            raise not_found()
        self.approvals[login].state = "DISMISSED"
        self.record(login, "unapproved this merge request")

    def resolve(self, thread, login):
        self.mark(thread.thread, login, resolved=True)

    def unresolve(self, thread, login):
        self.mark(thread.thread, login, resolved=False)

    def is_resolved(self, thread):
        return thread.resolved

    @atomic
    def mark(self, thread, login, *, resolved):
        may = self.repo.level(login) >= DEVELOPER or login in (self.author, thread.notes[0].author)
        if not (may and thread.resolvable):
            raise forbidden()
        now, changed = self.gitlab.stamp(), [note for note in thread.resolvable if bool(note.resolved_by) != resolved]
        for note in changed:
            note.updated_at = now
            note.resolved_by, note.resolved_at = (login, now) if resolved else (None, None)
        if changed and all(other.resolved for other in self.discussions if other.resolvable):
            self.record(login, "resolved all threads")

    @atomic
    def react(self, comment, login, content):
        return comment.award(login, content)

    def follow(self, old, new, pusher):
        """Moves each current thread to a new version of the diff, or marks it as outdated."""
        for thread in self.discussions:
            if not (thread.position and thread.position.version is old):
                continue
            if moved := thread.position.traced(new):
                thread.position = moved
                continue
            for note in thread.resolvable:
                if self.repo.resolves_outdated and not note.resolved_by:
                    note.resolved_by, note.resolved_at = pusher, self.gitlab.stamp()
            link = f"/{self.repo.path}/-/merge_requests/{self.number}/diffs?diff_id={new.id}"
            self.record(pusher, f"changed this line in [version {len(self.versions)} of the diff]({link})", thread)

    def _rule(self, login, event, state):
        for review in self.reviews:
            if review.author == login and review.state != "COMMENTED":
                review.state = "DISMISSED"
        self.reviews.append(Review(self.record(login, event), state, self.sha))

    def _add(self, author, body, thread, system=False):
        now = self.gitlab.stamp()
        made = {"id": self.gitlab.next_id(), "created_at": now, "updated_at": now}
        note = Note(**made, pull=self, thread=thread, author=author, body=body, system=system)
        thread.notes.append(note)
        self.notes.append(note)
        self.touch()
        return note
