"""Who reads a change to a lock file, what it costs, and what comes of it."""

import pytest

from review.dependency import Listing
from review.diff import MAX_FILE_BYTES, FileDiff
from review.policy.triage import rule_edits, triage
from review.rules import Rules
from tests.checks.locks import ELSEWHERE, HOME, Pin, cargo, npm, uv
from tests.checks.samples import github_token
from tests.fakes.model import Tools, finding, report
from tests.stories import SOUND

LOCK = "package-lock.json"
KEPT, PAD, OLDER = Pin("kept", "1.0.0"), Pin("pad", "1.9.0"), Pin("pad", "1.2.0", ELSEWHERE)


def listed(review):
    return [(change["name"], change["kind"], change["before"], change["after"]) for change in review["dependencies"]]


def test_security_alone_reads_a_downgrade_from_another_registry_and_can_block_it(tercet, model, shop):
    hidden = ("kq83jfLs02mZp", "zr71hdPq55")
    after = npm(KEPT, OLDER).replace(ELSEWHERE, f"{hidden[0]}@{ELSEWHERE}").replace("0.tgz", f"0.tgz?token={hidden[1]}")
    base = shop.commit({LOCK: npm(KEPT, PAD), ".gitattributes": f"{LOCK} linguist-generated\n"})
    shop.commit({LOCK: after})

    def quoting(call):
        [line] = [row.partition("+")[2] for row in call.shared.split("\n") if "+ " in row and ELSEWHERE in row]
        return {"score": 5, "findings": [finding(LOCK, line)]}

    model.on("security", [Tools(("read_file", {"path": LOCK})), quoting])
    review = tercet.review(shop.path, "--base", base)

    assert listed(review) == [
        ("pad", "source", f"https://{HOME}", f"https://{ELSEWHERE}"),
        ("pad", "down", "1.9.0", "1.2.0"),
    ]
    assert {call.role for call in model.calls} == {"security", "verifier"}
    assert ("@@ pad goes down from 1.9.0 to 1.2.0" in model.calls[0].shared, "kept" in model.calls[0].shared) == (
        True,
        False,
    )
    [found] = review["findings"]
    assert (review["verdict"], ELSEWHERE in after.split("\n")[found["line"] - 1]) == ("REQUEST_CHANGES", True)
    assert not any(secret in str(review) + call.text for secret in hidden for call in model.calls)


def test_an_upgrade_costs_nothing_and_an_added_package_one_small_call(tercet, model, shop):
    base = shop.commit({"uv.lock": uv(PAD), "Cargo.lock": cargo(PAD)})
    shop.commit({"uv.lock": uv(Pin("pad", "2.0"))})
    review = tercet.review(shop.path, "--base", base)
    assert (review["status"], listed(review), model.calls) == ("skipped", [("pad", "up", "1.9.0", "2.0")], [])

    shop.commit({"Cargo.lock": cargo(PAD, KEPT)})
    assert tercet.review(shop.path, "--base", base)["verdict"] == "APPROVE"
    [call] = model.calls
    assert (call.role, f"kept 1.0.0 is added, from https://{HOME}" in call.shared) == ("security", True)


