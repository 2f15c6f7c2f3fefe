"""Statistics. They are by repository, specialist and day, never by person."""

from collections.abc import Mapping, Sequence
from datetime import date
from textwrap import wrap
from typing import Literal, get_args

from reports.commands.table import aligned
from review.english import count
from review.record import Verdict
from review.value import Value

HEADER = ("REPOSITORY", "APPROVE", "CHANGES", "HUMAN", "FAILED", "FIXED", "DISMISSED", "TO REVIEW", "TO ANSWER", "COST")

OutcomeKind = Literal["fixed", "dismissed", "waived", "withdrawn", "merged_open"]
OUTCOME_LABELS: dict[OutcomeKind, tuple[str, str]] = {
    "fixed": ("Fixed", "a later push removed the flaw"),
    "dismissed": ("Dismissed", "a person said that it is wrong"),
    "waived": ("Waived", "a person said that it is true, but not for now"),
    "withdrawn": ("Withdrawn", "someone objected, and the code proved them right"),
    "merged_open": ("Merged open", "the change was merged with the finding still open"),
}
"""Each outcome's name, and what it means."""
COUNTED_ONCE = (
    "Each finding counts once, on the day that settled it. "
    "One that is still open, or was open when its change was closed unmerged, does not count."
)


class Outcomes(Value):
    """What became of some findings, and what people thought of them."""

    fixed: int
    dismissed: int
    waived: int
    withdrawn: int
    merged_open: int
    thumbs_up: int
    thumbs_down: int

    @property
    def counts(self) -> dict[OutcomeKind, int]:
        return {kind: getattr(self, kind) for kind in OUTCOME_LABELS}

    @property
    def settled(self) -> int:
        return sum(self.counts.values())

    @property
    def share_fixed(self) -> str:
        return f"{self.fixed / self.settled:.0%}" if self.settled else "-"

    @property
    def is_empty(self) -> bool:
        return not (self.settled or self.thumbs_up or self.thumbs_down)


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
    outcomes: Outcomes
    specialists: dict[str, Outcomes]
    """A finding counts for the specialist that reported it first."""
    closings: dict[str, int]
    """How often a finding was fixed, dismissed or waived. Unlike `outcomes`, it never falls."""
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
        times = {"buckets", "seconds"}
        fields = figures.model_dump(exclude={"to_review": times, "to_answer": times, "closings": True})
        return fields | {"findings": figures.outcomes.model_dump(include={"fixed", "dismissed"})}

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
    verdicts = aligned([HEADER, *(_row(name, figures) for name, figures in named.items())], figures=True)
    return "\n".join([*verdicts, "", f"Verdicts, findings, mean times and cost in {period}.", *_usefulness(stats)])


def breakdowns(stats: Stats) -> dict[str, dict[str, Outcomes]]:
    """The outcomes by repository and by specialist, less those that have none."""
    repositories = {name: figures.outcomes for name, figures in stats.repositories.items()}
    return {
        "Repository": {name: outcomes for name, outcomes in repositories.items() if not outcomes.is_empty},
        "Specialist": stats.total.specialists,
    }


def _usefulness(stats: Stats) -> list[str]:
    if stats.total.outcomes.is_empty:
        return []
    columns = [*(name.upper() for name, _ in OUTCOME_LABELS.values()), "% FIXED", "👍", "👎"]
    rows: list[Sequence[str]] = []
    for heading, named in breakdowns(stats).items():
        rows += [[""] * (len(columns) + 1), [heading.upper(), *columns]]
        rows += [_outcomes_row(name, outcomes) for name, outcomes in named.items()]
    meanings = [f"{name + ':':<13}{meaning}." for name, meaning in OUTCOME_LABELS.values()]
    return ["", "What became of findings", *aligned(rows, figures=True), "", *meanings, *wrap(COUNTED_ONCE, 80)]


def _row(name: str, figures: Figures) -> Sequence[str]:
    verdicts = [figures.verdicts[verdict] for verdict in get_args(Verdict)]
    counts = [*verdicts, figures.endings["failed"], figures.outcomes.fixed, figures.outcomes.dismissed]
    times = [duration(durations.mean_seconds) for durations in (figures.to_review, figures.to_answer)]
    return [name, *(f"{number:,}" for number in counts), *times, f"${figures.cost_usd:,.2f}"]


def _outcomes_row(name: str, outcomes: Outcomes) -> Sequence[str]:
    counts = (f"{number:,}" for number in outcomes.counts.values())
    return [name, *counts, outcomes.share_fixed, f"{outcomes.thumbs_up:,}", f"{outcomes.thumbs_down:,}"]


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    units = (("d", 86_400), ("h", 3_600), ("min", 60))
    return next((f"{seconds / size:.1f} {unit}" for unit, size in units if seconds >= size), f"{seconds:.0f} s")
