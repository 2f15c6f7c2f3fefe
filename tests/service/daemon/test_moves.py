"""What findings and people's decisions do when the code around them moves."""

import pytest

from tests.fakes.model import finding, report, rule
from tests.stories import BUG, BUGGY, INJECTION, SOUND, VULNERABLE, gate, said, summary, threads, verdicts

LINE = "    return sum(prices) / len(prices)\n"
ZERO = "    return 0\n"


@pytest.fixture
def daemon(daemon):
    daemon.env |= {"TERCET_MODE": "gate", "TERCET_SEND_APPROVALS": "true"}
    return daemon


def shows(daemon, pull):
    daemon.poll()
    return gate(pull)[-1]


def two(preview, checkout):
    return {"stats.py": f"def preview(prices):\n{preview}\n\ndef checkout(prices):\n{checkout}"}


@pytest.mark.parametrize("race", [False, True])
def test_a_dismissal_stays_in_its_function_even_when_it_races_a_push(daemon, repo, model, race):
    repo.push(two(ZERO, ZERO))
    model.on("quality", report(BUG))
    pull = repo.open_pull(two(LINE, ZERO))
    assert shows(daemon, pull) == "failure"
    pull.reply(threads(pull)[0], "/tercet dismiss A preview is never empty.")
    if not race:
        assert shows(daemon, pull) == "success"
    pull.push(two(ZERO, LINE))
    daemon.poll()
    assert shows(daemon, pull) == "failure"


def test_dismissal_ends_when_its_function_is_deleted(daemon, repo, model):
    repo.push(two(ZERO, ZERO))
    model.on("quality", report(BUG))
    pull = repo.open_pull(two(LINE, ZERO))
    daemon.poll()
    pull.reply(threads(pull)[0], "/tercet dismiss A preview is never empty.")
    assert shows(daemon, pull) == "success"
    pull.push({"stats.py": f"def checkout(prices):\n{LINE}"})
    assert shows(daemon, pull) == "failure"


def test_dismissal_in_yaml_stays_in_its_block(daemon, repo, model):
    def conf(a, b):
        return {"deploy.yml": f"staging:\n  host: s\n{a}\nproduction:\n  host: p\n{b}"}

    bad = "  require_login: false\n"
    repo.push(conf("", ""))
    model.on(
        "security",
        report(finding("deploy.yml", bad.strip(), line=3, severity="critical", title="Login is off"), score=1),
    )
    pull = repo.open_pull(conf(bad, ""))
    assert shows(daemon, pull) == "pending"
    pull.reply(threads(pull)[0], "/tercet dismiss Only staging.", "maintainer")
    assert shows(daemon, pull) == "success"
    pull.push(conf("", bad))
    assert shows(daemon, pull) == "pending"


def test_dismissed_static_finding_stays_in_its_function(daemon, repo, model):
    repo.push(two(ZERO, ZERO) | {".tercet.yml": "rules:\n  - pattern: skip_auth\n    message: Do not skip auth.\n"})
    bad = "    return skip_auth(prices)\n"
    pull = repo.open_pull(two(bad, ZERO))
    assert shows(daemon, pull) == "failure"
    for thread in threads(pull):
        pull.reply(thread, "/tercet dismiss A preview is public.", "maintainer")
    assert shows(daemon, pull) == "success"
    pull.push(two(ZERO, bad))
    assert shows(daemon, pull) == "failure"


def test_dropping_a_file_from_the_change_rereads_what_passed_with_it(daemon, repo, model):
    code = {"users.py": "def verified(db):\n    return db.query('SELECT email_verified FROM accounts')\n"}
    flaw = finding(
        "users.py",
        "return db.query('SELECT email_verified FROM accounts')",
        line=2,
        title="No migration adds the column",
    )
    model.on("quality", lambda call: None if "ADD COLUMN" in call.text else report(flaw)(call))
    pull = repo.open_pull(
        code | {"migrations/0007_flag.sql": "ALTER TABLE accounts ADD COLUMN email_verified boolean;\n"}
    )
    assert shows(daemon, pull) == "success"
    pull.push({"migrations/0007_flag.sql": None})
    assert shows(daemon, pull) == "failure"


def test_a_callee_with_the_callers_name_is_related(daemon, repo, model):
    api = {"api.py": "import store\n\n\ndef delete(request):\n    return store.delete(request.user, request.id)\n"}
    safe = {"store.py": "def delete(user, key):\n    user.must_own(key)\n    return key\n"}
    bare = {"store.py": "def delete(user, key):\n    return key\n"}
    flaw = finding("api.py", "return store.delete(request.user, request.id)", line=5, title="Nobody checks the owner")
    model.on("quality", lambda call: None if "must_own" in call.text else report(flaw)(call))
    pull = repo.open_pull(api | safe)
    assert shows(daemon, pull) == "success"
    pull.push(bare)
    assert shows(daemon, pull) == "failure"


def test_one_of_two_like_findings_is_fixed(daemon, repo, model):
    repo.push(two(ZERO, ZERO))
    model.on("quality", [report(BUG, BUG | {"line": 6}), None])
    pull = repo.open_pull(two(LINE, LINE))
    daemon.poll()
    assert len(threads(pull)) == 2
    pull.push(two("    return fmean(prices or [0])\n", LINE))
    daemon.poll()
    assert [one["line"] for one in daemon.show(pull)["findings"]] == [6]