def test_with_no_model_nothing_odd_in_a_lock_file_passes(tercet, shop):
    large = uv(PAD) + "# padding\n" * (MAX_FILE_BYTES // 10)
    base = shop.commit({LOCK: npm(KEPT, PAD), "uv.lock": large, "Cargo.lock": cargo(PAD), "toy/Cargo.lock": cargo(PAD)})
    shop.write({LOCK: None, "uv.lock": large.replace(PAD.hash, KEPT.hash), "Cargo.lock": "[[package"})
    moved = npm(KEPT, PAD._replace(version="1.8.0")).replace('"shop"', f'"{github_token()}"')
    shop.write({"npm-shrinkwrap.json": "\ufeff" + moved, "toy/Cargo.lock": cargo(OLDER)})
    shop.git("add", "--all")
    shop.git("update-index", "--add", "--cacheinfo", f"160000,{'b' * 40},library")
    shop.git("commit", "--quiet", "--message", "Change")

    review = tercet.review(shop.path, "--base", base, "--head", "change", "--model", "none", "--exclude", "toy/")

    assert [change[:2] for change in listed(review)] == [("pad", "hash"), ("pad", "down"), ("library", "added")]
    secret, down, changed = (found["quote"].strip() for found in review["findings"])
    assert (secret.startswith('"name": "[masked'), down, KEPT.hash in changed) == (True, '"version": "1.8.0",', True)
    unread = {file["path"]: file["reason"] for file in review["files"] if file["state"] == "unreviewed"}
    assert (unread.keys(), "does not parse" in unread["Cargo.lock"]) == ({"Cargo.lock", "library"}, True)


def test_security_reads_the_lines_of_a_lock_file_that_a_patch_holds_in_part(tercet, model, shop):
    base = shop.commit({LOCK: npm(KEPT, PAD)})
    shop.commit({LOCK: npm(KEPT, OLDER), "Cargo.lock": cargo(PAD)})
    moved = "diff --git a/lib b/lib\nindex aaaaaaa..bbbbbbb 160000\n--- a/lib\n+++ b/lib\n@@ -1 +1 @@\n"
    moved += f"-Subproject commit {'a' * 40}\n+Subproject commit {'b' * 40}\n"
    model.on("security", report(finding(LOCK, '"version": "1.2.0"')))
    review = tercet.review("--diff", "-", stdin=f"{shop.git('diff', base)}\n{moved}")
    assert listed(review) == [("lib", "moved", "a" * 12, "b" * 12), ("pad", "added", None, "1.9.0")]
    assert (review["verdict"], "a patch holds only part of it" in str(review["notices"])) == ("REQUEST_CHANGES", True)


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        (LOCK, "old.lock", ["removed"]),
        (LOCK, f"{LOCK}.bak", ["removed"]),
        (LOCK, f"docs/{LOCK}", ["added", "removed"]),
        (f"fixtures/{LOCK}", "npm-shrinkwrap.json", ["added", "removed"]),
        ("old.lock", LOCK, ["added"]),
        (LOCK, "npm-shrinkwrap.json", []),
    ],
)
def test_a_moved_lock_file_is_read_as_deleted_and_added(tercet, model, shop, old, new, kinds):
    base = shop.commit({old: npm(PAD)})
    shop.commit({old: None, new: npm(PAD)})
    review = tercet.review(shop.path, "--base", base)
    assert [change[1] for change in listed(review)] == kinds
    assert any(call.role == "security" and "pad 1.9.0 is" in call.shared for call in model.calls) == bool(kinds)

    patched = tercet.review("--diff", "-", stdin=shop.git("diff", "-M", base) + "\n")
    assert [file["state"] for file in patched["files"]] == ["unreviewed" if kinds else "excluded"]


def test_a_move_hides_neither_a_downgrade_nor_an_edit(tercet, model, shop):
    base = shop.commit({LOCK: npm(KEPT, PAD), "Cargo.lock": cargo(KEPT, PAD)})
    shop.write({LOCK: None, f"web/{LOCK}": npm(KEPT, PAD._replace(version="1.2.0"))})
    shop.commit({"Cargo.lock": None, "build.py": cargo(KEPT, PAD) + "launch()\n"})
    assert ("pad", "down", "1.9.0", "1.2.0") in listed(tercet.review(shop.path, "--base", base))
    assert any("launch()" in call.shared for call in model.calls)


@pytest.mark.parametrize("path", ["vendor/lib", "third_party/lib"])
def test_only_the_team_can_exclude_a_submodule(path):
    diff = [FileDiff(path, "modified", content="submodule")]
    states = [triage(diff, rules, "")[0] for rules in (Rules(), Rules(exclude=(path,)))]
    assert [(file.state, file.readable) for file in states] == [("unreviewed", False), ("excluded", False)]


def test_a_push_has_the_list_read_again_only_if_it_changes_the_list(daemon, model, repo):
    pull = repo.open_pull({LOCK: npm(PAD)})

    def readings():
        daemon.poll()
        return sum(call.role == "security" and "pad 1.9.0 is added" in call.shared for call in model.calls)

    assert readings() == 1
    pull.push(SOUND)
    assert readings() == 1
    pull.push({LOCK: npm(PAD, KEPT)})
    assert readings() == 2


@pytest.mark.parametrize("listing", [Listing(fault="it is too large"), Listing(left_off=("down",))])
def test_a_lock_file_that_can_be_neither_listed_nor_read_goes_to_a_person(listing):
    [file] = triage([FileDiff(LOCK, "modified", content="too_large")], Rules(), "", locks={LOCK: listing})
    assert (file.state, file.readable, "larger than" in file.reason) == ("unreviewed", False, False)


@pytest.mark.parametrize("path", [".github/copilot-instructions.md", ".cursorrules", "web/.cursor/rules/a/style.mdc"])
def test_an_edit_to_an_editors_guide_is_read_and_pointed_out(path):
    diff = [FileDiff(path, "modified")]
    assert (triage(diff, Rules(exclude=("*",)), "")[0].readable, len(rule_edits(diff))) == (True, 1)
