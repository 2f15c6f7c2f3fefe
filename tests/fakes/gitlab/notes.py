"""Notes, their threads and awards, and the quick actions in their text."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from markdown_it import MarkdownIt

from tests.fakes.gitlab.diffs import Position
from tests.fakes.gitlab.rules import DEVELOPER, Refusal, atomic, invalid_note

MAX_BYTES = 1024 * 1024
MAX_SUGGESTED_LINES = 100
AWARDS = {"+1": "thumbsup", "-1": "thumbsdown", "heart": "heart", "eyes": "eyes"}
SUGGESTION = re.compile(r"suggestion(?::(?:-(\d+))?(?:\+(\d+))?)?")
QUICK_ACTION = re.compile(r"^/(close|reopen|approve|unapprove|merge|label)(?: (.*))?(?:\s*\n|$)", re.I | re.MULTILINE)


class Award(NamedTuple):
    id: int
    created_at: datetime
    author: str
    name: str

    @property
    def content(self):
        """The name that the other forges use."""
        return next(content for content, name in AWARDS.items() if name == self.name)


@dataclass(eq=False, kw_only=True)
class Thread:
    id: str
    kind: str | None = None
    """None for a lone note, else "DiscussionNote" or "DiffNote"."""
    internal: bool = False
    position: Position | None = None
    notes: list["Note"] = field(default_factory=list)

    @property
    def resolvable(self):
        return [note for note in self.notes if self.kind and not note.system]

    @property
    def resolved(self):
        return bool(self.resolvable) and all(note.resolved_by for note in self.resolvable)


@dataclass(eq=False, kw_only=True)
class Note:
    id: int
    pull: Any = field(repr=False)
    thread: Thread = field(repr=False)
    author: str
    body: str
    system: bool = False
    created_at: datetime
    updated_at: datetime
    edited_at: datetime | None = None
    edited_by: str | None = None
    resolved_at: datetime | None = None
    resolved_by: str | None = None
    reactions: list[Award] = field(default_factory=list)

    @property
    def gitlab(self):
        return self.pull.gitlab

    @property
    def path(self):
        return self.thread.position.path

    @property
    def line(self):
        line = self.thread.position.line
        return line and (line.new or line.old)

    @property
    def side(self):
        return "RIGHT" if self.thread.position.line.new else "LEFT"

    @property
    def resolved(self):
        return self.thread.resolved

    @atomic
    def edit(self, body, login=None):
        login = login or self.author
        body = run_quick_actions(self.pull, login, body)
        if body and body != self.body:
            self.body, self.edited_by = body, login
            self.updated_at = self.edited_at = self.gitlab.stamp()
        self.pull.touch()

    def award(self, login, name):
        name = AWARDS.get(name, name)
        for is_wrong, problem in [
            (self.system, "Awardable cannot add emoji reactions"),
            (name not in AWARDS.values(), "Name is not a valid emoji name"),
            ((login, name) in [(given.author, given.name) for given in self.reactions], "Name has already been taken"),
        ]:
            if is_wrong:
                raise Refusal(404, f"404 Award Emoji {problem} Not Found")
        self.updated_at = self.gitlab.stamp()
        self.reactions.append(Award(self.gitlab.next_id(), self.updated_at, login, name))
        return self.reactions[-1]

    def applied_to(self, text):
        """A file's text with the note's one suggestion applied."""
        [fence] = [token for token in MarkdownIt().parse(self.body) if SUGGESTION.fullmatch(token.info)]
        above, below = (min(int(count), MAX_SUGGESTED_LINES) for count in SUGGESTION.fullmatch(fence.info).groups(0))
        lines, line = text.splitlines(keepends=True), self.thread.position.line.new
        assert line, "a removed line takes no suggestion"
        return "".join([*lines[: max(line - above - 1, 0)], fence.content, *lines[line + below :]])


def run_quick_actions(pull, login, body):
    """Returns the text that is stored. Unlike today's GitLab, it spares no line for being in a code block."""
    if not body.strip():
        raise invalid_note("note", "can't be blank")
    if len(body.encode()) > MAX_BYTES:
        raise invalid_note("note", "is too long. The maximum size is 1 MB.")
    body = body.replace("\r", "")
    for name, argument in QUICK_ACTION.findall(body):
        pull.gitlab.quick_actions.append((login, name.lower()))
        if pull.repo.level(login) >= DEVELOPER:
            with suppress(Refusal):
                run_quick_action(pull, login, name.lower(), argument)
    return QUICK_ACTION.sub("", body).rstrip()


def run_quick_action(pull, login, name, argument):
    if name == "label":
        pull.relabel(add=[label.strip('~"') for label in argument.split()])
    elif name in ("close", "reopen"):
        getattr(pull, name)()
    else:
        getattr(pull, name)(login)
