import pytest

from checks.comments import without_comments


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.py", 'def f():\n    """Safe\n    é"""\n    return "#1"  # safe\n', 'def f(): return "#1"'),
        ("a.ts", "/*\nsafe\n*/\nconst url = 'http://x'; // safe\n", "const url = 'http://x';"),
        ("a.yml", "# safe\nargs: --strict # safe\n", "args: --strict"),
        ("a.sql", "/* safe\n*/ CHECK (n > 0) -- safe\n", "CHECK (n > 0)"),
    ],
)
def test_only_code_is_left_and_every_line_keeps_its_number(path, text, code):
    left = without_comments(path, text)

    assert (" ".join(left.split()), left.count("\n")) == (code, text.count("\n"))
