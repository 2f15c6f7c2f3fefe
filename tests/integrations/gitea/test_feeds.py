"""What the feeds cost on Gitea, and its times."""

from datetime import timedelta

from integrations.gitea.server import GiteaServer
from tests.gitea.proxy import Proxy
from tests.stories import BUGGY


async def test_a_drafted_review_bears_the_time_of_its_submission_and_is_read_once_for_two_feeds(gitea, repo, tmp_path):
    pull = repo.open_pull(BUGGY)
    note = {"path": "stats.py", "new_position": 2, "body": "Is it ever empty?"}
    gitea("POST", f"{pull.api}/reviews", "lead", event="PENDING", body="Draft", comments=[note])
    gitea("POST", f"{pull.api}/reviews", "stranger", event="PENDING", body="/tercet help")
    dismissed = pull.review("maintainer", "approve")
    gitea("POST", f"{pull.api}/reviews/{dismissed.id}/dismissals", message="Too soon")
    # The timeline's first page ends before the submission.
    for number in range(50):
        pull.edit(title=f"Title {number}")
    gitea.wait_for_the_next_second()
    submitted = gitea("POST", f"{pull.api}/reviews", "lead", event="APPROVED", body="/tercet explain")

    with Proxy(gitea.url) as proxy:
        server = GiteaServer(proxy.url, gitea.token, tmp_path)
        host = await server.open(repo.path)
        await host.open_changes()
        _, inline, reviews = host.comment_feeds()
        since = reviews.now() - timedelta(minutes=10)
        [comment], _ = await inline.read(since)
        [review], _ = await reviews.read(since - timedelta(seconds=1))
        await server.close()

    assert (comment.body, review.body, review.verdict) == (note["body"], "/tercet explain", "approve")
    assert f"{review.at:%Y-%m-%dT%H:%M:%SZ}" >= submitted["updated_at"] > submitted["submitted_at"]
    assert proxy.requests.count(f"GET /api/v1{pull.api}/reviews") <= 2, "a hidden draft costs an empty second page"
