"""What each forge's adapter tells of reviews, threads and endings, with no daemon in between."""

from datetime import timedelta

import pytest

from integrations.forge import Draft, IncomingComment
from integrations.gitea.server import GiteaServer
from integrations.github.server import GitHubServer
from integrations.gitlab.server import GitLabServer
from reports.pull_request import markers
from review.errors import BadInput
from tests.stories import BUGGY, SOUND, forge_of, obeyed, threads


@pytest.fixture
async def host(repo, tmp_path):
    kind = {"github": GitHubServer, "gitea": GiteaServer, "gitlab": GitLabServer}[forge_of(repo)]
    server = kind(*repo.settings.values(), tmp_path / "mirrors")
    yield await server.open(repo.name.rpartition(":")[2])
    await server.close()


async def heard(host):
    """What a poll that has just started finds."""
    await host.open_changes()
    read = [await feed.read(feed.now() - timedelta(minutes=10)) for feed in host.comment_feeds()]
    return [comment for got in read if got for comment in got[0]]


async def post(host, pull, body, drafts, event="COMMENT"):
    """Posts a review, in pieces where a review cannot hold comments."""
    discussion = host.discussion(pull.number)
    if "reviews" not in host.lacks:
        await discussion.post_review(pull.head, body, drafts, event)
        return
    for draft in drafts:
        await discussion.post_inline(pull.head, draft)
    if event == "APPROVE":
        await discussion.post_review(pull.head, body, [], event)


async def test_people_s_reviews_and_replies_are_heard_but_not_edits_or_tercet_itself(repo, host):
    pull = repo.open_pull(BUGGY)
    discussion = host.discussion(pull.number)
    finding = Draft(path="stats.py", line=2, end_line=2, side="new", body=markers.for_finding("a1"))
    await post(host, pull, markers.for_review("r1"), [finding], "APPROVE")
    await discussion.post_comment(f"Fixed.\n\n{markers.CLOSED}")
    [thread], first = threads(pull), pull.head
    reply = pull.reply(thread, f"Why?\n\n> {markers.CLOSED}", "author")
    approval = pull.review("lead", "approve") if forge_of(repo) == "gitlab" else None  # It takes only the head's.
    pull.push(SOUND)
    approval = approval or pull.review("lead", "approve", commit=first)
    block = pull.review("maintainer", "request-changes", "Not yet.")
    command, remark = (pull.review("stranger", "comment", text) for text in ("/tercet help", "Nice."))
    for edited in (block, remark):
        edited.edit("/tercet approve")

    found = await heard(host)

    # On GitLab the text of a review is a comment of its own.
    key, commit = (
        (f"issues-{command.summary.id}", None) if "reviews" in host.lacks else (f"reviews-{command.id}", pull.head)
    )
    found.sort(key=lambda comment: comment.author == "stranger")
    assert [(one.key, one.author, one.verdict, one.body, one.commit, one.thread) for one in found] == [
        (f"pulls-{reply.id}", "author", None, reply.body, None, thread.id),
        (f"reviews-{approval.id}", "lead", "approve", "", first, None),
        (f"reviews-{block.id}", "maintainer", "request-changes", "", pull.head, None),
        (key, "stranger", None, "/tercet help", commit, None),
    ]
    for _ in range(2):
        await discussion.thumbs_up(found[-1])
    assert (obeyed(command), obeyed(block)) == (True, False)


async def test_tercet_s_threads_tell_who_resolved_them_and_how_they_were_liked(repo, host):
    pull = repo.open_pull({"three.py": "a = 1\nb = 2\nc = 3\nd = 4\n"})
    discussion = host.discussion(pull.number)
    bodies = [*map(markers.for_finding, "abc"), "By hand, with Tercet's account"]
    drafts = [Draft(path="three.py", line=n, end_line=n, side="new", body=body) for n, body in enumerate(bodies, 1)]
    await post(host, pull, "", drafts)
    waived, reopened, closed = threads(pull)
    for thread, login in [(waived, "lead"), (reopened, "lead"), (closed, repo.bot)]:
        pull.resolve(thread, login)
    pull.unresolve(reopened, "author")
    for login, content in [("lead", "+1"), ("author", "+1"), ("stranger", "-1"), (repo.bot, "-1"), ("lead", "heart")]:
        pull.react(reopened, login, content)

    states = await discussion.thread_states()

    assert [(each.first, each.body, each.resolved_by, each.up, each.down) for each in states] == [
        (waived.id, bodies[0], "lead", 0, 0),
        (reopened.id, bodies[1], None, 2, 1),
        (closed.id, bodies[2], None, 0, 0),
    ]
    if "threads" not in host.lacks:
        await discussion.unresolve_threads([waived.id, reopened.id])
    assert [*map(pull.is_resolved, (waived, reopened, closed))] == ["threads" in host.lacks, False, True]


@pytest.mark.parametrize("merged", [True, False])
async def test_an_ending_names_the_last_head_and_leaves_the_label_and_summary_writable(repo, host, merged):
    pull = repo.open_pull(SOUND)
    discussion = host.discussion(pull.number)
    await discussion.add_label("waiting")
    await discussion.post_comment("Before")
    assert await host.ending(pull.number) is None

    pull.merge(login="maintainer") if merged else pull.close()
    repo.push(BUGGY, pull.branch)
    ending = await host.ending(pull.number)
    await discussion.remove_label("waiting")
    await discussion.edit_comment((await discussion.comments())[0], "After")

    assert (ending.merged, ending.change.head) == (merged, pull.head)
    assert (pull.labels, pull.comments[0].body) == ([], "After")
    with pytest.raises(BadInput, match=r"no (pull|merge) request"):
        await host.ending(99)


async def test_a_status_is_not_written_again_only_for_another_link(repo, host):
    pull = repo.open_pull(SOUND)
    one, two = (f"https://tercet.example/reviews/{name}" for name in ("a1", "b2"))

    for url in (one, two, None):
        await host.discussion(pull.number).set_status(pull.head, "pending", "Reviewing", url)

    assert [status.url for status in pull.statuses] == [one]


def test_a_command_that_was_stored_before_there_were_reviews_still_loads():
    stored = '{"feed":"issues","id":7,"number":1,"author":"lead","body":"/tercet help","at":"2026-03-02T09:30:00Z"}'

    assert IncomingComment.model_validate_json(stored).verdict is None
