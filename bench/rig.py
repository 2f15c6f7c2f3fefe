"""What benchmarks share: the fakes, a throwaway database, and a way to print figures."""

import os
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from integrations.postgres.cluster import Cluster
from tests.conftest import FOREIGN
from tests.fakes.github import FakeGitHub
from tests.fakes.model import FakeModel
from tests.tester import Tercet


class Rig(NamedTuple):
    tercet: Tercet
    github: FakeGitHub
    model: FakeModel
    cluster: Cluster


def clear_credentials():
    for name in [name for name in os.environ if name.startswith(FOREIGN)]:
        del os.environ[name]


@contextmanager
def rig(**env):
    clear_credentials()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(FakeModel())
        github = stack.enter_context(FakeGitHub(folder / "github", rate_limit=None))
        cluster = Cluster(folder / "cluster")
        cluster.attach()
        stack.callback(cluster.detach)
        settings = {
            "ANTHROPIC_API_KEY": model.key,
            "ANTHROPIC_BASE_URL": model.url,
            "GITHUB_API_URL": github.url,
            "GITHUB_TOKEN": github.token,
            "TERCET_DATABASE_URL": cluster.url,
            "TERCET_HOME": folder / "home",
            "TERCET_LISTEN": "127.0.0.1:0",
            "TERCET_GITHUB_READS_PER_MINUTE": 0,
            "TERCET_GITHUB_WRITES_PER_MINUTE": 0,
            "TERCET_SETTLE_SECONDS": 0,
        }
        yield Rig(stack.enter_context(Tercet(folder, **settings | env)), github, model, cluster)


def module(name, functions):
    """Five lines of Python for each function."""
    return "".join(
        f'def {name}_{n}(order, rates):\n    """The charge for step {n}."""\n'
        f"    amount = order.total * rates.get(order.region, {n})\n    return round(amount, 2)\n\n"
        for n in range(functions)
    )


def start_replica(tercet, number):
    """Starts a daemon with a home of its own, as on another machine."""
    return tercet.start("serve", TERCET_HOME=tercet.folder / f"home-{number}")


def store_reviews(tercet, total):
    """Copy a finished review until `total` are stored: a year of closed changes, with their calls."""
    [(original,)] = tercet.sql("SELECT min(id) FROM reviews WHERE status = 'done' AND id NOT LIKE 'copy%'")
    tercet.sql(
        """WITH copies AS (
               INSERT INTO reviews (id, repository_id, change_key, status, verdict, was_read, record,
                                    created_at, updated_at)
               SELECT 'copy' || n, repository_id, (1000000 + n)::text, status, verdict, was_read,
                      replace(record::text, id, 'copy' || n)::json, at, at
               FROM reviews, generate_series((SELECT count(*) FROM reviews) + 1, %s) AS n,
                    LATERAL (SELECT now() - make_interval(days => (n %% 365)::int) AS at) AS _
               WHERE id = %s RETURNING *
           ) INSERT INTO changes (repository_id, key, seen, open, review_id)
           SELECT repository_id, change_key, record->'change', false, id FROM copies""",
        total,
        original,
    )
    # One transaction that updated the day's total for each call would take quadratic time.
    tercet.sql("ALTER TABLE calls DISABLE TRIGGER count_spend")
    tercet.sql(
        """INSERT INTO calls (id, review_id, call, cost_usd, at)
           SELECT copy.id || '-' || calls.id, copy.id, call, cost_usd, copy.created_at FROM reviews copy, calls
           WHERE copy.id LIKE 'copy%%' AND calls.review_id = %s ON CONFLICT DO NOTHING""",
        original,
    )
    tercet.sql("ALTER TABLE calls ENABLE TRIGGER count_spend")
    tercet.sql("VACUUM ANALYZE")


def check(name, value, *, at_most=None, at_least=None):
    """Print a figure beside its target, and say whether it was met."""
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"at most {at_most}" if at_least is None else f"at least {at_least}"
    print(f"{name:<64} {value:>10.3f}  {target:<14} {'met' if met else 'MISSED'}", flush=True)
    return met
