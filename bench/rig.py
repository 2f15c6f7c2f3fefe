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


def check(name, value, *, at_most=None, at_least=None):
    """Print a figure beside its target, and say whether it was met."""
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"at most {at_most}" if at_least is None else f"at least {at_least}"
    print(f"{name:<64} {value:>10.3f}  {target:<14} {'met' if met else 'MISSED'}", flush=True)
    return met
