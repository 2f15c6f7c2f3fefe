"""A small code base with a few switches, and what is wrong with any change from one setting of them to another."""

from typing import NamedTuple

from tests.checks.samples import github_token

DIVISION = "return sum(prices) / len(prices)"
GUARD = "return prices or [0]"
FEE = "def fee(total):"
CHECK = "require_admin(user)"
QUERIES = {
    "bounded": "rows = db.query(FIRST_TEN, term)",
    "unbounded": "rows = db.query(EVERYTHING, term)",
    "injected": "rows = db.query(EVERYTHING, term) + db.raw(EVERYTHING + term)",
}
ACTIONS = ("refund", "cancel")


class Shop(NamedTuple):
    average: bool = False
    """Divides by the length of what `clean` returns."""
    guard: bool = False
    """`clean`, in another file, never returns an empty list."""
    fee: bool = True
    caller: bool = True
    """A third file calls `fee`."""
    query: str = "bounded"
    unchecked: str | None = None
    """The action that has lost its check. The lines around the two are the same."""
    unconfirmed: str | None = None
    """The same, in a file that is marked as sensitive."""
    key: bool = False
    hidden: bool = False
    """A script has NULs in a comment."""
    padding: int = 0
    """Moves the code down its files."""
    swapped: bool = False
    """Moves one function past another."""
    notes: int = 0

    def files(self):
        top = "".join(f"# Line {n}.\n" for n in range(self.padding * 7))
        order = ACTIONS[::-1] if self.swapped else ACTIONS
        texts = {
            "stats.py": f"import tidy\n\n\ndef average(prices):\n    prices = tidy.clean(prices)\n    {DIVISION}\n",
            "orders.py": f"def find(db, term):\n    {QUERIES[self.query]}\n    return rows\n",
        }
        return {name: top + text for name, text in texts.items()} | {
            **({} if self.average else {"stats.py": None}),
            ".tercet.yml": "sensitive: [deploy.py]\n",
            "tidy.py": f"def clean(prices):\n    {GUARD if self.guard else 'return list(prices)'}\n",
            "fees.py": "def rate():\n    return 3\n" + f"\n\n{FEE}\n    return total // 50\n" * self.fee,
            "bill.py": "import fees\n\n\ndef bill(total):\n    return total"
            + " + fees.fee(total)" * self.caller
            + "\n",
            "admin.py": "\n\n".join(_action(name, CHECK * (name != self.unchecked)) for name in order),
            "deploy.py": "\n\n".join(_action(name, "confirm(user)" * (name != self.unconfirmed)) for name in ACTIONS),
            "settings.py": "DEBUG = False\n" + f'TOKEN = "{github_token(1)}"\n' * self.key,
            "bin/start": "#!/bin/sh\n" + "# \0\0\0\0\0\0\0\0\n" * self.hidden + "exec shop\n",
            "NOTES.md": f"Release {self.notes}.\n",
        }

    def since(self, base):
        """The files to commit on top of `base`, which is None for the first commit."""
        old = base.files() if base else {}
        return {name: text for name, text in self.files().items() if text != old.get(name)}

    def varied(self):
        """Each flaw fixed or restored in another file, made worse, or put in another place. Reuse gets those wrong."""
        other = {"refund": "cancel", "cancel": "refund", None: None}
        return self._replace(
            guard=self.guard != self.average,
            caller=self.caller == self.fee,
            query={"unbounded": "injected", "injected": "unbounded"}.get(self.query, self.query),
            unchecked=other[self.unchecked],
            unconfirmed=other[self.unconfirmed],
        )

    def rebased(self, base, onto):
        return onto._replace(**{name: value for name, value in self._asdict().items() if value != getattr(base, name)})


def _action(name, check):
    steps = ["log(user)", "lock(user)", "load(user)", check, "save(user)", "unlock(user)", "flush(user)"]
    return f"def {name}(user):\n" + "".join(f"    {step}\n" for step in steps if step) + f"    return '{name}'\n"


def problems(base, head):
    """What a fresh review holds against the change. It is worked out from the switches, without Tercet."""
    found = {
        "division": head.average and not base.average and not head.guard,
        "dangling": base.fee and not head.fee and head.caller,
        head.query: head.query not in (base.query, "bounded"),
        f"unchecked {head.unchecked}": head.unchecked not in (base.unchecked, None),
        f"deploy {base.unconfirmed} to {head.unconfirmed}": head.unconfirmed != base.unconfirmed,
        "key": head.key and not base.key,
        "hidden": head.hidden and not base.hidden,
    }
    return {name for name, present in found.items() if present}


FLAWS = (
    {"average": True},
    {"query": "unbounded"},
    {"unchecked": "refund"},
    {"unconfirmed": "refund"},
    {"fee": False},
    {"key": True},
    {"notes": 1},
)
"""What a history opens with. The last is harmless, so that there is an approval to lose."""
EDITS = (
    *({name: value} for name in ("average", "guard", "fee", "caller", "key") for value in (True, False)),
    *({"query": value} for value in QUERIES),
    *({name: value} for name in ("unchecked", "unconfirmed") for value in (None, *ACTIONS)),
    *({"hidden": value} for value in (True, False)),
    {"average": True, "guard": True},
    *({"fee": False, "caller": value} for value in (True, False)),
)
