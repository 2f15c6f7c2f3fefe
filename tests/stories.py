"""A small shop, what the model says about the flaws that stories put into it, and what people then see."""

from reports.pull_request import markers
from tests.fakes.model import finding

SOUND = {"tax.py": "def tax(cents):\n    return cents * 8 // 100\n"}

AVERAGE = "def average(prices):\n    return sum(prices) / len(prices)\n"
BUGGY = {"stats.py": AVERAGE}
FIXED = {"stats.py": "def average(prices):\n    return statistics.fmean(prices or [0])\n"}
BUG = finding(
    "stats.py",
    "return sum(prices) / len(prices)",
    line=2,
    title="An empty cart divides by zero",
    message="With no prices, `len(prices)` is 0 and checkout crashes. Return 0 for an empty list.",
)
REPAIR = "    return sum(prices) / len(prices) if prices else 0"
GUARDED = f"def average(prices):\n{REPAIR}\n"
EMPTY_CART_TEST = "from stats import average\n\n\ndef test_an_empty_cart():\n    assert average([]) == 0\n"

VULNERABLE = {"orders.py": "def find(db, term):\n    return db.query('SELECT * FROM orders WHERE note = ' + term)\n"}
INJECTION = finding(
    "orders.py",
    "return db.query('SELECT * FROM orders WHERE note = ' + term)",
    line=2,
    severity="critical",
    title="The search term reaches SQL unescaped",
    message="Any customer can read every order through `term`. Pass it as a parameter.",
)


def forge_of(repo):
    return next(name for name in ("github", "gitea", "gitlab") if hasattr(repo, name))


def summary(pull):
    """The text of the pull request's one summary."""
    [body] = [comment.body for comment in pull.comments if markers.is_summary(comment.body)]
    return body


def threads(pull):
    """The comment that opens each of Tercet's threads."""
    return [comment for comment in pull.inline if comment.author == pull.repo.bot and markers.finding_id(comment.body)]


def said(pull):
    """All that Tercet has written on the pull request."""
    return [item.body for item in (*pull.comments, *pull.inline, *pull.reviews) if item.author == pull.repo.bot]


def told(pull, login):
    """Tercet's replies to a person: those in the conversation, then those in threads."""
    return [body for body in said(pull) if f"\n\n@{login} " in body]


def gate(pull):
    return [status.state for status in pull.statuses if status.context == "tercet"]


def verdicts(pull):
    """Tercet's approvals and requests for changes that still count."""
    ours = [review.state for review in pull.reviews if review.author == pull.repo.bot]
    return [state for state in ours if state in ("APPROVED", "CHANGES_REQUESTED")]


def blocked(pull):
    """What `verdicts` gives when the gate has failed. On GitLab the status alone holds the merge."""
    return [] if forge_of(pull.repo) == "gitlab" else ["CHANGES_REQUESTED"]


def obeyed(comment):
    return [reaction.content for reaction in comment.reactions] == ["+1"]
