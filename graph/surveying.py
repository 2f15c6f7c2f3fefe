"""What the code map adds to a review before any model reads it."""

from collections.abc import Collection

import structlog

from checks.references import reference_hits
from codemap.language import language_of
from codemap.survey import survey
from graph.context import Context
from review.finding import Hit
from review.reach import Reach


async def survey_change(context: Context, excluded: Collection[str]) -> tuple[Reach, list[Hit]]:
    diff = [file for file in await context.code.source.diff() if file.path not in excluded and language_of(file.path)]
    if not (diff and context.code.source.browsable):
        return Reach(), []
    try:
        reach = await context.code.surveyor.ask(lambda maps: survey(maps.after, diff))
        return reach, await context.code.surveyor.ask(lambda maps: reference_hits(maps.before, maps.after, diff))
    except Exception as error:
        # The map only adds evidence, so a review goes on without it. The error's text may quote the code.
        structlog.get_logger().warning("the code map failed", error=type(error).__name__)
        return Reach(incomplete=True), []
