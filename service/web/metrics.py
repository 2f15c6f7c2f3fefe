"""Prometheus metrics. All but GitHub's rate limit come from the database, so every replica reports the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.utils import floatToGoString

from reports.commands.stats import Durations, Figures
from review.errors import Outage
from service.daemon.app import Daemon
from service.forges import FORGES
from service.store import outages, polls, spend, stats
from service.web.health import poll_overdue_seconds, with_timeout

SERVICES = ("model", *FORGES, "budget")


@dataclass(frozen=True)
class _Scrape:
    metrics: list[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.metrics


async def exposition(daemon: Daemon) -> bytes:
    try:
        stored = await with_timeout(_stored(daemon))
    except Outage:
        stored = []
    up = _gauge("database_up", "Whether the database answered this scrape.", bool(stored))
    return generate_latest(_Scrape([up, *stored, *_rate_limit(daemon)]))


async def _stored(daemon: Daemon) -> list[Metric]:
    history = _history(await stats.all_time(daemon.database))
    return [*await _polls(daemon), *await _work(daemon), *await _money(daemon), *history]


async def _polls(daemon: Daemon) -> list[Metric]:
    polled, overdue = await polls.timestamps(daemon.database, daemon.forges), poll_overdue_seconds(daemon.settings)
    return [
        _gauges("last_poll_timestamp_seconds", "The last good poll, or when watching began.", "repository", polled),
        _gauge("poll_overdue_seconds", "The age at which a poll is overdue.", overdue),
    ]


async def _work(daemon: Daemon) -> list[Metric]:
    work, current = await stats.workload(daemon.database), await outages.current(daemon.database)
    depths = {status: load.reviews for status, load in work.items()}
    ages = {status: load.oldest_seconds for status, load in work.items()}
    held = dict.fromkeys(SERVICES, False) | {hold.service: True for hold in current}
    denied = dict.fromkeys(SERVICES, False) | {hold.service: hold.denied for hold in current}
    return [
        _gauges("reviews", "Unfinished reviews.", "status", depths),
        _gauges("oldest_review_age_seconds", "The longest wait among unfinished reviews.", "status", ages),
        _gauges("hold", "Whether work waits for a service.", "service", held),
        _gauges("denied", "Whether a service refuses Tercet until an operator acts.", "service", denied),
    ]


async def _money(daemon: Daemon) -> list[Metric]:
    spent, settings = await spend.spent(daemon.database), daemon.settings
    caps = {"month": settings.monthly_budget_usd} | ({"day": cap} if (cap := settings.daily_budget_usd) else {})
    return [
        _gauges("spend_usd", "Spent in this period (UTC).", "period", {"day": spent.today, "month": spent.this_month}),
        _gauges("budget_usd", "The cap on this period.", "period", caps),
        _gauge("reserved_usd", "The worst case of the calls under way.", spent.reserved),
    ]


def _history(figures: Figures) -> list[Metric]:
    tokens, outcomes = figures.tokens, figures.outcomes
    fates = {str(fate): findings for fate, findings in outcomes.counts.items()}
    thumbs = {"up": outcomes.thumbs_up, "down": outcomes.thumbs_down}
    return [
        _counters("verdicts", "Verdicts given.", "verdict", {str(name): n for name, n in figures.verdicts.items()}),
        _counters("endings", "Reviews that ended without a verdict.", "ending", figures.endings),
        _counters("findings", "Fixes, dismissals and waivers, undone or not.", "outcome", figures.closings),
        _gauges("finding_fates", "Findings by their one fate, which can change.", "fate", fates),
        _gauges("finding_reactions", "Thumbs on findings.", "thumb", thumbs),
        _counters("tokens", "Tokens billed. Input includes the cached kinds.", "kind", tokens),
        CounterMetricFamily("tercet_cost_usd", "The cost of the billed tokens.", figures.billed_usd),
        _gauge("cache_read_ratio", "The cached share of all input.", tokens["cache_read"] / max(tokens["input"], 1)),
        _histogram("time_to_review_seconds", "From seeing a head to its first verdict.", figures.to_review),
        _histogram("time_to_answer_seconds", "From an escalation to a person's answer.", figures.to_answer),
    ]


def _rate_limit(daemon: Daemon) -> list[Metric]:
    hosts = [forge.host for forge in daemon.forges.values() if forge.host and forge.host.kind == "github"]
    known = [host.rate_limit_remaining for host in hosts if host.rate_limit_remaining is not None]
    return [_gauge("github_rate_limit_remaining", "Requests left, as GitHub last said.", min(known))] if known else []


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tercet_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    return _filled(GaugeMetricFamily(f"tercet_{name}", meaning, labels=[label]), values)


def _counters(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    return _filled(CounterMetricFamily(f"tercet_{name}", meaning, labels=[label]), values)


def _filled(family: GaugeMetricFamily | CounterMetricFamily, values: Mapping[str, float]) -> Metric:
    for label, value in values.items():
        family.add_metric([label], value)
    return family


def _histogram(name: str, meaning: str, durations: Durations) -> Metric:
    bounds = map(floatToGoString, durations.buckets)
    buckets = list(zip(bounds, accumulate(durations.buckets.values()), strict=True))
    return HistogramMetricFamily(f"tercet_{name}", meaning, buckets=buckets, sum_value=durations.seconds)
