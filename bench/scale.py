"""The cost of watching 500 idle repositories, and of a long history. Arguments: `idle`, or `history`."""

import sys
import time

from bench.rig import check, rig, store_reviews
from tests.fakes.model import report
from tests.stories import BUG, BUGGY
from tests.tester import eventually

REPOSITORIES, WITH_PULLS = 500, 10


def idle():
    names = [f"acme/shop-{number}" for number in range(REPOSITORIES)]
    with rig(TERCET_MODE="gate") as (tercet, github, model, _):
        model.on("quality", report(BUG))
        repos = [github.create(name, {"README.md": "A shop.\n"}) for name in names]
        pulls = [repo.open_pull(BUGGY) for repo in repos[:WITH_PULLS]]
        tercet.poll(TERCET_REPOS=",".join(names[:WITH_PULLS]))
        assert all(pull.inline for pull in pulls)
        [(began,)] = tercet.sql("SELECT now()")
        tercet.launch(TERCET_REPOS=",".join(names), TERCET_GITHUB_READS_PER_MINUTE="")
        polled = "SELECT count(*) FROM repositories WHERE polled_at > %s"
        eventually(lambda: time.sleep(1) or tercet.sql(polled, began)[0][0] == REPOSITORIES, 900)

        # One more round of all of them, counted by the second.
        [(began,)] = tercet.sql("SELECT now()")
        counts = [len(github.requests)]
        while len(counts) <= 60 or tercet.sql(polled, began)[0][0] < REPOSITORIES:
            time.sleep(1)
            counts.append(len(github.requests))
        requests = github.requests[counts[0] : counts[-1]]
    print(f"One round of {REPOSITORIES} idle repositories: {len(requests)} requests in {len(counts) - 1} s")
    busiest = max(later - earlier for earlier, later in zip(counts, counts[60:], strict=False))
    return [
        check("answers other than 304", sum(request.status != 304 for request in requests), at_most=0),
        check("requests in the busiest minute", busiest, at_most=900),
    ]


def fastest(action):
    def timed():
        began = time.perf_counter()
        action()
        return time.perf_counter() - began

    return min(timed() for _ in range(7))


def history():
    with rig(TERCET_REPOS="acme/shop") as (tercet, github, model, _):
        model.on("quality", report(BUG))
        repo = github.create("acme/shop", {"README.md": "A shop.\n"})
        for _ in range(5):
            repo.open_pull(BUGGY)
        tercet.poll()

        def listing():
            assert len(tercet("list", "--json").json) == 100

        times = []
        for total in (1_000, 100_000):
            store_reviews(tercet, total)
            # A daemon folds its tallies every few minutes. A year's worth at once misleads the planner.
            tercet.poll()
            tercet.sql("VACUUM ANALYZE tallies")
            times.append((fastest(tercet.poll), fastest(listing)))
            print(f"{total:,} reviews: a poll {times[-1][0]:.3f} s, `list` {times[-1][1]:.3f} s", flush=True)
    return [
        check(f"{name} with 100,000 reviews, against 1,000", many / few, at_most=2)
        for name, few, many in zip(("a poll", "`list`"), *times, strict=True)
    ]


if __name__ == "__main__":
    parts = {"idle": idle, "history": history}
    met = [result for name in sys.argv[1:] or parts for result in parts[name]()]
    sys.exit(not all(met))
