from checks.run import run_checks
from integrations.git.patch import open_patch
from tests.checks.samples import github_token, key_body, noise, pem

CONFLICT = "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> change\n"
RISKY = """\
import subprocess

def run(db, name, seen=[]):
    subprocess.run("ls", shell=True)
    subprocess.run(f"ls {name}", shell=True)  # noqa
    db.execute(f"SELECT * FROM users WHERE name = '{name}'")
    return missing
"""


async def hits(source, excluded=()):
    return [(hit.path, hit.line, hit.check, hit.strength) for hit in await run_checks(source, excluded)]


async def test_a_new_secret_is_a_certain_finding_that_does_not_repeat_it(change):
    token = github_token()
    found = await run_checks(await change({}, {"a.py": f'a = {{"{token}": 1, "{token}": 2}}\nb = {token}\n'}), ())
    secret = next(hit for hit in found if hit.check == "secret/github-token")
    assert (secret.strength, secret.severity, secret.specialist) == ("certain", "critical", "security")
    assert {"ruff/F601", "ruff/F821"} < {hit.check for hit in found}
    assert token[4:] not in repr(found)


async def test_a_secret_that_only_moved_is_not_new(change):
    before = {"a.txt": f"{github_token(1)}\nold {github_token(2)}\n"}
    assert await hits(await change(before, {"a.txt": f"new {github_token(2)}\n", "b.txt": github_token(1)})) == []


async def test_test_keys_and_passwords_are_only_leads(change):
    files = {"id.pem": pem(key_body(1)), "tests/id.pem": pem(key_body(2)), "url.txt": f"db://app:{noise(9)}@db"}
    assert await hits(await change({}, files)) == [
        ("id.pem", 2, "secret/private-key", "certain"),
        ("tests/id.pem", 2, "secret/private-key", "loose"),
        ("url.txt", 1, "secret/url-password", "loose"),
    ]


async def test_a_conflict_is_reported_once_and_an_underline_never(change):
    source = await change({}, {"a.py": CONFLICT, "a.rst": "Install\n=======\n"})
    assert await hits(source) == [("a.py", 1, "conflict-markers", "certain")]


async def test_excluded_files_get_only_the_certain_checks(change):
    files = {"a.lock": CONFLICT, "b.py": f'{RISKY}a = "{github_token()}"\nb = "db://app:{noise(9)}@db"\n'}
    assert await hits(await change({}, files), excluded=files) == [
        ("a.lock", 1, "conflict-markers", "certain"),
        ("b.py", 8, "secret/github-token", "certain"),
    ]


async def test_a_file_is_blamed_only_if_it_parsed_before(change):
    before = {"a.json": "[\n1\n]\n", "old.py": "print 1\n"}
    after = {"a.json": "[\n1\n", "old.py": "print 2\n", "new.go": "package a; func {\n", "tests/bad.json": "{"}
    assert await hits(await change(before, after)) == [
        ("a.json", 2, "syntax", "precise"),
        ("new.go", 1, "syntax", "loose"),
        ("tests/bad.json", 1, "syntax", "loose"),
    ]


async def test_the_change_cannot_silence_ruff(change):
    files = {"venv/a.py": RISKY, "ruff.toml": 'exclude = ["*"]\n'}
    assert await hits(await change({}, files)) == [
        ("venv/a.py", 3, "ruff/B006", "precise"),
        ("venv/a.py", 5, "ruff/S602", "precise"),
        ("venv/a.py", 6, "ruff/S608", "precise"),
        ("venv/a.py", 7, "ruff/F821", "precise"),
    ]


async def test_old_flaws_are_left_alone_and_risks_in_tests_are_loose(change):
    source = await change({"a.py": RISKY}, {"a.py": RISKY + "b = 1\n", "test_a.py": RISKY})
    assert [(path, strength) for path, _, _, strength in await hits(source)] == [
        ("test_a.py", strength) for strength in ("precise", "loose", "loose", "precise")
    ]


async def test_a_file_too_deep_for_the_checkers_costs_only_its_own_leads(change):
    source = await change({}, {"deep.py": "a = " + "(" * 50_000 + ")" * 50_000, "b.py": "missing()\n"})
    assert ("b.py", 1, "ruff/F821", "precise") in await hits(source)


async def test_a_bare_patch_gets_no_parse_checks():
    _, source = open_patch(f"--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+f('{github_token()}'\n".encode(), "a.patch")
    assert await hits(source) == [("a.py", 1, "secret/github-token", "certain")]
