"""Secrets under base64 or JSON's escapes, in binary files, and those that are no secret."""

import json
import textwrap
from base64 import b64encode, urlsafe_b64encode

import pytest

from checks.leaks import secret_hits
from checks.masking import MaskedSource
from checks.secrets import MASK_MARK, mask
from review.rules import Rules
from tests.checks.samples import PROVIDER_SECRETS, github_token, key_body, noise, pem

TOKEN, KEY, PASSWORD, GOOGLE_KEY = github_token(), pem(key_body()), "s3cr" + noise(14), "AIza" + noise(35)


def encoded(text, width=None, separator="\n    "):
    whole = b64encode(text.encode()).decode()
    return separator.join(textwrap.wrap(whole, width)) if width else whole


def shows(text, secret):
    return any(secret[start : start + 12] in text for start in range(len(secret) - 11))


async def hits(change, files, before=None, **rules):
    return await secret_hits(await change(before or {}, files), Rules(**rules))


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("github-token", encoded(TOKEN)),
        ("github-token", encoded(f"{TOKEN}\n").rstrip("=")),
        ("github-token", encoded(f"robot:{TOKEN}")),
        ("github-token", "v1-" + urlsafe_b64encode(f"???>>> {TOKEN}".encode()).decode()),
        ("github-token", encoded(f"# {'settings ' * 5}\nTOKEN={TOKEN}\nDEBUG=1\n", 76)),
        ("private-key", encoded(KEY)),
        ("private-key", encoded(KEY, 64)),
        ("private-key", encoded(KEY, 76, "\\n")),
        ("private-key", encoded(json.dumps({"type": "service_account", "private_key": KEY}))),
    ],
    ids=lambda value: value[:12],
)
async def test_a_secret_under_base64_is_found_once_and_masked(change, kind, value):
    source = await change({}, {"secret.yml": f"data:\n  token: {value}\ntype: Opaque\n"})
    [hit] = await secret_hits(source, Rules())
    assert (hit.check, hit.severity, hit.line) == (f"secret/{kind}", "critical", 2)
    masked = MaskedSource(source)
    text = await masked.read("secret.yml")
    assert not shows(text + repr(await masked.diff()), "".join(value.split()))
    assert (text.endswith("]\ntype: Opaque\n"), text.count("\n"), mask(text)) == (True, value.count("\n") + 3, text)


@pytest.mark.parametrize(("kind", "secret"), PROVIDER_SECRETS, ids=[kind for kind, _ in PROVIDER_SECRETS])
def test_every_providers_secret_is_masked_under_base64(kind, secret):
    assert mask(f"value: {encoded(secret)}").startswith(f"value: {MASK_MARK}{kind}")


async def test_each_secret_in_one_encoded_file_is_its_own_finding_with_its_usual_fingerprint(change):
    settings = f"A={TOKEN}\nB={github_token(2)}\n{KEY}"
    plain, hidden = [await hits(change, {"a.yml": text}) for text in (settings, f"secret: {encoded(settings)}")]
    assert len(plain) == 3
    assert [hit.leak for hit in hidden] == [hit.leak for hit in plain]


@pytest.mark.parametrize("text", [encoded("Nothing here is a secret at all."), noise(4000), encoded("ghp_" + "x" * 36)])
def test_other_base64_stays(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "escape",
    [
        json.dumps,
        lambda code: json.dumps(json.dumps(code)),
        lambda code: json.dumps(code).replace("/", "\\/"),
        lambda code: json.dumps(code).replace('\\"', "\\u0022").replace("=", "\\u003d").replace("'", "\\u0027"),
    ],
    ids=["once", "twice", "slashes", "unicode"],
)
@pytest.mark.parametrize(
    "code",
    ['db_password = "{}"\n', "db_password\t= '{}'", '{{"api_key": "{}"}}', "x\nurl = 'postgres://app:{}@db/app'"],
)
def test_a_password_in_a_json_string_is_masked_as_in_source(escape, code):
    assert MASK_MARK in mask(code.format(PASSWORD))
    assert mask(escape(code.format(PASSWORD))) == escape(mask(code.format(PASSWORD)))


