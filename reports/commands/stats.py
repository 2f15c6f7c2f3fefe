"""Statistics. They are by repository and by day, never by person."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import get_args

from rich.cells import cell_len

from reports import escape
from review.english import count
from review.record import Verdict
from review.value import Value

HEADER = ("REPOSITORY", "APPROVE", "CHANGES", "HUMAN", "FAILED", "FIXED", "DISMISSED", "TO REVIEW", "TO ANSWER", "COST")


class Durations(Value):
    count: int
    mean_seconds: float | None
    seconds: float
    buckets: dict[float, int]
    """How many fell into each bucket, by its upper bound in seconds."""


class Figures(Value):
    verdicts: dict[Verdict, int]
    """A review counts again when a person's word changes its verdict."""
    endings: dict[str, int]
    """Reviews that were skipped, superseded, cancelled or failed."""
    findings: dict[str, int]
    """Fixed and dismissed."""
    to_review: Durations
    to_answer: Durations
    tokens: dict[str, int]
    cost_usd: float
    billed_usd: float
    """The cost without the estimates for calls that were cut short, which may be corrected downwards."""


class Stats(Value):
    since: date
    days: int
    total: Figures
    repositories: dict[str, Figures]
    daily: dict[date, Figures]


def document(stats: Stats) -> dict[str, object]:
    def plain(figures: Figures) -> dict[str, object]:
        return figures.model_dump(exclude={name: {"buckets", "seconds"} for name in ("to_review", "to_answer")})

    return {
        "schema": 1,
        "since": str(stats.since),
        "days": stats.days,
        "total": plain(stats.total),
        "repositories": [{"repository": name, **plain(figures)} for name, figures in stats.repositories.items()],
        "daily": [{"day": str(day), **plain(figures)} for day, figures in stats.daily.items()],
    }


def table(stats: Stats) -> str:
    period = f"the last {count(stats.days, 'day')}, since {stats.since} (UTC)"
    if not stats.repositories:
        return f"Nothing was reviewed in {period}."
    named: Mapping[str, Figures] = stats.repositories | ({"All": stats.total} if len(stats.repositories) > 1 else {})
    rows = [HEADER, *(_row(name, figures) for name, figures in named.items())]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "  ".join([name + " " * (widths[0] - cell_len(name)), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    )
    return "\n".join([*lines, "", f"Verdicts, findings, mean times and cost in {period}."])


def _row(name: str, figures: Figures) -> Sequence[str]:
    verdicts = [figures.verdicts[verdict] for verdict in get_args(Verdict)]
    counts = [*verdicts, figures.endings["failed"], figures.findings["fixed"], figures.findings["dismissed"]]
    times = [duration(durations.mean_seconds) for durations in (figures.to_review, figures.to_answer)]
    return [escape.flat(name), *(f"{number:,}" for number in counts), *times, f"${figures.cost_usd:,.2f}"]


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    units = (("d", 86_400), ("h", 3_600), ("min", 60))
    return next((f"{seconds / size:.1f} {unit}" for unit, size in units if seconds >= size), f"{seconds:.0f} s")
