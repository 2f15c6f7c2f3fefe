from base64 import b64encode, encodebytes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.secrets import MASK_MARK, mask
from tests.checks.samples import PROVIDER_SECRETS, github_token, key_body, noise, pem


@pytest.mark.parametrize(("kind", "secret"), PROVIDER_SECRETS, ids=[kind for kind, _ in PROVIDER_SECRETS])
def test_a_providers_secret_is_masked_under_its_name(kind, secret):
    masked = mask(f'connect("{secret}")')
    assert MASK_MARK + kind in masked
    assert secret[-12:] not in masked
    assert masked.endswith(']")')


@pytest.mark.parametrize(
    "text",
    [
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-key-goes-here-" + "0" * 30,
        "postgres://app:${DB_PASSWORD}@db/app",
        "postgres://user:password@localhost/app",
        "http://localhost:8080/@scope/name",
        "token = read_token_from_v1_or_v2_store(path)",
        'SECRET_NAME = "database-password"',
        f'commit = "{noise(40, "0123456789abcdef")}"',
        pem(["..."]),
        pem(["X" * 64]),
    ],
)
def test_placeholders_and_ordinary_code_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\\n", " ", '\\n" +\n    "', "\n# "])
def test_a_private_key_is_masked_however_it_is_quoted(separator):
    masked = mask(pem(key_body(), separator) + "after = 1")
    assert not any(line[-12:] in masked for line in key_body())
    assert masked.endswith("after = 1")


@pytest.mark.parametrize(
    "place", ["postgres://app:{}@db/app", "smtp://bob@corp.com:{}@mail", 'DB_PASSWORD = "{}"', "password: {}"]
)
def test_a_passwords_mask_does_not_help_to_guess_it(place):
    first, second = (mask(place.format(noise(30, seed=seed))) for seed in (1, 2))
    assert first == second
    assert MASK_MARK in first


@pytest.mark.parametrize("name", ["DB_PASSWORD=", "password: ", "//npm.corp.test/:_authToken="])
def test_a_short_password_is_masked_without_quotes(name):
    assert mask(f"{name}Xk29fjq0Lmz8").startswith(name + MASK_MARK)


PIECES = [github_token(), pem(key_body()), *pem(key_body()[-3:]).split(), noise(20), "token=", "a://b:", "@c"]
PIECES += [b64encode(github_token().encode()).decode(), encodebytes(pem(key_body()).encode()).decode(), '\\"', "\\"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, "\n", " ", '"', "\\n"]) | st.text(max_size=3), max_size=12).map("".join))
def test_masking_keeps_the_lines_and_is_idempotent(text):
    masked = mask(text)
    assert masked.count("\n") == text.count("\n")
    assert mask(masked) == masked
