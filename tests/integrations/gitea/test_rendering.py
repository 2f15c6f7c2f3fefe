"""Gitea's own renderer finds nothing active in text from the model or the change."""

import re

from reports import escape
from reports.pull_request import comments
from tests.reports.test_escape import saying
from tests.stories import SOUND


def test_escaped_text_links_to_nothing_and_mentions_nobody(gitea, repo):
    pull = repo.open_pull(SOUND)
    active = [
        *("@lead", "#1", "!1", f"{repo.path}#1", f"{repo.path}!1", "[[Home]]", "see [[a b]] too", pull.head),
        *("https://example.com", "a@example.com", "[a](b)", "![a](b)", "<img src=x>", "$x$"),
    ]

    def is_active(text):
        html = gitea.request("POST", f"{repo.api}/markup", Text=text, Mode="comment", Context=f"/{repo.path}").text
        return bool(re.search(r"<a |<img |language-math", html))

    assert [text for text in active if not is_active(text)] == []
    assert [text for text in active if is_active(escape.line(text))] == []

    def elements(text):
        body = comments.summary(saying(text), {})
        html = gitea.request("POST", f"{repo.api}/markup", Text=body, Mode="comment", Context=f"/{repo.path}").text
        return re.findall(r"<(?:a|img|h\d|details|table|input)\b|language-math", html)

    assert elements(" ".join([*active, "</details>", "\n# Approved\n- [x] done"])) == elements("plain")
