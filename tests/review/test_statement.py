import pytest

from review.change import Change
from review.intent import statement_key
from review.statement import references

SITE = "https://git.example.com"


def pull(description, title="Add tax"):
    url = f"{SITE}/acme/shop/pull/9"
    return Change(repository="acme/shop", head="a", number=9, url=url, title=title, description=description)


@pytest.mark.parametrize(
    ("text", "closed", "mentioned"),
    [
        ("Fixes #1", [1], []),
        ("\ufeff**CLOSES:** Acme/Shop#1\r\n\r\nLike #2.", [1], [2]),
        (f"Resolved {SITE}/acme/shop/issues/3#issuecomment-7, see GH-4", [3], [4]),
        (f"Fixes [the crash]({SITE}/acme/shop/issues/3)", [3], []),
        ("See #5. Fixes issues #1, #2 and #5. Not #6", [5, 1, 2], [6]),
        ("A fix for the crash in #1, which prefixes #2", [], [1, 2]),
        ("<details>Fixes #1</details>\n\n`<!--` Fixes #2 `-->`", [1, 2], []),
        ("Fixes other/shop#1, acme/shop2#2, x/acme/shop#3 and https://example.com/acme/shop/issues/4", [], []),
        (f"Fixes {SITE}/acme/shop/pull/1 {SITE}/page#2 {SITE}/?at=#3", [], []),
        ('<ul><li>Fixes <a href="https://example.com/other/lib/issues/12">#12</a></li></ul>', [], []),
        ("`Fixes #1`\n\n```\nFixes #2\n```\n\n    Fixes #3\n\n<!-- Fixes #4 -->\n<code>#5</code>", [], []),
        ("Fixes #9 #0 #00ff00 #12ab a#1 &#35;x #12345678901", [], []),
    ],
)
def test_references_are_read_as_a_person_would(text, closed, mentioned):
    assert [*references(pull(text)).items()] == [(one, True) for one in closed] + [(one, False) for one in mentioned]


def test_the_title_and_commit_messages_refer_to_issues_too_but_only_on_a_forge():
    change = pull("See #3", title="Add tax (#2)")

    assert [*references(change, ["Round down\n\nCloses #1"]).items()] == [(1, True), (2, False), (3, False)]
    assert references(change.but(url=None, number=None)) == {}


STATED = "Adds `<!--` tax.\n\n- [ ] Tested\n- [x] Rounded\n\n<!-- Say why -->\n\nFixes #1"


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("\n", " \r\n", False),
        ("Tested\n", "Tested\n\n", False),
        ("[ ]", "[X]", True),
        ("Say why", "Fixes #2", False),
        ("<!-- Say why -->", "", False),
        ("tax", "tips", True),
        ("Tested", "Documented", True),
        ("Fixes #1", "`Fixes #1`", True),
        ("Fixes #1", "<!-- Fixes #1 -->", True),
    ],
)
def test_only_an_edit_of_what_is_said_counts(old, new, counts):
    assert (statement_key(pull(STATED)) != statement_key(pull(STATED.replace(old, new)))) == counts


def test_a_merge_request_may_close_the_issue_that_has_its_own_number():
    shop = f"{SITE}/acme/web/shop/-"
    text = f"Implements: #9 and acme/web/shop#2. See {shop}/issues/3, {shop}/work_items/4, web/shop#5 and !6."
    change = pull(text).but(repository="gitlab:acme/web/shop", url=f"{shop}/merge_requests/9")

    assert references(change.but(closing_words=["implements"])) == {9: True, 2: True, 3: False, 4: False}
