import re

from tests.checks.samples import github_token
from tests.fakes.model import Tools, finding, report, rule
from tests.stories import AVERAGE, BUG, BUGGY, VULNERABLE, threads

GUARD = "    assert prices, 'the cart is empty'"
RETURN = "    return sum(prices) / len(prices)"


def edit(path, old, new):
    return {"path": path, "old": old, "new": new}


def fixing(*fixes):
    """Each fix is a word in the titles of its findings, and then its edits."""

    def answer(call):
        titles = dict(re.findall(r'<finding id="(\w+)".*\n> (.*)', call.task))
        named = (([each for each in titles if re.search(word, titles[each])], edits) for word, *edits in fixes)
        return {"fixes": [{"findings": ids, "edits": edits} for ids, edits in named if ids]}

    return answer


def by_title(review):
    return {found["title"]: found for found in review["findings"] + review["set_aside"]}


def test_one_call_fixes_several_findings_and_git_applies_the_diffs(tercet, model, shop, tmp_path):
    token = github_token()
    config = f'TOKEN = "{token}"\r\nRETRIES = 0\r\nDELAY = 1'
    base = shop.commit({"config.py": config, "package-lock.json": "{}\n"})
    imports = "from decimal import (\n    Decimal,\n)\n" + "LIMIT = 1\n" * 30
    go = "package a\n\nfunc f() {\n\tsend(nil)\n}\n"
    shop.commit({"stats.py": imports + AVERAGE, "cart.py": "def checkout(prices):\n    pass\n    pay()\n", "a.go": go})
    removed = finding("cart.py", GUARD, line=2, title="The guard is gone")
    model.on("quality", report(BUG, removed, finding("a.go", "send(nil)", line=4, title="Sends nil")))
    sound = [
        ("zero", edit("stats.py", RETURN, "return mean(prices)"), edit("config.py", "DELAY = 1", "DELAY = 2")),
        ("guard", edit("cart.py", "    pass", GUARD)),
    ]
    careless = ("nil", edit("package-lock.json", "{}", "[]"))
    careful = ("nil", edit("a.go", "\tsend(nil)", "    if ok {\n        send(x)\n    }"))
    model.on("fixer", [Tools(("read_file", {"path": "config.py"})), fixing(*sound, careless), fixing(*sound, careful)])

    review = tercet.review(shop.path, "--base", base)

    calls, found = [call for call in model.calls if call.role == "fixer"], by_title(review)
    [verifier] = (call for call in model.calls if call.role == "verifier")
    assert GUARD.strip() in verifier.task.partition("It is about these removed lines")[2]
    assert len(calls) == 3
    assert "2     Decimal,\n3 )" in calls[0].task
    assert "package-lock.json does not exist, or is no file that a fix may edit" in calls[2].text
    assert token not in f"{review}{calls[2].text}"
    assert found["Sends nil"]["fix"] == "\tif ok {\n\t\tsend(x)\n\t}"
    for title in (BUG["title"], "The guard is gone"):
        assert found[title]["fix"] is None
        (tmp_path / "fix.diff").write_bytes(found[title]["patch"].encode())
        shop.git("apply", tmp_path / "fix.diff")
    assert (shop.path / "config.py").read_bytes().decode() == config.replace("DELAY = 1", "DELAY = 2")
    assert (shop.path / "stats.py").read_text().endswith("\n    return mean(prices)\n")
    assert GUARD in (shop.path / "cart.py").read_text()


def test_the_fixer_sees_the_evidence_that_the_verifier_found(tercet, model, shop):
    shop.write(BUGGY)
    heading = AVERAGE.splitlines()[0]
    model.on("quality", report(BUG))
    model.on("verifier", rule("confirmed", evidence=heading))

    tercet.review(shop.path)

    [fixer] = (call for call in model.calls if call.role == "fixer")
    assert f'The evidence, in "stats.py":\n> {heading}' in fixer.task


def test_a_model_that_only_gives_a_replacement_is_asked_about_each_finding(tercet, model, shop):
    model.on("quality", report(BUG, finding("orders.py", "return db.query(", line=2)))
    model.on("fixer", {"replacement": "    return 0"})
    shop.commit(BUGGY | VULNERABLE)
    assert [found["fix"] for found in tercet.review(shop.path)["findings"]] == ["    return 0"] * 2


def test_a_shared_fix_follows_a_push_outlives_a_dismissal_and_is_never_stale(daemon, repo, model):
    padding = "".join(f"RATE_{zone} = {zone}\n" for zone in range(5))
    files = {"stats.py": f"import math\n{padding}{AVERAGE}    log(prices)\n", "limits.py": f"{padding}LEAST = 0\n"}
    other = finding("stats.py", "log(prices)", line=9, title="The log is never written")
    model.on("quality", report(BUG, other))
    edits = edit("stats.py", RETURN, "    log(prices)"), edit("stats.py", "    log(prices)", "    return mean(prices)")
    model.on("fixer", fixing(("zero|log", *edits, edit("limits.py", "LEAST = 0", "LEAST = 1"))))
    pull = repo.open_pull(files)

    def polled():
        daemon.poll()
        found = by_title(daemon.show(pull))
        return found[BUG["title"]], found[other["title"]], sum(call.role == "fixer" for call in model.calls)

    carrier, sharer, calls = polled()
    assert ("@@ -3,4 +3,4 @@" in carrier["patch"], sharer["shares_fix"], calls) == (True, carrier["id"], 1)

    pull.push({"limits.py": f"MOST = 9\n{files['limits.py']}"})
    carrier, sharer, calls = polled()
    assert ("@@ -4,4 +4,4 @@" in carrier["patch"], sharer["shares_fix"], calls) == (True, carrier["id"], 1)

    pull.comment(f"/tercet dismiss {carrier['id']} Carts are never empty")
    dismissed, heir, calls = polled()
    assert (dismissed["patch"], heir["patch"], heir["shares_fix"], calls) == (None, carrier["patch"], None, 1)
    [thread] = (thread for thread in threads(pull) if other["title"] in thread.body)
    assert ("+LEAST = 1" in thread.body, carrier["id"] in thread.body) == (True, False)

    pull.push({"limits.py": f"{padding}LEAST = 5\n"})
    model.on("fixer", {"fixes": []})
    _, heir, calls = polled()
    assert (heir["patch"], calls, "LEAST" in thread.body) == (None, 2, False)
