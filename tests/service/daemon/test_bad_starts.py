import pytest


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"GITHUB_TOKEN": "wrong"}, "GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": ""}, "GITHUB_TOKEN"),
        ({"ANTHROPIC_API_KEY": ""}, "--model none"),
        ({"TERCET_REPOS": ""}, "--repo"),
        ({"TERCET_REPOS": "acme/missing"}, "acme/missing"),
        ({"TERCET_REPOS": "shop"}, "OWNER/NAME"),
        ({"TERCET_REPOS": "acme/.."}, "OWNER/NAME"),
        ({"TERCET_REPOS": "./missing"}, "missing"),
        ({"TERCET_DATABASE_URL": "postgresql://tercet:hunter2@127.0.0.1:1/tercet"}, "TERCET_DATABASE_URL"),
        ({"TERCET_CONCURRENCY": "many"}, "TERCET_CONCURRENCY"),
        ({"TERCET_REVIEW_BUDGET_USD": "nan"}, "TERCET_REVIEW_BUDGET_USD"),
        ({"TERCET_LISTEN": "8420"}, "HOST:PORT"),
        ({"TERCET_MODEL": "unheard-of"}, "TERCET_MODEL_PRICE"),
    ],
)
def test_a_bad_start_names_its_cause_in_a_line_or_two(daemon, env, named):
    result = daemon("serve", "--once", **env)
    assert result.code == 2
    assert named in result.err
    assert len(result.err.splitlines()) <= 2
    assert "hunter2" not in result.err


def test_an_unknown_review_says_where_to_find_the_ids(daemon):
    assert all("tercet list" in daemon("show", name).err for name in ("0123456789", "acme/shop#7"))
