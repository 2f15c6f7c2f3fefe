"""CPU and memory of a warm daemon, and what a second replica adds. Arguments: `cpu [REVIEWS]`, or `replicas`."""

import sys
import time
from statistics import median

import psutil

from bench.rig import check, module, rig, start_replica
from tests.fakes.model import report
from tests.stories import BUG, BUGGY
from tests.tester import eventually

WAVE = 20


def five_hundred_lines(number):
    """Every change differs, so no answer is cached. Every other one has a flaw to verify, fix and post."""
    files = {f"fees/fee_{number}_{n}.py": module(f"fee_{number}_{n}", 20) for n in range(5)}
    return files | {"stats.py": f"# Change {number}\n{BUGGY['stats.py']}"} if number % 2 else files


def wait_for_reviews(tercet, total):
    query = "SELECT count(*) FROM reviews WHERE status = 'done' AND running_since IS NULL"
    eventually(lambda: time.sleep(0.3) or tercet.sql(query)[0][0] >= total, 600)


def cpu_and_memory(reviews=2000):
    with rig(TERCET_REPOS="acme/shop", TERCET_POLL_SECONDS=1, TERCET_BACKLOG=WAVE) as (tercet, github, model, _):
        repo = github.create("acme/shop", {"README.md": "A shop.\n"})
        model.on("quality", report(BUG))
        model.on("fixer", {"replacement": "    return sum(prices) / len(prices) if prices else 0"})
        process = tercet.launch("serve")
        tercet.address(process)
        daemon = psutil.Process(process.pid)
        cpu, megabytes = [], []
        for done in range(0, reviews + WAVE, WAVE):
            pulls = [repo.open_pull(five_hundred_lines(done + n), fork=True) for n in range(WAVE)]
            wait_for_reviews(tercet, done + WAVE)
            assert all(len(pull.comments) == 1 for pull in pulls)
            assert sum(len(pull.inline) for pull in pulls) == WAVE // 2
            for pull in pulls:
                pull.close()
            model.calls.clear()
            github.requests.clear()
            cpu.append(sum(daemon.cpu_times()[:4]))
            megabytes.append(daemon.memory_info().rss / 1e6)
            if done % 200 == 0 and done:
                print(f"{done} reviews: {(cpu[-1] - cpu[0]) / done:.3f} s each, {megabytes[-1]:.0f} MB", flush=True)
    quarter = max(len(megabytes) // 4, 1)
    growth = median(megabytes[-quarter:]) / median(megabytes[quarter : 2 * quarter])
    return [
        check(f"CPU seconds per review, over {reviews}", (cpu[-1] - cpu[0]) / reviews, at_most=0.5),
        check("most memory after a wave, in MB", max(megabytes), at_most=400),
        check("memory in the last quarter, against the second", growth, at_most=1.05),
    ]


def reviews_per_minute(replicas):
    with rig(TERCET_REPOS="acme/shop", TERCET_POLL_SECONDS=0.5, TERCET_BACKLOG=100) as (tercet, github, model, _):
        repo = github.create("acme/shop", {"README.md": "A shop.\n"})
        for process in [start_replica(tercet, number) for number in range(replicas)]:
            tercet.address(process)
        model.delay, warm_up, total = 5, 6 * replicas, 36 * replicas
        for numbers in (range(warm_up), range(warm_up, warm_up + total)):
            with github.lock:
                for number in numbers:
                    repo.open_pull(five_hundred_lines(2 * number), fork=True)
            wait_for_reviews(tercet, numbers.stop)
        timed = "SELECT * FROM reviews ORDER BY position OFFSET %s"
        [(took,)] = tercet.sql(f"SELECT max(updated_at) - min(created_at) FROM ({timed}) timed", warm_up)
    rate = total * 60 / took.total_seconds()
    print(f"Replicas: {replicas}. Reviews a minute: {rate:.1f}", flush=True)
    return rate


def main(part=None, reviews=2000):
    met = cpu_and_memory(int(reviews)) if part != "replicas" else []
    if part != "cpu":
        met.append(check("two replicas against one", reviews_per_minute(2) / reviews_per_minute(1), at_least=1.8))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
