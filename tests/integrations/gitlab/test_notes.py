"""Threads on the diff, and what is heard of people's notes and buttons."""

import pytest

from integrations.forge import Draft, Forbidden, Rejected
from reports import escape
from reports.pull_request import markers
from review.errors import Outage
from tests.fakes.model import finding, report
from tests.stories import BUG, BUGGY, SOUND, obeyed, said, threads

LINES = [f"line {number}\n" for number in range(1, 31)]
MARK = markers.for_finding("a1")


def draft(path, line, end_line=None, side="new", body=MARK):
    return Draft(path=path, line=line, end_line=end_line or line, side=side, body=body)


async def test_a_comment_lands_on_any_line_of_a_renamed_file(repo, host):
    repo.push({"old.txt": "".join(LINES)})
    pull = repo.open_pull({"old.txt": None, "new.txt": "".join([*LINES[:9], "one\n", "two\n", *LINES[10:]])})
    places = {("new", 10): (None, 10), ("old", 10): (10, None), ("new", 13): (12, 13), ("old", 12): (12, 13)}
    places |= {("new", 2): (2, 2), ("new", 28): (27, 28)}

    for side, line in places:
        await host.discussion(1).post_inline(pull.head, draft("new.txt", line, side=side))

    assert [(note.thread.position.line.old, note.thread.position.line.new) for note in pull.inline] == [
        *places.values()
    ]
    with pytest.raises(Rejected, match=r"does not show cart\.py"):
        await host.discussion(1).post_inline(pull.head, draft("cart.py", 1))


async def test_a_comment_waits_until_the_diff_shows_the_push(gitlab, repo, host):
    pull = repo.open_pull(SOUND)
    gitlab.lags = True
    pull.push(BUGGY)

    with pytest.raises(Outage, match="does not show the diff"):
        await host.discussion(1).post_inline(pull.head, draft("stats.py", 2))
    pull.refresh()
    await host.discussion(1).post_inline(pull.head, draft("stats.py", 2))
    written_about = pull.head
    pull.push({"notes.txt": "More\n"})

    assert [comment.commit for comment in await host.discussion(1).inline_comments()] == [written_about]


async def test_a_suggestion_that_an_edit_brings_replaces_the_whole_range(repo, host):
    pull, fix = repo.open_pull({"a.js": "one\ntwo\nthree\nfour\n"}), "// Both.\n\t/merge\n/merge\n"
    discussion, body = host.discussion(1), f"{MARK}\n\n{escape.fence(fix, 'suggestion')}"
    await discussion.post_inline(pull.head, draft("a.js", 2, 3))

    await discussion.edit_inline((await discussion.inline_comments())[0], body)

    assert [comment.body for comment in await discussion.inline_comments()] == [body]
    assert repo.read(pull.apply(pull.inline[0]), "a.js").decode() == f"one\n{fix}four\n"


def test_neither_a_change_nor_the_model_can_merge_with_a_quick_action(gitlab, daemon, repo, model):
    code = 'HELP = """\n/merge\n/approve\n"""\n'
    message = "See below.\n/merge\n\r/close\n```\n/approve\n```"
    model.on("quality", report(finding("help.py", "/merge\n/approve", line=2, title="/close", message=message)))
    pull = repo.open_pull({"help.py": code}, title="/merge")

    daemon.poll()
    written = len(gitlab.writes)
    daemon("review", pull.url)
    daemon.poll()

    assert (gitlab.quick_actions, pull.state, len(threads(pull)), len(gitlab.writes)) == ([], "open", 1, written)
    assert [body for body in said(pull) if "\n/" in body] == []


@pytest.mark.parametrize("ghost_edits", [False, True])
async def test_a_reaction_or_a_resolving_is_no_edit(gitlab, repo, listen, ghost_edits):
    gitlab.ghost_edits = ghost_edits
    pull = repo.open_pull(BUGGY)
    pull.relabel(add=["bug"])
    liked, resolved = pull.comment("Liked"), pull.comment_on("stats.py", 2, "Resolved")
    pull.react(liked, "lead", "+1")
    pull.resolve(resolved, "lead")
    pull.comment("Harmless", "lead").edit("/tercet approve", "maintainer")
    pull.comment("/tercet ask about the secret plan", internal=True)
    pull.comment("/tercet approve", repo.add_bot())

    assert [comment.body for comment in await listen()] == ["Liked", "Resolved"]


