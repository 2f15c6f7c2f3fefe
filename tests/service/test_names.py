import re
import tomllib
from pathlib import Path

import pytest

from review.change import Change
from review.errors import BadInput
from review.finding import Finding
from service import names
from service.settings import Settings

SETTINGS = Settings(gitea_url="https://example.com/git/", gitlab_url="https://example.com/lab")


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("acme/shop#12", "acme/shop#12"),
        ("github:acme/shop", "acme/shop"),
        ("Gitea:acme/shop#12", "gitea:acme/shop#12"),
        ("gitea:acme/*", "gitea:acme/*"),
        ("https://github.com/acme/shop/pull/12/files", "acme/shop#12"),
        ("https://Example.com/git/acme/shop/pulls/12/files#issuecomment-3", "gitea:acme/shop#12"),
        ("https://example.com/git/acme/shop/pulls/12.diff", "gitea:acme/shop#12"),
        ("https://example.com/git/acme/shop.git", "gitea:acme/shop"),
        ("GitLab:acme/web/shop!12", "gitlab:acme/web/shop#12"),
        ("gitlab:acme/web/*", "gitlab:acme/web/*"),
        ("https://example.com/lab/acme/web/shop/-/merge_requests/12/diffs#note_3", "gitlab:acme/web/shop#12"),
        ("https://example.com/lab/acme/shop/merge_requests/12", "gitlab:acme/shop#12"),
        ("https://example.com/lab/acme/web/shop.git", "gitlab:acme/web/shop"),
    ],
)
def test_the_ways_to_write_a_name_lead_to_one_form(text, stored):
    assert str(names.parse(text, SETTINGS)) == stored


@pytest.mark.parametrize(
    "text",
    [
        "shop",
        "gitea:shop",
        "svn:acme/shop",
        "gitea:acme/..",
        "gitea:acme/shop?x=1",
        "a/b/c",
        "gitea:a/b/c",
        "gitlab:a/../c",
        "https://example.com/lab/acme/shop/-/issues/1",
        "acme/shop!1",
    ],
)
def test_other_text_names_nothing(text):
    assert names.parse(text, SETTINGS) is None


@pytest.mark.parametrize("site", ["github.com", "example.com/git"])
@pytest.mark.parametrize("page", ["pulls", "issues/1", "src/branch/main"])
def test_another_page_of_a_repository_names_nothing(site, page):
    assert names.parse(f"https://{site}/acme/shop/{page}", SETTINGS) is None


def test_an_address_on_another_server_is_not_taken_for_the_same_name_on_ours():
    with pytest.raises(BadInput, match=r"on other\.example, but Gitea is at https://example\.com/git"):
        names.parse("https://other.example/acme/shop/pulls/12", SETTINGS)
    with pytest.raises(BadInput, match=r"on other\.example, but GitLab is at https://example\.com/lab"):
        names.parse("https://other.example/acme/shop/-/merge_requests/12", SETTINGS)


def test_an_address_behind_a_proxy_is_github_s_only_if_it_has_github_s_shape():
    settings = Settings(github_token="one", gitlab_token="two")

    assert str(names.parse("https://proxy.example/acme/shop", settings)) == "acme/shop"
    assert names.parse("https://proxy.example/acme/web/shop", settings) is None


def test_an_address_that_names_nothing_is_quoted_without_its_password():
    assert names.as_stored("https://ann:hunter2@github.com/acme", SETTINGS) == "https://github.com/acme"


def test_links_follow_the_layout_of_the_change_s_forge():
    shop = "https://example.com/acme/web/shop/-"
    links = names.links(Change(repository="gitlab:acme/web/shop", head="abc", number=1, url=f"{shop}/merge_requests/1"))

    assert links.lines(Finding.model_construct(path="a b.py", line=2, end_line=3)) == f"{shop}/blob/abc/a%20b.py#L2-3"
    assert re.fullmatch(rf"{shop}/merge_requests/1/diffs#[0-9a-f]{{40}}", links.diff("a.py"))


def test_only_its_folder_and_the_list_of_forges_name_gitlab():
    root = Path(__file__).parents[2]
    packages = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["importlinter"]["root_packages"]
    files = [file.relative_to(root) for package in packages for file in (root / package).rglob("*.py")]

    naming = {
        str(file) for file in files if "gitlab" in (root / file).read_text().lower() and "gitlab" not in file.parts
    }

    about_reviewed_code = {"checks/secret_formats.py", "review/fixes/paths.py"}  # Its tokens, and its CI's file.
    assert naming - about_reviewed_code == {"service/forges.py"}
