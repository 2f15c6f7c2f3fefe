"""What a public project shows to someone with no token."""

import httpx

from tests.stories import SOUND


def test_a_visitor_sees_a_merge_request_but_no_settings_notes_or_statuses(gitlab, gitlab_repo):
    public = gitlab.create("acme/open", {"cart.py": "x = 1\n"}, private=False)
    pull = public.open_pull(SOUND)
    paths = ["merge_requests/1", "merge_requests/1/discussions", f"repository/commits/{pull.head}/statuses"]

    with httpx.Client(base_url=f"{gitlab.url}/api/v4/projects") as visitor:
        assert [visitor.get(f"{public.id}/{path}").status_code for path in paths] == [200, 401, 401]
        assert "archived" not in visitor.get(f"{public.id}").json()
        assert visitor.get(f"{gitlab_repo.id}").status_code == 404
