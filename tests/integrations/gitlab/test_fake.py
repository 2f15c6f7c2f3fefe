"""The fake GitLab refuses what GitLab refuses, and sets the traps that GitLab sets."""

from base64 import b64decode, b64encode

import httpx
import pytest

from tests.fakes.github.sample import CART, EDITED_CART
from tests.fakes.gitlab import FakeGitLab
from tests.repos import Repo


@pytest.fixture
def repo(gitlab_repo):
    return gitlab_repo


@pytest.fixture
def api(gitlab):
    """Sends a request about the project, or to a path that starts with a slash."""
    with httpx.Client(base_url=f"{gitlab.url}/api", headers={"PRIVATE-TOKEN": gitlab.token}) as client:

        def send(method, path, /, **given):
            path = path if path.startswith("/") else f"/v4/projects/acme%2Fweb%2Fshop/{path}"
            return client.request(method, path, **{"params" if method == "GET" else "json": given})

        yield send


@pytest.fixture
def start_thread(api, pull):
    def post(body="Why?", **place):
        position = api("GET", "merge_requests/1").json()["diff_refs"] | {"position_type": "text"}
        position |= {"old_path": "cart.py", "new_path": "cart.py"} | place
        return api("POST", "merge_requests/1/discussions", body=body, position=position)

    return post


def test_a_position_needs_its_refs_its_paths_and_the_numbers_that_its_line_has(start_thread):
    sound = [{"new_line": 5}, {"old_line": 5}, {"old_line": 4, "new_line": 4}, {"old_line": 30, "new_line": 30}]
    wrong = [{"new_line": 4}, {"old_line": 5, "new_line": 5}, {"old_line": 30, "new_line": 31}, {}]
    wrong += [{"new_line": 5, name: None} for name in ("base_sha", "start_sha", "head_sha", "old_path", "new_path")]

    assert [start_thread(**place).status_code for place in sound + wrong] == [201] * 4 + [400] * 9
    assert "must be a valid line code" in start_thread(new_line=5, head_sha="a" * 40).text


def test_a_thread_follows_its_line_until_a_push_changes_it(api, repo, pull, start_thread):
    repo.resolves_outdated = True
    start_thread("```suggestion:-1+1\nitems = 3\n```", new_line=5)

    moved = pull.push({"cart.py": f"import os\n{EDITED_CART}"})
    applied = pull.apply(pull.inline[0], "lead")

    note, event = api("GET", "merge_requests/1/discussions").json()[0]["notes"]
    assert (note["position"]["head_sha"], note["position"]["new_line"]) == (moved, 6)
    assert (note["resolved_by"]["username"], event["system"], "resolved" in event) == ("lead", True, False)
    text = b64decode(api("GET", "repository/files/cart.py", ref=applied).json()["content"])
    assert b"item_3 = 3\nitems = 3\nitem_7 = 7\n" in text


def test_a_merge_request_can_lag_behind_its_branch(gitlab, api, repo):
    gitlab.lags = True
    pull = repo.open_pull({"cart.py": EDITED_CART})
    assert api("GET", "merge_requests/1").json()["diff_refs"] is None

    first = pull.head
    pull.refresh()
    pull.push({"new.py": ""})

    assert api("GET", "merge_requests/1").json()["diff_refs"]["head_sha"] == first
    assert api("GET", f"repository/branches/{pull.branch}").json()["commit"]["id"] == pull.head != first
    assert api("POST", "merge_requests/1/approve", sha=pull.head).status_code == 409


def test_a_status_moves_only_forwards_and_a_finished_one_is_replaced(api, pull):
    def post(state, **more):
        return api("POST", f"statuses/{pull.head}", state=state, name="tercet", **more).status_code

    def listed(**how):
        return [status["status"] for status in api("GET", f"repository/commits/{pull.head}/statuses", **how).json()]

    states = ["pending", "pending", "running", "running", "pending", "error", "failed", "pending"]

    assert [*map(post, states)] == [201, 400, 201, 400, 400, 400, 201, 201]
    assert (post("success", description="x" * 256), post("success", pipeline_id=1)) == (400, 404)
    assert (listed(), listed(all=True)) == (["pending"], ["failed", "pending"])


@pytest.mark.parametrize(("old_server", "obstacle"), [(False, "ci_must_pass"), (True, None)])
def test_a_status_beside_a_failing_pipeline_is_ignored_or_hides_it(gitlab, api, repo, pull, old_server, obstacle):
    gitlab.external_pipelines_win = old_server
    repo.protect()
    failing = pull.run_pipeline("merged_results", {"test": "failed"})

    posted = api("POST", f"statuses/{pull.head}", state="success").json()

    assert (posted["pipeline_id"] != failing.id, pull.merge()) == (True, obstacle)


