"""The overview's bar charts, laid out in percent so that their text keeps its size on any screen."""

import calendar
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from reports.commands.stats import Durations, Outcomes, Stats, duration
from reports.wording import dollars
from review.english import count

LEFT, TOP, BOTTOM = 1, 10, 88
"""The plot's edges. Above it stands the scale, and below it the labels."""


class Series(NamedTuple):
    name: str
    look: str
    """Classes that give it a colour and, beside others, a pattern."""


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    look: str
    title: str


@dataclass(frozen=True)
class Chart:
    title: str
    summary: str
    axis: str
    series: Sequence[Series]
    columns: Mapping[str, Sequence[float]]
    """One value for each series, by label. A column that is yet to come has none."""
    label_every: int = 7
    show: Callable[[float], str] = "{:,.0f}".format
    limit: float | None = None

    @property
    def highest(self) -> float:
        return max(self.limit or 0, *map(sum, self.columns.values())) or 1

    def y(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / self.highest, 2)

    def bars(self) -> Iterator[Bar]:
        for index, (label, values) in enumerate(self.columns.items()):
            for series, value, stacked in zip(self.series, values, accumulate(values), strict=False):
                if value > 0:
                    height = round(self.y(0) - self.y(value), 2)
                    title = f"{label} · {series.name}: {self.show(value)}"
                    yield Bar(self._x(index), self.y(stacked), round(self._step * 0.66, 2), height, series.look, title)

    def labels(self) -> list[tuple[float, str]]:
        """Each label with its position, less any that starts so far right that it would be cut off."""
        spaced = [(self._x(index), label) for index, label in enumerate(self.columns)][:: self.label_every]
        return [(x, label) for x, label in spaced if x < 88]

    @property
    def _step(self) -> float:
        return (100 - LEFT) / len(self.columns)

    def _x(self, index: int) -> float:
        return round(LEFT + index * self._step, 2)


def overview(recent: Stats, month: Stats, budget_usd: float) -> list[Chart]:
    return [_verdicts(recent), _spend(month, budget_usd), _times(recent.total.to_review), _findings(recent)]


def _verdicts(stats: Stats) -> Chart:
    series = [
        Series("Approved", "good"),
        Series("Changes requested", "bad striped"),
        Series("Needs a person", "ask dotted"),
    ]
    approved, refused, asked = stats.total.verdicts.values()
    summary = f"{approved:,} approved, {refused:,} with changes requested, {asked:,} escalated."
    columns = {_day(day): list(figures.verdicts.values()) for day, figures in stats.daily.items()}
    return Chart("Verdicts", summary, "Day", series, columns)


def _spend(month: Stats, budget_usd: float) -> Chart:
    first = month.since
    days = (first.replace(day=day + 1) for day in range(calendar.monthrange(first.year, first.month)[1]))
    running = dict(zip(month.daily, accumulate(figures.cost_usd for figures in month.daily.values()), strict=True))
    columns = {_day(day): [running[day]] if day in running else [] for day in days}
    summary = f"{dollars(month.total.cost_usd)} of {dollars(budget_usd)} spent so far in {first:%B}."
    series = [Series("Spent so far", "ask")]
    return Chart("Spend against budget", summary, "Day", series, columns, show=dollars, limit=budget_usd)


def _times(times: Durations) -> Chart:
    columns = {
        "longer" if math.isinf(bound) else f"≤ {duration(bound).replace('.0', '')}": [reviews]
        for bound, reviews in times.buckets.items()
    }
    mean = f"{duration(times.mean_seconds)} on average to a first verdict, over {count(times.count, 'review')}."
    summary = mean if times.count else "No review has reached a verdict."
    return Chart("Time to review", summary, "Time", [Series("Reviews", "ask")], columns, label_every=2)


def _findings(stats: Stats) -> Chart:
    series = [
        Series("Fixed", "good"),
        Series("Dismissed or withdrawn", "bad striped"),
        Series("Waived or merged open", "ask dotted"),
    ]

    def grouped(outcomes: Outcomes) -> list[int]:
        return [outcomes.fixed, outcomes.dismissed + outcomes.withdrawn, outcomes.waived + outcomes.merged_open]

    columns = {_day(day): grouped(figures.outcomes) for day, figures in stats.daily.items()}
    summary = f"{stats.total.outcomes.fixed:,} of {stats.total.outcomes.settled:,} were fixed by a later push."
    return Chart("Findings settled", summary, "Day", series, columns)


def _day(day: date) -> str:
    return f"{day.day} {day:%b}"
