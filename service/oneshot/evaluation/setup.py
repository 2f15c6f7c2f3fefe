"""Sets an evaluation up from the settings, taking up a saved run where there is one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

from review.errors import BadInput
from review.evaluation import Run
from review.value import digest
from service.models import Models, fix_model, open_models, reviewing_model
from service.oneshot.evaluation.files import read_run
from service.oneshot.evaluation.run import Evaluation, Replay
from service.settings import Settings


@asynccontextmanager
async def open_evaluation(
    settings: Settings,
    cases: Path,
    clones: Path,
    saved_at: Path | None,
    *,
    judge: str | None,
    replay: bool,
    limit_usd: float,
) -> AsyncIterator[Evaluation]:
    """Yields the evaluation, which replays with no key. Without `saved_at`, it resumes only an unfinished run."""
    blank = Run(model=settings.model, judge=judge)
    path = (
        saved_at or settings.home / "evaluations" / f"{digest(str(cases), settings.model, judge or '', length=8)}.json"
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    run = read_run(path) if path.exists() else blank
    if (run.model, run.judge) != (blank.model, blank.judge):
        raise BadInput(f"{path} holds a run with another model or judge. Give --output a new file.")
    if saved_at is None and not run.unfinished:
        run = blank
    if judge and settings.static_only:
        raise BadInput("--judge needs a model, and --model none turns them all off. Use one of the two.")
    judging = judge and reviewing_model(
        settings if judge == settings.model else settings.but(model=judge, model_price=None)
    )
    replaying = not settings.static_only and (replay or not settings.has_model)
    offline = Models(Replay(), reviewing_model(settings), fix_model(settings)) if replaying else None
    async with nullcontext(offline) if offline else open_models(settings) as models:
        yield Evaluation(settings, models, judging or None, clones, run, path, limit_usd)
