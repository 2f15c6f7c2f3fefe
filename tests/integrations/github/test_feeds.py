from integrations.github.comment_feed import _Entry


def test_a_comment_on_a_plain_issue_is_passed_over():
    def on(place):
        times = dict.fromkeys(["created_at", "updated_at"], "2026-03-02T09:30:00Z")
        url = f"https://github.com/acme/pull/{place}#issuecomment-1"
        return _Entry.model_validate({"id": 1, "user": {"login": "maintainer"}, "html_url": url, **times})

    assert on("pull/7").as_incoming("issues").number == 7
    assert on("issues/7").as_incoming("issues") is None
