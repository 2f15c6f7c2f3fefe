import pytest

from service.commands.parse import commands, leading_glob


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("/tercet", [("help", "")]),
        ("\ufeff/Tercet REVIEW.", [("review", "")]),
        ("Fine by me.\r\n/tercet approve abc1234\r\n\r\nThanks.", [("approve", "abc1234")]),
        ("> Is this real?\n\n/tercet dismiss `x` is never\nempty", [("dismiss", "`x` is never\nempty")]),
        ("/tercet pause\n/tercet remember Use cents <!-- or not -->", [("pause", ""), ("remember", "Use cents")]),
        ("/tercet help\n---\nSent from a phone", [("help", "")]),
    ],
)
def test_a_command_starts_a_line(body, found):
    assert commands(body) == found


@pytest.mark.parametrize(
    "body",
    [
        "Try /tercet pause",
        "/tercets pause",
        "`/tercet pause`",
        "`a\n/tercet pause\n`",
        "> /tercet pause",
        "> They wrote:\n/tercet pause",
        "<blockquote>\n\n/tercet pause\n\n</blockquote>",
        "```\n/tercet pause\n```",
        "~~~text\r\n/tercet pause",
        "````\n```\n/tercet pause\n```\n````",
        "    /tercet pause",
        "- /tercet pause",
        "<pre>\n\n/tercet pause\n</pre>",
        "<!--\n\n/tercet pause\n\n-->",
        "Hello <!--\n/tercet pause\n-->",
        "<!-- tercet:summary -->\n\n/tercet pause",
    ],
)
def test_anywhere_else_it_is_only_text(body):
    assert commands(body) == []


@pytest.mark.parametrize(
    ("first", "glob"),
    [
        ("src/**", "src/**"),
        ("`*.sql`:", "*.sql"),
        ("./docs/", "docs/"),
        ("api/orders.py", "api/orders.py"),
        ("stats.py", "stats.py"),
        ("Node.js", None),
        ("I/O", None),
        ("**Never**", None),
        ("tests", None),
    ],
)
def test_only_a_path_scopes_a_lesson(first, glob):
    text = f"{first} is special"
    assert leading_glob(text, ["stats.py", "tests/test_stats.py"]) == (glob, "is special" if glob else text)
