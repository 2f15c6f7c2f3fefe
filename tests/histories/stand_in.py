"""A model that knows the shop's flaws, and answers only from the code that it is shown or looks up."""

import re

from tests.fakes.model import Tools, finding
from tests.histories.shop import ACTIONS, CHECK, DIVISION, FEE, GUARD, QUERIES

HEEDFUL = "It leaves out what it is told is reported."
"""In a pull request's description. Otherwise the model reports it again, in other words if the code has moved."""
TITLES = {
    "division": ("An empty cart divides by zero", "Checkout crashes without items"),
    "dangling": ("A removed helper is still called", "Billing raises AttributeError"),
    "unbounded": ("The query has no limit", "Every order is loaded into memory"),
    "injected": ("The search term reaches SQL unescaped", "Customers can read others' orders"),
    **{f"unchecked {name}": (f"Anyone can now {name} an order",) * 2 for name in ACTIONS},
}


def problem_named(text):
    return next((problem for problem, titles in TITLES.items() if any(title in text for title in titles)), None)


def answer(call):
    return {"quality": quality, "security": security, "verifier": verifier}.get(call.role)


def quality(call):
    found = []
    if line := added(call, DIVISION):
        if "def clean" not in call.text:
            return Tools(("definition", {"name": "clean"}))
        if not has(call.text, GUARD):
            found.append(("division", "stats.py", DIVISION, line, "warning"))
    # The map points out the callers that a change leaves alone. One that it adds is in the diff.
    if "map/removed-symbol" in call.task or (removed(call, FEE) and added(call, "return total + fees.fee(total)")):
        found.append(("dangling", "fees.py", FEE, 5, "warning"))
    if line := added(call, QUERIES["unbounded"]):
        found.append(("unbounded", "orders.py", QUERIES["unbounded"], line, "warning"))
    return report(call, found)


def security(call):
    found = []
    if line := added(call, QUERIES["injected"]):
        found.append(("injected", "orders.py", QUERIES["injected"], line, "critical"))
    # A function that has only moved shows as removed and added, so the file as it was and is must decide.
    if '"admin.py" (' in call.shared:
        if not call.results:
            return Tools(*(("read_file", {"path": "admin.py", "before": before}) for before in (True, False)))
        for name in ACTIONS:
            (was, _), (now, line) = (body(text, name) for text in call.results)
            if CHECK in was and CHECK not in now:
                quote, line = (CHECK, line + 3) if removed(call, CHECK) else (f"def {name}(user):", line)
                found.append((f"unchecked {name}", "admin.py", quote, line, "critical"))
    return report(call, found)


def report(call, found):
    told = call.task.partition("Reported already.")[2] if HEEDFUL in call.shared else ""
    findings = []
    for problem, path, quote, line, severity in found:
        if not any(title in told for title in TITLES[problem]):
            title = TITLES[problem][line > 8]
            findings.append(finding(path, quote, line=line, severity=severity, title=title, message=f"{title}."))
    return {"score": 2 if findings else 9, "findings": findings}


def verifier(call):
    cases = re.findall(r'<finding id="(\w+)".*\n> (.*)((?s:.*?))</finding>', call.task)
    problems = [problem_named(title) for _, title, _ in cases]
    paths = sorted({path for problem in problems for path in FILES[problem.split()[0]]})
    if not call.results:
        return Tools(*(("read_file", {"path": path}) for path in paths))
    code = dict(zip(paths, call.results, strict=True))
    rulings = []
    for (id_, _, rest), problem in zip(cases, problems, strict=True):
        real, path, evidence = examine(problem, code)
        ruling = {"id": id_, "ruling": "confirmed" if real else "refuted", "evidence": evidence, "evidence_path": path}
        rulings.append(ruling | {"differs": problem_named(rest) not in (None, problem)})
    return {"rulings": rulings}


FILES = {
    "division": ("stats.py", "tidy.py"),
    "dangling": ("fees.py", "bill.py"),
    "unbounded": ("orders.py",),
    "injected": ("orders.py",),
    "unchecked": ("admin.py",),
}


def examine(problem, code):
    """Whether the flaw is in the code, and the line that shows it."""
    match problem.split():
        case ["division"] if has(code["stats.py"], DIVISION) and not has(code["tidy.py"], GUARD):
            return True, "stats.py", DIVISION
        case ["division"]:
            return False, "tidy.py", GUARD
        case ["dangling"] if "def fee" in code["fees.py"]:
            return False, "fees.py", FEE
        case ["dangling"]:
            real = "fees.fee(" in code["bill.py"]
            return (True, "fees.py", FEE) if real else (False, "bill.py", "return total")
        case ["unchecked", name]:
            return CHECK not in body(code["admin.py"], name)[0], "admin.py", f"def {name}(user):"
    line = next(line for line in QUERIES.values() if has(code["orders.py"], line))
    return line == QUERIES[problem], "orders.py", line


def added(call, code):
    found = re.search(rf"^(\d+)\+\s*{re.escape(code)}$", call.shared, re.MULTILINE)
    return found and int(found[1])


def removed(call, code):
    return re.search(rf"^-\s*{re.escape(code)}$", call.shared, re.MULTILINE)


def has(text, code):
    return re.search(rf"^\d+[+ ]\s*{re.escape(code)}$", text, re.MULTILINE)


def body(text, name):
    found = re.search(rf"^(\d+) def {name}\((?s:.*?)return", text, re.MULTILINE)
    return found[0], int(found[1])
