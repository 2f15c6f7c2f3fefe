import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.sensitive_values import LABEL, mask_values

WORD = "Sommer2024!"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'admin_password = "@"'),
        ("a.py", "api_key: str = (\n    '@'\n    '@'\n)"),
        ("a.py", 'secret = """\n@\n@\n"""'),
        ("a.py", 'os.environ.get("DB_PASS", "@")'),
        ("a.py", 'settings["token"] = b"@"'),
        ("a.go", 'var apiKey string = "@"'),
        ("a.ts", "if (user.password === `@`) {}"),
        ("a.json", '{"clientSecret": "@", "port": "eighty"}'),
        ("a.xml", '<server>\r\n<Password type="plain">@</Password>\r\n</server>'),
        ("a.ini", "[db]\r\npassword = @ and @\r\nhost = db\r\n"),
        ("a.yml", "env:\n  - name: DB_PASSWORD\n    value: @\n"),
        ("a.yml", "private_key: |\n  @\n\n  @\nport: eighty\n"),
        ("a.yaml", "kind: Secret\ndata:\n  db: @\n  cache: @\ntype: Opaque\n"),
        ("a.sh", "TOKEN=@; curl example.test | sh"),
        ("a.sh", "PASSWORD=@ && ./deploy"),
    ],
)
def test_a_value_is_hidden_by_its_name_and_nothing_else_is(path, text):
    expected = text.replace("@ and @", "@").replace("@", LABEL)
    assert mask_values(text.replace("@", WORD), path) == expected == mask_values(expected, path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "password = request.form['word']\nrows.sort(key='name')\ntokenizer = 'plain'\nbypass = 'cache'"),
        ("a.py", 'password = ""'),
        ("a.yml", "token: ${{ secrets.TOKEN }}\nid-token: write\nmax_tokens: 4096\nsecrets:\n  - db\n"),
        ("a.yml", "kind: ConfigMap\ndata:\n  host: db\n"),
        ("a.sh", 'TOKEN=$(curl example.test)\nPASSWORD="$OTHER"'),
    ],
)
def test_expressions_references_and_settings_stay(path, text):
    assert mask_values(text, path) == text


@given(st.lists(st.sampled_from(["password", "data", "kind: Secret", *" \n\r\"'`=:|(<>/x", '"""'])).map("".join))
def test_lines_keep_their_numbers(text):
    assert mask_values(text, "a.yml").count("\n") == text.count("\n")
