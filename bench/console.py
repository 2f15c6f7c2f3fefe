"""The time that each page of the console, and each kind of search, takes with 100,000 stored reviews, against 1,000."""

import sys
import time
from contextlib import ExitStack, contextmanager
from hashlib import sha256

import httpx

from bench.rig import check, rig, store_reviews
from tests.fakes.model import report
from tests.stories import BUG, BUGGY, INJECTION, VULNERABLE

TOTALS, REPEATS = (1_000, 100_000), 70

# Gives the copies repositories, states and words of their own. "Fix" and "Add" alternate, as do the repositories, so
# that each is common and yet some pairs never meet. "Legacy" is in the older half only, and "zeppelin" in three.
VARIETY = """
    UPDATE reviews SET repository_id = CASE n %% 2 WHEN 0 THEN repository_id ELSE 'other' END,
        change_key = (1000000 + n / 6 * 2 + n %% 2)::text,
        status = CASE n %% 5 WHEN 0 THEN 'superseded' ELSE 'done' END,
        verdict = CASE n %% 3 WHEN 0 THEN 'REQUEST_CHANGES' ELSE 'APPROVE' END,
        record = jsonb_set(record::jsonb, '{change}', record::jsonb->'change' || jsonb_build_object(
            'title', concat_ws(' ', CASE n %% 2 WHEN 0 THEN 'Fix' ELSE 'Add' END, 'the',
                CASE WHEN n < %s / 2 THEN 'legacy' END, CASE WHEN n IN (10, 20, 30) THEN 'zeppelin' END,
                ('{cart, checkout, invoice, refund, search, session, tax}'::text[])[n %% 7 + 1], 'step' || n %% 997),
            'author', 'dev' || n %% 23, 'branch', 'topic/t' || n,
            'head', left(encode(sha256(id::bytea), 'hex'), 40)))::json
    FROM (SELECT id AS copy, substr(id, 5)::int AS n FROM reviews WHERE id LIKE 'copy%%') copies WHERE id = copy"""

SEARCHES = {
    "A rare word, far back": "q=zeppelin",
    "A common word": "q=the",
    "A common word, only far back": "q=legacy",
    "An absent word": "q=nowhere",
    "One letter": "q=s",
    "A common and a rare word": "q=fix+zeppelin",
    "Two common words that never meet": "q=fix+add",
    "An author and a word": "q=dev7+add",
    "A number": "q=%231000010",
    "A pull request's name": "q=acme/shop%231000010",
    "A commit": f"q={sha256(b'copy30').hexdigest()[:7]}",
    "A repository": "repository=acme/other",
    "A common status": "status=done",
    "An absent status": "status=failed",
    "A verdict": "verdict=REQUEST_CHANGES",
    "Two common filters that never meet": "status=superseded&verdict=APPROVE",
    "A word and a repository that never meet": "q=fix&repository=acme/other",
    "A word and all filters": "q=cart&repository=acme/other&status=done&verdict=APPROVE",
    "A word and all filters that never meet": "q=fix&repository=acme/other&status=done&verdict=APPROVE",
    "One pull request's pushes": "repository=acme/shop&change=1000010",
}
# These have no target. The first walks four lists as long as the history. The second finds one row, then a page.
LIMITS = {"Four common words that never meet": "q=the+step+fix+add", "One word in a thousand": "q=step996"}

# The copies' events, their share of the statistics, and a lesson for one in ten.
HISTORY = (
    """INSERT INTO events (at, repository_id, change_key, review_id, kind, detail)
       SELECT created_at, repository_id, change_key, id, 'verdict', json_build_object('verdict', verdict)
       FROM reviews WHERE id LIKE 'copy%'""",
    """INSERT INTO rollups SELECT created_at::date, repository_id, 'verdict', verdict, count(*), 0
       FROM reviews WHERE id LIKE 'copy%' GROUP BY 1, 2, 4 ON CONFLICT DO NOTHING""",
    """INSERT INTO lessons (id, repository_id, lesson)
       SELECT copy.id, copy.repository_id, lesson FROM reviews copy, lessons WHERE copy.id LIKE 'copy%0'""",
    """INSERT INTO fates SELECT repository_id, change_key, id, ('{quality, security, tests}'::text[])[position % 3 + 1],
           ('{fixed, dismissed, waived, withdrawn, merged_open}'::text[])[position / 3 % 5 + 1], created_at
       FROM reviews WHERE id LIKE 'copy%'""",
    "VACUUM ANALYZE",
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
        tercet.sql("ALTER TABLE reviews DISABLE TRIGGER USER")
        store_reviews(tercet, total)
        tercet.sql("INSERT INTO repositories (id, name) VALUES ('other', 'acme/other')")
        tercet.sql("ALTER TABLE reviews ENABLE TRIGGER index_review")
        tercet.sql(VARIETY, total)
        tercet.sql("ALTER TABLE reviews ENABLE TRIGGER USER")
        for statement in HISTORY:
            tercet.sql(statement)
        token = tercet("token", "create", "maintainer", "--role", "decide").out.strip()
        pages = {
            "Inbox": "/",
            "Reviews": "/reviews",
            "Reviews, far back": "/reviews?after=100",
            "Review": f"/reviews/{tercet.show(paused)['id']}",
            "Overview": "/overview",
            "Memory": "/memory",
            "API": "/api/reviews",
            **{name: f"/reviews?{query}" for name, query in (SEARCHES | LIMITS).items()},
            **{f"API: {name}": f"/api/reviews?{query}" for name, query in (SEARCHES | LIMITS).items()},
        }
        tercet.poll()  # Folds the tallies, as a daemon does every few minutes.
        url = tercet.address(tercet.launch("serve"))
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
            # In turns, so that both meet the same load. The first few warm the caches.
            turns = [[timed(client, pages[name]) for client, pages in consoles] for _ in range(REPEATS)][10:]
            few, many = map(min, zip(*turns, strict=True))
            figures = f"{name}: {few * 1000:.1f} ms, then {many * 1000:.1f} ms"
            if name.removeprefix("API: ") in LIMITS:
                print(f"{figures:<64} {many / few:>10.3f}")
            else:
                met.append(check(figures, many / few, at_most=2))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
