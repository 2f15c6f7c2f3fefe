"""A small shop, and what the model says about the flaws that stories put into it."""

from tests.fakes.model import finding

SOUND = {"tax.py": "def tax(cents):\n    return cents * 8 // 100\n"}

AVERAGE = "def average(prices):\n    return sum(prices) / len(prices)\n"
BUGGY = {"stats.py": AVERAGE}
BUG = finding(
    "stats.py",
    "return sum(prices) / len(prices)",
    line=2,
    title="An empty cart divides by zero",
    message="With no prices, `len(prices)` is 0 and checkout crashes. Return 0 for an empty list.",
)

VULNERABLE = {"orders.py": "def find(db, term):\n    return db.query('SELECT * FROM orders WHERE note = ' + term)\n"}
INJECTION = finding(
    "orders.py",
    "return db.query('SELECT * FROM orders WHERE note = ' + term)",
    line=2,
    severity="critical",
    title="The search term reaches SQL unescaped",
    message="Any customer can read every order through `term`. Pass it as a parameter.",
)
