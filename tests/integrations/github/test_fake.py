"""The fake and the client must not share a mistake, so both are held to GitHub's own schemas."""

import pytest
import requests
from githubkit_schemas.v2022_11_28 import models

from integrations.forge import Draft
from tests.fakes.github.sample import EDITED_CART

pytest_plugins = ["tests.fakes.github.fixtures"]

NOTE = {"path": "cart.py", "line": 5, "body": "Why zero?"}


@pytest.fixture
def api(github):
    with requests.Session() as session:
        session.trust_env = False

        def call(method, path, body=None, token=github.token):
            url = github.url + (path if path in ("/user", "/graphql") else f"/repos/acme/shop{path}")
            return session.request(method, url, json=body, headers={"Authorization": f"Bearer {token}"})

        yield call


def test_every_answer_fits_githubs_schema(api, pull):
    comment, thread = pull.comment("Hello"), pull.comment_on("cart.py", 5, "Why?")
    blocking = pull.add_review("No", "CHANGES_REQUESTED")
    exchanges = [
        ("POST", "/issues/1/labels", {"labels": ["tercet:needs-human"]}, models.Label),
        ("POST", "/pulls/1/requested_reviewers", {"reviewers": ["maintainer"]}, models.PullRequestSimple),
        ("POST", "/issues/1/comments", {"body": "Hi"}, models.IssueComment),
        ("PATCH", f"/issues/comments/{comment.id}", {"body": "Edited"}, models.IssueComment),
        ("POST", f"/issues/comments/{comment.id}/reactions", {"content": "eyes"}, models.Reaction),
        ("POST", "/pulls/1/reviews", {"event": "COMMENT", "comments": [NOTE]}, models.PullRequestReview),
        ("POST", "/pulls/1/comments", NOTE | {"commit_id": pull.head}, models.PullRequestReviewComment),
        ("POST", f"/pulls/1/comments/{thread.id}/replies", {"body": "So"}, models.PullRequestReviewComment),
        ("PUT", f"/pulls/1/reviews/{blocking.id}/dismissals", {"message": "Fixed"}, models.PullRequestReview),
        ("POST", f"/statuses/{pull.head}", {"state": "pending", "context": "tercet"}, models.Status),
        ("GET", "/user", None, models.PublicUser),
        ("GET", "", None, models.FullRepository),
        ("GET", "/pulls", None, models.PullRequestSimple),
        ("GET", "/pulls/1", None, models.PullRequest),
        ("GET", "/issues/1", None, models.Issue),
        ("GET", f"/issues/{pull.repo.open_issue('Add tax').number}", None, models.Issue),
        ("GET", "/issues/comments", None, models.IssueComment),
        ("GET", "/pulls/comments", None, models.PullRequestReviewComment),
        ("GET", "/pulls/1/reviews", None, models.PullRequestReview),
        ("GET", f"/pulls/1/reviews/{thread.review.id}/comments", None, models.ReviewComment),
        ("GET", f"/issues/comments/{comment.id}/reactions", None, models.Reaction),
        ("GET", "/collaborators/maintainer/permission", None, models.RepositoryCollaboratorPermission),
        ("GET", f"/commits/{pull.head}/statuses", None, models.Status),
    ]
    for method, path, body, schema in exchanges:
        response = api(method, path, body)
        assert response.ok, (path, response.text)
        answer = response.json()
        assert [schema.model_validate(each) for each in (answer if isinstance(answer, list) else [answer])], path
    assert (pull.labels, pull.statuses[0].state, blocking.state) == (["tercet:needs-human"], "pending", "DISMISSED")


async def test_every_write_of_the_client_fits_githubs_schema(github, pull, forge):
    discussion = forge.discussion(1)
    draft = Draft(path="cart.py", line=4, end_line=5, side="old", body="Why?")
    await discussion.post_review(pull.head, "One note", [draft, draft.but(line=5, side="new")])
    await discussion.post_inline(pull.head, draft)
    await discussion.post_comment("Summary")
    await discussion.edit_comment((await discussion.comments())[0], "Edited")

    schemas = [
        models.ReposOwnerRepoPullsPullNumberReviewsPostBody,
        models.ReposOwnerRepoPullsPullNumberCommentsPostBody,
        models.ReposOwnerRepoIssuesIssueNumberCommentsPostBody,
        models.ReposOwnerRepoIssuesCommentsCommentIdPatchBody,
    ]
    for request, schema in zip(github.writes, schemas, strict=True):
        # The schemas drop a key that they do not know, so a misspelt one would not come back.
        assert schema.model_validate(request.body).model_dump(exclude_unset=True) == request.body


