from datetime import timedelta

import pytest

from integrations.github.comment_feed import _Entry
from review.errors import Outage


@pytest.fixture
def commands(github, forge):
    """Reads the feeds as a listener does."""
    feeds, since = forge.comment_feeds(), github.now() - timedelta(minutes=1)

    async def read():
        return [comment.body for feed in feeds if (got := await feed.read(since)) for comment in got[0]]

    return read


async def test_a_new_reply_that_is_stamped_as_updated_counts_and_is_asked_about_once(github, pull, commands):
    reply = pull.reply(pull.comment_on("cart.py", 5, "Why?", "helper[bot]"), "/tercet dismiss On purpose")
    assert reply.updated_at > reply.created_at
    assert await commands() == [reply.body]

    github.requests.clear()
    assert await commands() == [reply.body]
    assert [request.status for request in github.requests] == [304, 304]


async def test_an_edit_does_not_count_however_quick(pull, commands):
    for comment in (pull.comment("Thanks"), pull.comment_on("cart.py", 5, "Thanks")):
        comment.edit("/tercet approve")
        comment.updated_at = comment.created_at

    assert await commands() == []


async def test_a_command_that_waited_in_a_draft_counts_and_an_old_one_that_was_touched_does_not(pull, commands):
    drafted, touched = (pull.comment_on("cart.py", 5, f"/tercet {word}") for word in ("explain", "pause"))
    drafted.created_at = touched.created_at = touched.review.created_at = "2020-01-01T00:00:00Z"

    assert await commands() == [drafted.body]


async def test_many_commands_outlast_an_outage_of_graphql(github, pull, commands):
    written = [pull.comment_on("cart.py", 5, f"/tercet remember Lesson {number}").body for number in range(101)]
    github.fail("POST", "/graphql", 502)
    with pytest.raises(Outage):
        await commands()

    assert await commands() == written


async def test_without_graphql_only_a_command_whose_times_agree_counts(github, pull, commands):
    github.fail("POST", "/graphql", 403, times=2)
    pull.comment("/tercet help")
    pull.comment_on("cart.py", 5, "/tercet pause")

    assert await commands() == ["/tercet help"]


def test_a_comment_on_a_plain_issue_is_passed_over():
    def on(place):
        times = dict.fromkeys(["created_at", "updated_at"], "2026-03-02T09:30:00Z")
        url = f"https://github.com/acme/pull/{place}#issuecomment-1"
        return _Entry.model_validate({"id": 1, "node_id": "N", "user": {"login": "lead"}, "html_url": url, **times})

    assert on("pull/7").as_incoming("issues").number == 7
    assert on("issues/7").as_incoming("issues") is None