def test_a_status_turns_an_empty_pipeline_green_and_rest_still_names_it_after_a_push(api, repo, pull):
    repo.protect()
    broken = pull.run_pipeline(when_empty="failed", yaml_errors="jobs config should contain a job")
    assert pull.obstacle == "ci_must_pass"
    api("POST", f"statuses/{pull.head}", state="success")
    assert pull.obstacle is None

    pull.push({"new.py": ""})

    query = '{project(fullPath: "acme/web/shop") {mergeRequests(state: opened) {nodes {iid headPipeline {id}}}}}'
    nodes = api("POST", "/graphql", query=query).json()["data"]["project"]["mergeRequests"]["nodes"]
    assert (nodes, pull.merge()) == ([{"iid": "1", "headPipeline": None}], "ci_must_pass")
    assert api("GET", "merge_requests/1").json()["head_pipeline"]["id"] == broken.id


def test_a_developer_sets_no_status_that_counts_on_a_fork_or_a_protected_branch(api, repo):
    pull = repo.open_pull({"cart.py": EDITED_CART}, fork=True)
    paths = f"statuses/{pull.head}", f"/v4/projects/{pull.source.id}/statuses/{pull.head}", "statuses/main"

    assert [api("POST", path, state="success").status_code for path in paths] == [404, 404, 403]
    assert (api("POST", paths[0], state="success", ref=pull.branch).status_code, pull.statuses) == (201, [])


def test_quick_actions_run_and_they_and_unknown_requests_are_faults(gitlab, api, pull):
    note = api("POST", "merge_requests/1/notes", body="Hello\r\n\r/label ~bug\n```\n/approve\n```\n").json()
    only = api("POST", "merge_requests/1/notes", body="/close")
    api("PUT", f"merge_requests/1/notes/{note['id']}", body="/usr/bin is a folder")
    api("GET", "merge_requests", status="open")
    api("GET", "/v4/projects/acme/web/shop")

    assert (note["body"], only.status_code) == ("Hello\n```\n```", 202)
    assert (pull.labels, [*pull.approvals], pull.state, len(gitlab.faults)) == (["bug"], ["tercet"], "closed", 6)
    gitlab.faults.clear()


def test_a_note_touches_its_merge_request_at_most_once_a_minute(gitlab, api, pull):
    def updated_since(note):
        return len(api("GET", "merge_requests", updated_after=note.created_at.isoformat()).json())

    assert updated_since(pull.comment("Early")) == 0
    gitlab.advance(seconds=61)
    assert updated_since(pull.comment("Late")) == 1


def test_approvals_and_awards_cannot_be_given_twice(api, pull):
    presses = [api("POST", f"merge_requests/1/{verb}") for verb in ("unapprove", "approve", "approve")]
    pull.push({"new.py": ""})
    notes = [pull.comment("Fine")] * 2 + [pull.review("lead", "request-changes")]
    awards = [api("POST", f"merge_requests/1/notes/{note.id}/award_emoji", name="thumbsup") for note in notes]

    assert [answer.status_code for answer in presses + awards] == [404, 201, 401, 201, 404, 404]
    assert api("GET", "merge_requests/1/approvals").json()["user_has_approved"]


def test_roles_are_inherited_and_scopes_and_limits_hold(gitlab, api, repo, pull):
    lead = api("GET", "/v4/users", username="LEAD").json()[0]["id"]
    assert (api("GET", f"members/all/{lead}").json()["access_level"], api("GET", f"members/{lead}").status_code) == (
        30,
        404,
    )
    assert [len(api("GET", "/v4/groups/acme/projects", include_subgroups=deep).json()) for deep in (False, True)] == [
        0,
        1,
    ]

    gitlab.accounts[gitlab.token] = gitlab.accounts[gitlab.issue_token(repo.bot, ["read_api"])]
    assert api("POST", "merge_requests/1/notes", body="Hello").json()["error"] == "insufficient_scope"

    gitlab.rate_limit = 0
    assert int(api("GET", "/v4/user").headers["Retry-After"]) > 0


def test_git_serves_a_forks_head_under_a_sub_path_only_with_a_token(tmp_path):
    with FakeGitLab(tmp_path / "gitlab", prefix="/code") as gitlab:
        repo, clone = gitlab.create("acme/web/shop", {"cart.py": CART}), Repo(tmp_path / "clone")
        pull = repo.open_pull({"cart.py": EDITED_CART}, fork=True)
        header = f"http.extraHeader=Authorization: Basic {b64encode(f'oauth2:{gitlab.token}'.encode()).decode()}"

        clone.git("-c", header, "fetch", repo.clone_url, "refs/merge-requests/1/head")

        assert clone.git("rev-parse", "FETCH_HEAD") == pull.head
        assert httpx.get(f"{repo.clone_url}/info/refs?service=git-upload-pack").status_code == 401
