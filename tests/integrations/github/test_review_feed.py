from datetime import timedelta

import pytest

from reports.pull_request import markers
from tests.fakes.github.sample import EDITED_CART


@pytest.fixture
def poll(github, forge):
    feed, since = forge.comment_feeds()[-1], github.now() - timedelta(minutes=1)

    async def read():
        github.requests.clear()
        await forge.open_changes()
        reviews, _ = await feed.read(since) or ([], None)
        return [(review.author, review.verdict, review.body) for review in reviews]

    return read


def lists_of_reviews(github):
    return [(request.path.split("/")[-2], request.status) for request in github.requests if "/reviews" in request.path]


async def test_reviews_are_read_only_while_their_pull_request_has_just_moved(github, repo, pull, poll):
    repo.open_pull({"cart.py": EDITED_CART}).updated_at = "2020-01-01T00:00:00Z"
    pull.updated_at = stamp = github.timestamp(later=timedelta(seconds=30))
    assert (await poll(), lists_of_reviews(github)) == ([], [("1", 200)])

    pull.review("lead", "approve")
    pull.updated_at = stamp
    assert await poll() == [("lead", "approve", "")], "a second event within the second moves nothing"

    github.clock_ahead = timedelta(minutes=1)
    await poll()
    assert await poll() == [("lead", "approve", "")]
    assert ([request.status for request in github.requests], lists_of_reviews(github)) == ([304, 304], [])

    pull.review("maintainer", "comment", "/tercet remember Use cents")
    pull.merge()
    assert (await poll())[-1] == ("maintainer", None, "/tercet remember Use cents")


async def test_only_a_person_s_new_review_that_stands_counts(github, pull, poll):
    pull.add_review("/tercet help", "PENDING", github.login)
    pull.add_review("/tercet help", "DISMISSED")
    pull.review("maintainer", "approve").created_at = "2020-01-01T00:00:00Z"
    for login in ("helper[bot]", None):
        pull.review(login, "approve")
    pull.review(github.login, "approve", markers.for_review("r1")).edit("The marker is gone")
    pull.review(github.login, "request-changes", "From the token's owner")

    assert await poll() == [(github.login, "request-changes", "From the token's owner")]


async def test_without_graphql_a_verdict_counts_and_a_body_does_not(github, pull, poll):
    github.fail("POST", "/graphql", 403)
    pull.review("lead", "approve", "/tercet pause")
    pull.review("lead", "comment", "/tercet pause")

    assert await poll() == [("lead", "approve", "")]