@pytest.mark.parametrize(
    ("review", "cause"),
    [
        ({"comments": [NOTE, NOTE | {"line": 30}]}, "Line could not be resolved"),
        ({"comments": [NOTE | {"path": "other.py"}]}, "Path could not be resolved"),
        ({"comments": [NOTE | {"start_line": 6}]}, "Start position could not be resolved"),
        ({"comments": [NOTE | {"start_line": 5, "line": 50}]}, "same hunk"),
        ({"comments": [NOTE | {"subject_type": "file"}]}, "invalid value"),
        ({"commit_id": "a" * 40}, "not part of the pull request"),
        ({"commit_id": "abc1234"}, "invalid value"),
        ({"event": "APPROVED"}, "invalid value"),
        ({"event": "APPROVE"}, "your own pull request"),
        ({"body": "x" * 65_537}, "too long"),
        ({"body": " "}, ""),
        ({"commit": "misspelt"}, "not a permitted key"),
    ],
)
def test_a_bad_review_is_refused_whole(api, github, pull, review, cause):
    body = {"event": "COMMENT", "body": "Notes"} | review
    response = api("POST", "/pulls/1/reviews", body, github.issue_token("author"))

    assert response.status_code == 422
    assert cause in response.json()["errors"][0]
    assert pull.reviews == pull.inline == []


def test_a_review_with_no_event_is_pending_and_blocks_the_next(api, pull):
    assert api("POST", "/pulls/1/reviews", {"body": "Draft"}).json()["state"] == "PENDING"
    assert "one pending review" in api("POST", "/pulls/1/reviews", {"event": "APPROVE"}).text


def test_sorting_by_update_is_ascending_unless_told(api, repo, pull):
    repo.open_pull({"b.py": "b\n"})

    assert [each["number"] for each in api("GET", "/pulls").json()] == [2, 1]
    assert [each["number"] for each in api("GET", "/pulls?sort=updated").json()] == [1, 2]


def test_a_comment_follows_its_line_until_that_changes(pull):
    comment = pull.comment_on("cart.py", 50, "Why?")

    pull.push({"cart.py": "import os\n" + EDITED_CART})
    assert comment.line == 51

    pull.push({"cart.py": EDITED_CART.replace("item_50 = 0", "item_50 = 1")})
    assert (comment.line, comment.original_line) == (None, 50)


def test_a_thread_is_resolved_only_with_write_access_to_contents(api, github, pull):
    first = pull.comment_on("cart.py", 5, "Why?")
    pull.reply(first, "Because", author="author")
    listing = """query($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) {
        pullRequest(number: $number) { reviewThreads(first: 100) { nodes { id } } } } }"""
    found = api("POST", "/graphql", {"query": listing, "variables": {"owner": "acme", "name": "shop", "number": 1}})
    (thread,) = found.json()["data"]["repository"]["pullRequest"]["reviewThreads"]["nodes"]
    mutation = "mutation($threadId: ID!) { resolveReviewThread(input: {threadId: $threadId}) { thread { id } } }"
    resolve = {"query": mutation, "variables": {"threadId": thread["id"]}}

    api("POST", "/graphql", resolve, github.issue_token("app[bot]", lacks=["contents=write"]))
    assert not first.resolved
    api("POST", "/graphql", resolve)
    assert first.resolved


def test_git_wants_the_token(repo):
    with requests.Session() as session:
        session.trust_env = False
        url = f"{repo.clone_url}/info/refs?service=git-upload-pack"

        assert session.get(url).status_code == 401
        assert session.get(url, auth=("x-access-token", "wrong")).status_code == 401
        assert "refs/heads/main" in session.get(url, auth=("x-access-token", repo.github.token)).text
