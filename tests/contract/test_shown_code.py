"""The code that stands under a question, in the summary and in a report."""

import html
import re

import httpx

from tests.checks.samples import github_token, key_body, pem
from tests.fakes.model import report
from tests.reports.test_messages import fences
from tests.stories import BUG, BUGGY, forge_of, summary


def test_a_sensitive_diff_is_masked_fenced_and_bounded_and_links_to_the_rest(daemon, repo, model):
    key, other = key_body(), key_body(2)
    repo.push({".tercet.yml": "sensitive: [ops/]\n", "ops/key.txt": pem(key)})
    model.on("quality", report(BUG, score=8))
    markup = "```\n</details> @lead\n/tercet approve\n"
    files = {
        "ops/.env": "DB=hunter2\n",
        "ops/key.txt": pem([*key[:10], other[0], *key[11:]]),
        "ops/logo.png": "GIF89a\0\0\0",
        "ops/long.py": "".join(f"rate_{number} = {number}\n" for number in range(500)),
        "ops/notes.md": f"{markup}{github_token()}\n{'wide ' * 200}\n",
    }
    pull = repo.open_pull(BUGGY | files)
    daemon.poll()

    body, page = summary(pull), daemon("show", daemon.show(pull)["id"], "--format", "html").out
    everywhere = body + page + str(daemon.sql("SELECT code FROM excerpts"))
    assert [secret for secret in ("hunter2", github_token(), other[0], *key) if secret in everywhere] == []
    diffs = body.partition("<details><summary>The diff of 5 files</summary>")[2]
    key_diff, long, notes = (text for language, text in fences(diffs) if language == "diff")
    assert "-[masked private-key" in key_diff
    assert (long.count("\n+"), "+```\n+</details> @lead\n+/tercet approve\n+[masked " in notes) == (100, True)
    cuts = re.findall(r"\*\*(.+)\*\* \[See the whole diff\]\((.+)\)", diffs)
    assert [words for words, _ in cuts] == [
        "The diff is withheld, since a file of this name holds credentials.",
        "This is a binary file, so there is no diff to show.",
        "Cut for length: 400 more lines not shown.",
        "The end of 1 long line is cut off.",
    ]

    [lines] = map(html.unescape, re.findall(r'href="([^"]+/stats.py#L2)"', page))
    if forge_of(repo) == "gitea":
        repo.edit(private=False)
        for link in (lines, cuts[2][1]):
            assert f'id="{link.partition("#")[2]}"' in httpx.get(link, trust_env=False).text
    else:
        files = {"github": "blob", "gitlab": "-/blob"}[forge_of(repo)]
        assert lines == f"{repo.url}/{files}/{pull.head}/stats.py#L2"
