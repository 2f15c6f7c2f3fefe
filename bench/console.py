"""The time that each page of the console takes with 100,000 stored reviews, against 1,000."""

import sys
import time
from contextlib import ExitStack, contextmanager

import httpx

from bench.rig import check, rig, store_reviews
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, VULNERABLE

TOTALS, REPEATS = (1_000, 100_000), 25

# The copies' events, their share of the statistics, and a lesson for one in ten.
HISTORY = (
    """INSERT INTO events (at, repository_id, change_key, review_id, kind, detail)
       SELECT created_at, repository_id, change_key, id, 'verdict', json_build_object('verdict', verdict)
       FROM reviews WHERE id LIKE 'copy%'""",
    """INSERT INTO rollups SELECT created_at::date, repository_id, 'verdict', verdict, count(*), 0
       FROM reviews WHERE id LIKE 'copy%' GROUP BY 1, 2, 4 ON CONFLICT DO NOTHING""",
    """INSERT INTO lessons (id, repository_id, lesson)
       SELECT copy.id, copy.repository_id, lesson FROM reviews copy, lessons WHERE copy.id LIKE 'copy%0'""",
    "ANALYZE",
)


@contextmanager
def console(total):
    """A signed-in client of a running daemon, and the pages to ask it for."""
    with rig(TERCET_REPOS="acme/shop") as (tercet, github, model, _):
        model.on("quality", report(BUG))
        model.on("security", lambda call: report(INJECTION, score=1) if "orders.py" in call.text else report())
        repo = github.create("acme/shop", {"README.md": "A shop.\n"})
        _, paused = repo.open_pull(BUGGY), repo.open_pull(VULNERABLE)
        tercet.poll()
        tercet("memory", "add", "Prices are cents.")
        # Auditing each copied call would take minutes. HISTORY stands in for it.
        tercet.sql("ALTER TABLE calls DISABLE TRIGGER audit")
        store_reviews(tercet, total)
        for statement in HISTORY:
            tercet.sql(statement)
        token = tercet("token", "create", "maintainer", "--role", "decide").out.strip()
        pages = {
            "Inbox": "/",
            "Reviews": "/reviews",
            "Reviews, far back": "/reviews?after=100",
            "Reviews, none failed": "/reviews?status=failed",
            "Review": f"/reviews/{tercet.show(paused)['id']}",
            "Overview": "/overview",
            "Memory": "/memory",
            "API": "/api/reviews",
        }
        url = tercet.address(tercet.start("serve"))
        with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as client:
            client.post("/sign-in", data={"token": token})
            yield client, pages


def timed(client, path):
    began = time.perf_counter()
    client.get(path).raise_for_status()
    return time.perf_counter() - began


def main():
    met = []
    with ExitStack() as stack:
        consoles = [stack.enter_context(console(total)) for total in TOTALS]
        for name in consoles[0][1]:
            # In turns, so that both meet the same load. The first few run before PostgreSQL settles on a plan.
            turns = [[timed(client, pages[name]) for client, pages in consoles] for _ in range(REPEATS)][10:]
            few, many = map(min, zip(*turns, strict=True))
            met.append(check(f"{name}: {few * 1000:.1f} ms, then {many * 1000:.1f} ms", many / few, at_most=2))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