async def test_a_note_that_does_not_move_its_merge_request_is_heard_and_a_quiet_one_is_not_read(gitlab, repo, listen):
    pull = repo.open_pull(SOUND)
    await listen()
    gitlab.advance(seconds=55)
    pull.comment("Within the minute")
    gitlab.advance(seconds=20)
    await listen()  # Sets the clock.
    assert [comment.body for comment in await listen()] == ["Within the minute"]

    gitlab.requests.clear()
    await listen()
    assert len(gitlab.requests) == 3

    pull.comment("Later")
    assert len(await listen()) == 2


async def test_a_merge_request_that_cannot_be_read_hides_no_other_s_notes_and_loses_none(gitlab, repo, listen):
    for text in ("Delayed", "Heard"):
        repo.open_pull(SOUND).comment(text)
    gitlab.fail("GET", "/1/discussions", 500)

    assert [comment.body for comment in await listen()] == ["Heard"]
    assert [comment.body for comment in await listen()] == ["Delayed", "Heard"]


def test_a_reply_that_also_resolves_its_thread_is_obeyed(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    daemon.poll()
    command = pull.reply(threads(pull)[0], "/tercet dismiss No cart is empty.", "lead")
    pull.resolve(threads(pull)[0], "lead")

    daemon.poll()

    assert (obeyed(command), daemon.show(pull)["verdict"]) == (True, "APPROVE")


async def test_a_thread_that_a_push_resolves_was_resolved_by_nobody(repo, host):
    repo.resolves_outdated = True
    pull = repo.open_pull(BUGGY)
    await host.discussion(1).post_inline(pull.head, draft("stats.py", 2))

    pull.push({"stats.py": "def average(prices):\n    return sum(prices) /  len(prices)\n"}, "lead")

    assert (pull.inline[0].resolved, (await host.discussion(1).thread_states())[0].resolved_by) == (True, None)


async def test_an_approval_is_of_the_head_that_was_shown_and_can_be_revoked(repo, listen):
    pull = repo.open_pull(SOUND)
    seen, approval = pull.head, pull.review("lead", "approve")
    pull.push(BUGGY)
    assert [(heard.verdict, heard.commit) for heard in await listen()] == [("approve", seen)]

    pull.unapprove("lead")
    assert (approval.state, await listen()) == ("DISMISSED", [])


async def test_an_approval_that_was_cut_short_is_given_later_with_no_second_note(gitlab, repo, host):
    pull, body = repo.open_pull(SOUND), f"{markers.for_review('r1')}\nApproved."
    discussion = host.discussion(1)
    gitlab.fail("POST", "/approve$", 502)
    with pytest.raises(Outage):
        await discussion.post_review(pull.head, body, (), "APPROVE")
    assert [review.is_verdict for review in await discussion.reviews()] == [False]

    await discussion.post_review(pull.head, body, (), "APPROVE")
    [given] = await discussion.reviews()
    assert (given.state, given.commit, given.body, await discussion.comments()) == ("APPROVED", pull.head, body, [])

    await discussion.post_review(pull.push(BUGGY), body, (), "APPROVE")
    assert [review.state for review in await discussion.reviews()] == ["DISMISSED", "APPROVED"]

    for _ in range(2):
        await discussion.withdraw_review(given, "Gone")
    assert pull.approvals == {}


async def test_an_approval_that_is_refused_is_not_taken_for_a_bad_token(repo, host):
    pull = repo.open_pull(SOUND)
    repo.grant(repo.bot, "reporter")

    with pytest.raises(Forbidden, match="does not let Tercet's account approve"):
        await host.discussion(1).post_review(pull.head, markers.for_review("r1"), (), "APPROVE")