def test_a_backslash_in_a_password_is_not_taken_for_an_escape():
    assert mask('password = "a1b2\\nc3d4e5"') == 'password = "[masked password]"'


def test_a_notebooks_password_does_not_reach_the_model(tercet, shop, model):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": [f'db_password = "{PASSWORD}"\n']}
    shop.commit({"load.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1)})
    tercet.review(shop.path)
    assert "db_password" in model.calls[0].text
    assert not any(PASSWORD in call.text for call in model.calls)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app/google-services.json", '{"api_key": [{"current_key": "%s"}]}'),
        ("ios/GoogleService-Info.plist", "<key>API_KEY</key>\n<string>%s</string>"),
        ("src/firebase.js", 'initializeApp({\n  apiKey: "%s",\n  authDomain: "shop.firebaseapp.com",\n})'),
        ("index.html", '<script src="https://maps.googleapis.com/maps/api/js?key=%s"></script>'),
        ("AndroidManifest.xml", '<meta-data android:name="com.google.android.geo.API_KEY"\n  android:value="%s"/>'),
        (".env", "NEXT_PUBLIC_FIREBASE_API_KEY=%s"),
    ],
)
async def test_a_key_that_is_public_by_design_is_not_critical(change, path, text):
    [hit] = await hits(change, {path: text % GOOGLE_KEY})
    assert (hit.strength, hit.severity) == ("loose", "suggestion")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("google-services.json", json.dumps({"private_key": KEY})),
        ("google-services.json", json.dumps({"current_key": TOKEN})),
        ("server.js", f'new Gemini({{apiKey: "{GOOGLE_KEY}"}})'),
        ("src/firebase.js", f'const geminiKey = "{GOOGLE_KEY}"\nconst authDomain = "shop.firebaseapp.com"'),
    ],
    ids=["key", "token", "server", "beside"],
)
async def test_a_secret_beside_a_public_key_is_still_critical(change, path, text):
    assert [hit.severity for hit in await hits(change, {path: text})] == ["critical"]


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.parametrize("path", ["bin/deploy", "logo.gif", "app.mts"])
def test_a_key_in_a_binary_file_is_found(tercet, shop, path, committed):
    (shop.commit if committed else shop.write)({path: f"GIF89a # {chr(0) * 40}\nexport TOKEN={TOKEN}\n"})
    for command in ["review", "audit"] if path == "app.mts" else ["review"]:
        [found] = tercet(command, shop.path, "--format", "json").json["findings"]
        assert (found["path"], found["line"], found["severity"]) == (path, 2, "critical")
        assert found["quote"].startswith("export TOKEN=[masked github-token ")


def test_a_team_allows_a_secret_by_path_or_fingerprint_on_the_base_branch_only(tercet, shop, model):
    files = {"samples/a.txt": github_token(1), "b.txt": f"{github_token(2)} {github_token(3)}"}
    shop.commit(files)
    first, second, third = sorted(tercet.review(shop.path)["findings"], key=lambda found: found["path"])
    assert first["fingerprint"] in first["message"]
    rules = {".tercet.yml": f"allow_secrets: [samples/, {first['fingerprint'].upper()}]\n"}

    shop.commit(rules)
    assert len(tercet.review(shop.path)["findings"]) == 3

    shop.switch("main")
    shop.commit(rules)
    shop.switch("change")
    assert [found["fingerprint"] for found in tercet.review(shop.path)["findings"]] == [second["fingerprint"]]
    assert third["path"] == "samples/a.txt"
    assert not any(shows(call.text, github_token(seed)) for call in model.calls for seed in (1, 2, 3))


@pytest.mark.parametrize("place", ["postgres://app:{}@db/app", 'DB_PASSWORD = "{}"', 'secret = "{}"'])
async def test_a_weak_passwords_fingerprint_does_not_depend_on_it(change, place):
    [one], [other] = [await hits(change, {"a.py": place.format(weak)}) for weak in ("summer2026x1", "winter2025y2")]
    assert one.but(leak=None) == other.but(leak=None)
    assert one.leak.fingerprint == other.leak.fingerprint
    assert one.leak.identity != other.leak.identity
    assert await hits(change, {"a.py": place.format("summer2026x1")}, allow_secrets=[one.leak.fingerprint]) == []
