"""A repository whose name has more than one slash, wherever a person can name one."""

import pytest

from tests.stories import SOUND


@pytest.fixture
def repo(gitlab_repo):
    return gitlab_repo


def test_a_merge_request_in_a_subgroup_is_found_paused_and_taught_by_any_of_its_names(daemon, repo, console):
    pull, _ = repo.open_pull(SOUND), repo.open_pull({"fee.py": "FEE = 1\n"})
    daemon.poll()
    api, label = console.api(console.token("viewer", "view")), "gitlab:acme/web/shop#1"

    def found(**query):
        return [item["number"] for item in api.get("/api/reviews", params=query).json()["items"]]

    for name in (label, "gitlab:acme/web/shop!1", "web/shop#1", "!1", pull.url, f"{pull.url}/diffs#note_4"):
        assert found(q=name) == [1], name
    assert found(q=pull.url.replace("/web/", "/mail/")) == []
    assert found(repository=repo.name, change=2) == [2]

    assert daemon("pause", pull.url).out == f"Paused {label}.\n"
    assert daemon("unpause", label).out == f"Unpaused {label}.\n"
    assert daemon("memory", "add", "Money is in cents.", "--repo", repo.name).code == 0
    [run] = daemon("show", label, "--format", "sarif").json["runs"]
    assert run["versionControlProvenance"][0]["repositoryUri"].endswith("/acme/web/shop")
