"""The node that writes fixes for the confirmed findings."""

from agents import fixer
from graph.context import Context
from graph.step import Noted, step
from integrations.tasks import all_of
from review.errors import Outage
from review.record import Review


@step
async def fix(review: Review, context: Context) -> Noted:
    if not context.agents or not (findings := [finding for finding in review.open_findings if fixer.fixable(finding)]):
        return review, "nothing to fix"
    try:
        tried = await all_of(fixer.fix(context.agents, finding, review.revisions) for finding in findings)
    except Outage as outage:
        if outage.service == "database":
            raise
        # The verdict stands without fixes, so it does not wait for their model.
        return review.but(notices=(*review.notices, f"No fixes could be written. {outage}")), "the model is down"
    return review.with_findings(tried), f"{sum(finding.fix is not None for finding in tried)} of {len(tried)} written"
