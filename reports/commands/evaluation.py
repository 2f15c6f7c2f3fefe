"""The results of evaluations: one run, or two side by side."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any, get_args

from reports import wording
from reports.commands.table import aligned
from review.english import count
from review.evaluation import SERIOUS, Gravity, Result, Run, Stage, interval
from review.proof import State
from review.usage import Usage

NEEDLESS = (
    "A comment is needless if it matches no labelled defect. Labels hold only what some reviewer found, "
    "so it may still be true: read it before you count it as noise."
)
ROUGH = (
    "Lines only hint at what a comment means, and cannot place an unmet requirement. Use --judge to match by meaning."
)


def document(run: Run) -> dict[str, Any]:
    usage = _usage(run.results)
    return {
        "schema": 1,
        "model": run.model,
        "judge": run.judge,
        **{name: _share(*pair) for name, pair in _shares(run.results).items()},
        "serious_defects_found": _share(*_found(run.results, SERIOUS)),
        "defects_found": {severity: _share(*_found(run.results, [severity])) for severity in get_args(Gravity)},
        "needless_comments": _share(*_needless(run.results)),
        "bugs_shown_by_a_test": _share(*_shown_by_a_test(run.results)),
        "proofs": _proofs(run.results),
        "comments_per_change": round(_mean([result.comments for result in run.results]), 2),
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "cost_usd": round(usage.cost_usd, 6),
        "seconds": round(sum(result.seconds for result in run.results), 2),
        "lost": dict(Counter(stage for result in run.results for _, stage in _misses(result))),
        "cases": [
            {
                "id": result.case.id,
                "kind": result.case.kind,
                "review": result.review,
                "verdict": result.verdict,
                "caught": result.caught if result.case.kind == "bug" else None,
                "lost_at": result.lost_at,
                "proof": result.proof,
                "defects": [
                    defect.model_dump(exclude={"what"}) | {"found": stage is None, "lost_at": stage}
                    for defect, stage in result.defects
                ],
                "needless": [comment.label for comment in result.posted if comment.needless],
                "comments": result.comments,
                "cost_usd": round(result.usage.cost_usd, 6),
                "seconds": result.seconds,
            }
            for result in run.results
        ],
        "unfinished": run.unfinished,
    }


def text(run: Run) -> str:
    matched = f"by meaning, judged by {run.judge}" if run.judge else "by lines"
    missed = [
        (result.case.id, what, stage, f"tercet show {result.review}")
        for result in run.results
        for what, stage in _misses(result)
    ]
    needless = [
        (result.case.id, comment.label) for result in run.results for comment in result.posted if comment.needless
    ]
    has_defects = any(result.case.kind == "reviewed" for result in run.results)
    blocked = [
        (result.case.id, f"tercet show {result.review}")
        for result in run.results
        if _blocked(result) and result.case.kind == "control"
    ]
    return _sections(
        [f"{count(len(run.results), 'change')} reviewed with {run.model}. Bugs are matched {matched}."],
        _headed("Not finished, and counted neither way", list(run.unfinished.items())),
        aligned(list(_figures(run.results).items())),
        _headed("Missed bugs, and the stage that lost each", missed),
        _headed("Blocked controls", blocked),
        _headed("Needless comments", needless),
        [NEEDLESS] if needless else [],
        [ROUGH] if has_defects and not run.judge else [],
    )


def comparison(names: Sequence[str], first: Run, second: Run) -> str:
    """Two runs side by side, over the cases that both finished."""
    others = {result.case: result for result in second.results}
    pairs = [(result, others[result.case]) for result in first.results if result.case in others]
    left, right = _figures([result for result, _ in pairs]), _figures([result for _, result in pairs])
    figures = ((name, left.get(name, "none"), right.get(name, "none")) for name in max(left, right, key=len))
    rows = [("", *names), ("Model", first.model, second.model), *figures]
    moved = [(a.case.id, _outcome(a), _outcome(b)) for a, b in pairs if _outcome(a) != _outcome(b)]
    return _sections(
        [f"{count(len(pairs), 'change')} in both runs."], aligned(rows), _headed("Cases that differ", moved)
    )


def _shares(results: Sequence[Result]) -> dict[str, tuple[int, int]]:
    bugs = [result for result in results if result.case.kind == "bug"]
    controls = [result for result in results if result.case.kind == "control"]
    return {
        "bugs_caught": (sum(bug.caught for bug in bugs), len(bugs)),
        "bugs_caught_and_stopped": (sum(bug.caught and bug.verdict != "APPROVE" for bug in bugs), len(bugs)),
        "controls_blocked": (sum(map(_blocked, controls)), len(controls)),
        "escalations": (sum(result.verdict == "NEEDS_HUMAN" for result in results), len(results)),
    }


def _shown_by_a_test(results: Sequence[Result]) -> tuple[int, int]:
    bugs = [result for result in results if result.case.kind == "bug"]
    return sum(bug.caught and bug.proof in ("proven", "reproduced") for bug in bugs), len(bugs)


def _proofs(results: Sequence[Result]) -> dict[State, int]:
    return {state: sum(result.proofs.get(state, 0) for result in results) for state in get_args(State)}


def _found(results: Sequence[Result], severities: Sequence[Gravity]) -> tuple[int, int]:
    stages = [stage for result in results for defect, stage in result.defects if defect.severity in severities]
    return stages.count(None), len(stages)


def _needless(results: Sequence[Result]) -> tuple[int, int]:
    comments = [comment for result in results for comment in result.posted]
    return sum(comment.needless for comment in comments), len(comments)


def _misses(result: Result) -> list[tuple[str, Stage]]:
    """What was missed and where it is, each with the stage that lost it."""
    if result.lost_at:
        return [(f"{result.case.path}:{result.case.line}", result.lost_at)]
    return [(f"{defect.path}:{defect.line} ({defect.severity})", stage) for defect, stage in result.defects if stage]


def _share(hits: int, total: int) -> dict[str, Any]:
    return {"count": hits, "of": total, "interval": [round(bound, 3) for bound in interval(hits, total)]}


def _figures(results: Sequence[Result]) -> dict[str, str]:
    def share(hits: int, total: int) -> str:
        return "{} of {} (95%: {:.0%} to {:.0%})".format(hits, total, *interval(hits, total)) if total else "no cases"

    shares = {name.replace("_", " ").capitalize(): pair for name, pair in _shares(results).items()}
    if any(result.case.kind == "reviewed" for result in results):
        shares = {
            "Serious defects found": _found(results, SERIOUS),
            **{f"Found, {severity} severity": _found(results, [severity]) for severity in get_args(Gravity)},
            "Needless comments": _needless(results),
            **{name: (hits, total) for name, (hits, total) in shares.items() if total},
        }
    usage, mean_cost = _usage(results), _mean([result.usage.cost_usd for result in results])
    proofs = ", ".join(f"{number} {state.replace('_', ' ')}" for state, number in _proofs(results).items() if number)
    return {
        **{name: share(*pair) for name, pair in shares.items()},
        **({"Bugs shown by a test": share(*_shown_by_a_test(results)), "Proofs": proofs} if proofs else {}),
        "Comments per change": f"{_mean([result.comments for result in results]):.1f}",
        "Tokens": f"{usage.input_tokens:,} in, {usage.output_tokens:,} out",
        "Cost": f"{wording.dollars(usage.cost_usd)}, {wording.dollars(mean_cost)} per change",
        "Time per change": f"{_mean([result.seconds for result in results]):.1f} s",
    }


def _blocked(result: Result) -> bool:
    return result.verdict == "REQUEST_CHANGES"


def _outcome(result: Result) -> str:
    if result.case.kind == "reviewed":
        found, total = _found([result], get_args(Gravity))
        return f"{result.verdict or 'skipped'}, {found} of {total} found, {_needless([result])[0]} needless"
    return ", ".join(filter(None, [result.verdict or "skipped", "caught" if result.caught else result.lost_at]))


def _usage(results: Sequence[Result]) -> Usage:
    return sum((result.usage for result in results), Usage())


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0


def _headed(heading: str, rows: Sequence[Sequence[str]]) -> list[str]:
    return [heading, *(f"  {line}" for line in aligned(rows))] if rows else []


def _sections(*sections: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections if lines)
