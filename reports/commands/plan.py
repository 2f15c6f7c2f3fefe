"""A dry run, for people and as JSON."""

from typing import Any

from reports import escape, wording
from review.english import count
from review.plan import Plan


def document(plan: Plan) -> dict[str, Any]:
    left_out = (file for file in plan.review.files if not file.readable)
    return {
        "schema": 1,
        "dry_run": True,
        "model": plan.review.model,
        "batches": [
            {
                "paths": list(batch.paths),
                "specialists": list(batch.specialists),
                "estimated_tokens": batch.tokens,
                "estimated_cost_usd": round(batch.cost_usd, 4),
            }
            for batch in plan.batches
        ],
        "not_read": [{"path": file.path, "state": file.state, "reason": file.reason} for file in left_out],
        "estimated_cost_usd": round(plan.cost_usd, 4),
        "budget_usd": plan.budget_usd,
    }


def text(plan: Plan) -> str:
    lines = [f"Dry run of {escape.flat(plan.review.change.label)}. No model was called."]
    for number, batch in enumerate(plan.batches, 1):
        size = f"about {batch.tokens:,} tokens, {wording.dollars(batch.cost_usd)}"
        lines += ["", f"Batch {number}: {count(len(batch.paths), 'file')}, {size}, for {', '.join(batch.specialists)}"]
        lines += [f"  {escape.flat(path)}" for path in batch.paths]
    for state, heading in (("excluded", "Excluded"), ("unreviewed", "Cannot be read")):
        if files := [file for file in plan.review.files if file.state == state and not file.readable]:
            lines += ["", heading, *(f"  {escape.flat(f'{file.path}: {file.reason}')}" for file in files)]
    cost, budget = wording.dollars(plan.cost_usd), wording.dollars(plan.budget_usd)
    lines += ["", f"Estimated cost: {cost} of a {budget} budget, before lookups, verification and cached answers."]
    if plan.cost_usd > plan.budget_usd:
        lines.append("The later batches would go unreviewed. Raise --budget, or leave paths out with --exclude.")
    return "\n".join(lines)