def test_a_skip_label_does_not_lift_a_leads_refusal(daemon, repo):
    repo.push({".tercet.yml": "skip_labels: [trivial]\n"})
    pull = repo.open_pull(SOUND)
    daemon.poll()
    pull.comment(f"/tercet request-changes {pull.head} Not before the release.", "maintainer")
    assert shows(daemon, pull) == "failure"
    pull.edit(labels=["trivial"])
    assert shows(daemon, pull) == "failure"


def test_shadow_to_advise_has_a_summary_for_its_approval_and_label(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    good, bad = repo.open_pull(SOUND), repo.open_pull(VULNERABLE)
    daemon.poll(TERCET_MODE="shadow")
    daemon.poll(TERCET_MODE="advise")
    assert (verdicts(good), bad.labels) == (["APPROVED"], ["tercet:needs-human"])
    assert ("Approved" in summary(good), "Needs a person" in summary(bad)) == (True, True)


def test_a_finding_refuted_after_revise_has_its_thread_closed(daemon, repo, model):
    model.on("security", report(INJECTION, score=1))
    pull = repo.open_pull(VULNERABLE)
    daemon.poll()
    model.on("verifier", rule("refuted", evidence="def find(db, term):"))
    pull.comment(f"/tercet revise {pull.head} term is a constant.", "maintainer")
    assert shows(daemon, pull) == "success"
    assert (threads(pull)[0].resolved, pull.inline[-1].body.split("\n")[0]) == (True, "Withdrawn after another look.")


def test_a_retarget_does_not_say_fixed(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(BUGGY)
    repo.force_push(pull.head, "stack")
    pull.push(SOUND)
    assert shows(daemon, pull) == "failure"
    pull.retarget("stack")
    daemon.poll()
    assert pull.inline[-1].body.startswith("No longer part of the change")


def test_a_rebase_over_another_key_of_a_json_file_is_free(daemon, repo, model):
    def package(version, last):
        keys = "".join(f'  "k{n}": {n},\n' for n in range(20))
        return {"package.json": f'{{\n  "version": "{version}",\n{keys}  "main": "{last}"\n}}\n'}

    repo.push(package("1.0.0", "a.js") | {".tercet.yml": "sensitive: [package.json]\n"})
    pull = repo.open_pull(package("1.0.0", "b.js"))
    daemon.poll()
    pull.comment(f"/tercet approve {pull.head}", "maintainer")
    assert shows(daemon, pull) == "success"
    model.calls.clear()
    repo.push(package("1.0.1", "a.js"))
    pull.rebase()
    assert (shows(daemon, pull), len(model.calls)) == ("success", 0)


def test_an_edit_is_no_fix_because_old_code_has_the_same_line(daemon, repo, model):
    repo.push(two(ZERO, LINE))
    worse = "    return float(sum(prices)) / len(prices)\n"
    model.on("quality", report(BUG))
    pull = repo.open_pull(two(LINE, LINE))
    assert shows(daemon, pull) == "failure"
    model.on("quality", report(BUG | {"quote": worse.strip()}))
    pull.push(two(worse, LINE))
    assert shows(daemon, pull) == "failure"
    assert ([body for body in said(pull) if "Fixed in" in body], len(threads(pull))) == ([], 1)


def test_a_leads_refusal_outlasts_a_rebase(daemon, repo):
    steps = "".join(f"    step_{n}()\n" for n in range(12))
    jobs = f"def first():\n{steps}"
    repo.push({"jobs.py": jobs})
    pull = repo.open_pull({"jobs.py": jobs.replace("step_11()", "step_11(1)")})
    daemon.poll()
    pull.comment(f"/tercet request-changes {pull.head} Never pass 1.", "maintainer")
    assert shows(daemon, pull) == "failure"
    repo.push({"jobs.py": jobs.replace("step_0()", "begin()")})
    pull.rebase()
    assert shows(daemon, pull) == "failure"


def test_a_dismissal_outlasts_a_rename_of_its_function(daemon, repo, model):
    model.on("quality", report(BUG))
    pull = repo.open_pull(two(LINE, ZERO))
    daemon.poll()
    pull.reply(threads(pull)[0], "/tercet dismiss A preview is never empty.")

    pull.push({"stats.py": two(LINE, ZERO)["stats.py"].replace("preview", "estimate")})

    assert (shows(daemon, pull), len(threads(pull))) == ("success", 1)


def actions(*names, unchecked=None):
    steps = ["log", "lock", "load", "require_admin", "save", "unlock", "flush"]
    bodies = {name: [step for step in steps if (name, step) != (unchecked, "require_admin")] for name in names}
    return {"admin.py": "\n\n".join(f"def {n}(u):\n" + "".join(f"    {s}(u)\n" for s in bodies[n]) for n in names)}


@pytest.mark.parametrize(("unchecked", "expected"), [("cancel", ("success", 1)), ("refund", ("pending", 2))])
def test_a_removed_check_belongs_to_the_function_that_now_lacks_it(daemon, repo, model, unchecked, expected):
    """Once two like functions change places, git shows the line as removed from the other."""
    repo.push(actions("refund", "cancel"))
    removed = finding("admin.py", "require_admin(u)", line=900, severity="critical", title="Anyone can do this")
    model.on("security", report(removed, score=1))
    pull = repo.open_pull(actions("refund", "cancel", unchecked="cancel"))
    daemon.poll()
    pull.reply(threads(pull)[0], "/tercet dismiss Customers may cancel.", "maintainer")
    assert shows(daemon, pull) == "success"

    pull.push(actions("cancel", "refund", unchecked=unchecked))

    assert (shows(daemon, pull), len(threads(pull))) == expected
