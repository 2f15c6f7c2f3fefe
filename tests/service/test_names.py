import pytest

from review.errors import BadInput
from service import names
from service.settings import Settings

SETTINGS = Settings(gitea_url="https://example.com/git/")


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
    ],
)
def test_the_ways_to_write_a_name_lead_to_one_form(text, stored):
    assert str(names.parse(text, SETTINGS)) == stored


@pytest.mark.parametrize(
    "text", ["shop", "gitea:shop", "svn:acme/shop", "gitea:acme/..", "gitea:acme/shop?x=1", "a/b/c"]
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
