"""What is written on one merge request."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from integrations.forge import (
    MARKER_START,
    Comment,
    Draft,
    Event,
    IncomingComment,
    InlineComment,
    NotFound,
    PostedReview,
    Rejected,
    StatusState,
    ThreadState,
)
from integrations.gitlab import access, approvals, markdown, positions, statuses
from integrations.gitlab.merge_request import MergeRequestApi, Thread
from integrations.gitlab.payloads import Note, User, is_bot
from review.value import Value

WITH_A_PUSH = timedelta(seconds=10)


class _Award(Value):
    name: str
    user: User


class _Inline(InlineComment):
    above: int
    """How many lines its range has before the one that it stands on."""


class GitLabDiscussion:
    def __init__(self, request: MergeRequestApi) -> None:
        self._request = request
        self._diffs: dict[str, positions.Diff] = {}
        """By head."""

    async def login(self) -> str:
        return await self._request.gitlab.login()

    async def comments(self) -> list[Comment]:
        login = await self.login()
        notes = [note for thread in await self._request.threads() if not thread.is_inline for note in thread.written]
        written = [self._comment(note) for note in notes if not approvals.announces_approval(note, login)]
        return sorted(written, key=lambda comment: comment.id)

    async def reviews(self) -> Sequence[PostedReview]:
        return await approvals.read(self._request, await self._request.threads())

    async def inline_comments(self) -> Sequence[InlineComment]:
        if not (threads := [thread for thread in await self._request.threads() if thread.is_inline]):
            return []
        # A note's position follows each push, so it does not say which head the note was about.
        heads = await self._request.heads()
        found = [
            _Inline(
                **dict(self._comment(note)),
                review=None,
                reply_to=None if note is thread.first else thread.first.id,
                commit=heads.at(note.created_at) or "",
                above=markdown.lines_above(note.body),
            )
            for thread in threads
            for note in thread.written
        ]
        return sorted(found, key=lambda comment: comment.id)

    async def inline_comment(self, comment_id: int) -> InlineComment | None:
        return next((comment for comment in await self.inline_comments() if comment.id == comment_id), None)

    async def post_comment(self, body: str) -> None:
        await self._request.write_note("POST", "notes", body)

    async def edit_comment(self, comment: Comment, body: str) -> None:
        await self._request.write_note("PUT", f"notes/{comment.id}", body)

    async def post_review(self, head: str, body: str, drafts: Sequence[Draft], event: Event = "COMMENT") -> None:
        if drafts or event != "APPROVE":
            raise Rejected("GitLab's API takes no review but an approval.")
        await approvals.give(self._request, head, body)

    async def withdraw_review(self, review: PostedReview, message: str) -> None:
        await approvals.withdraw(self._request)

    async def post_inline(self, head: str, draft: Draft) -> None:
        if head not in self._diffs:
            self._diffs[head] = await positions.read(self._request, head)
        body = markdown.for_range(draft.body, draft.end_line - draft.line)
        await self._request.write_note("POST", "discussions", body, position=self._diffs[head].position(draft))

    async def edit_inline(self, comment: InlineComment, body: str) -> None:
        await self.edit_comment(comment, markdown.for_range(body, comment.above if isinstance(comment, _Inline) else 0))

    async def reply(self, thread: int, body: str) -> None:
        if not (found := await self._threads([thread])):
            raise NotFound("The thread has been deleted.")
        await self._request.write_note("POST", f"discussions/{found[0].id}/notes", body)

    async def resolve_threads(self, first_comments: Sequence[int]) -> None:
        await self._mark(first_comments, resolved=True)

    async def unresolve_threads(self, first_comments: Sequence[int]) -> None:
        await self._mark(first_comments, resolved=False)

    async def thread_states(self) -> list[ThreadState]:
        login = await self.login()
        return [
            await self._state(thread, login)
            for thread in await self._request.threads()
            if thread.is_inline and thread.first.login == login and thread.first.body.startswith(MARKER_START)
        ]

    async def thumbs_up(self, comment: IncomingComment) -> None:
        # A verdict is one of GitLab's own notes, which take no reaction. A second reaction is answered with 404.
        if comment.feed != "reviews":
            with suppress(NotFound):
                await self._request.write("POST", self._awards(comment.id), {"name": "thumbsup"})

    async def status(self, head: str) -> tuple[StatusState, str] | None:
        return await statuses.read(self._request, head)

    async def set_status(self, head: str, state: StatusState, description: str, url: str | None = None) -> None:
        await statuses.write(self._request, head, state, description, url)

    async def add_label(self, name: str) -> None:
        await self._request.write("PUT", self._request.path, {"add_labels": name})

    async def remove_label(self, name: str) -> None:
        await self._request.write("PUT", self._request.path, {"remove_labels": name})

    async def request_review(self, reviewer: str) -> None:
        if "/" in reviewer:
            raise Rejected("GitLab cannot ask a group for a review.")
        if not (user := await access.find_user(self._request.gitlab, reviewer)):
            raise NotFound(f"GitLab has no user {reviewer}.")
        # The list replaces the old one, and the Free tier keeps only its first, so those who are there stay in front.
        asked = [person.id for person in (await self._request.read()).reviewers or ()]
        if user.id not in asked:
            await self._request.write("PUT", self._request.path, {"reviewer_ids": [*asked, user.id]})

    def _comment(self, note: Note) -> Comment:
        body, by_bot = markdown.as_written(note.body), is_bot(note.login or "")
        return Comment(id=note.id, author=note.login, url=self._request.address_of(note), body=body, by_bot=by_bot)

    def _awards(self, note_id: int) -> str:
        return f"{self._request.path}/notes/{note_id}/award_emoji"

    async def _threads(self, first_comments: Sequence[int]) -> list[Thread]:
        return [thread for thread in await self._request.threads() if thread.first.id in first_comments]

    async def _mark(self, first_comments: Sequence[int], *, resolved: bool) -> None:
        for thread in await self._threads(first_comments):
            if all(note.resolved for note in thread.written) != resolved:
                path = f"{self._request.path}/discussions/{thread.id}"
                await self._request.write("PUT", path, {"resolved": resolved})

    async def _state(self, thread: Thread, login: str) -> ThreadState:
        awards = await self._request.gitlab.listing(self._awards(thread.first.id), _Award)
        given = [award.name for award in awards if award.user.username != login]
        resolver = _resolver(thread)
        return ThreadState(
            first=thread.first.id,
            body=markdown.as_written(thread.first.body),
            resolved_by=None if resolver == login else resolver,
            up=given.count("thumbsup"),
            down=given.count("thumbsdown"),
        )


def _resolver(thread: Thread) -> str | None:
    """The person who chose to resolve it. A project may have a push resolve what it outdates, in the pusher's name."""
    first = thread.first
    if not (first.resolved and first.resolved_by) or is_bot(first.resolved_by.username):
        return None
    pushes = [note.created_at for note in thread.notes if note.system and note.author == first.resolved_by]
    if first.resolved_at and any(abs(first.resolved_at - pushed) < WITH_A_PUSH for pushed in pushes):
        return None
    return first.resolved_by.username
