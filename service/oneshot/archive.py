"""What `tercet review` keeps in place of a database: a folder for each run, and the cache of answers and test runs."""

import json
import os
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from agents.calls.journal import Transcript
from integrations.models.conversation import Reply
from reports.commands.explain import Exchange
from reports.formats import markdown
from reports.formats.json_review import document
from review.errors import BadInput
from review.excerpt import Excerpts
from review.proof import Run
from review.record import Review
from review.usage import Call
from service import names

Kept = TypeVar("Kept", Reply, Run)


class History:
    """The journal and the archive of one run."""

    def __init__(self, home: Path, review: Review) -> None:
        self.folder = home / "history" / f"{review.created_at:%Y%m%d-%H%M%S}-{review.id}"
        self._answers = home / "answers"
        try:
            for folder in (self.folder, self._answers):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"Cannot write to {home}: {error.strerror}. Set TERCET_HOME to another folder.") from None

    async def cached(self, key: str) -> Reply | None:
        return self._kept(key, Reply)

    async def cached_run(self, key: str) -> Run | None:
        return self._kept(key, Run)

    async def keep_run(self, key: str, run: Run) -> None:
        write_atomically(self._answers / f"{key}.json", run.model_dump_json())

    def _kept(self, key: str, kind: type[Kept]) -> Kept | None:
        try:
            return kind.model_validate_json((self._answers / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    async def ensure_owned(self) -> None:
        """Nobody takes over a single run."""

    async def reserve(self, if_lost: Call, minimum: float, maximum: float) -> float:
        """A single run shares no cap with others."""
        return maximum

    async def record(self, transcript: Transcript, cache: tuple[str, Reply] | None) -> None:
        if cache:
            write_atomically(self._answers / f"{cache[0]}.json", cache[1].model_dump_json())
        with (self.folder / "calls.jsonl").open("a", encoding="utf-8") as calls:
            calls.write(transcript.model_dump_json() + "\n")

    def archive(self, review: Review, excerpts: Excerpts | None = None) -> None:
        if excerpts and (excerpts.places or excerpts.diffs):
            write_atomically(self.folder / "excerpts.json", excerpts.model_dump_json())
        write_atomically(self.folder / "record.json", review.model_dump_json())
        write_atomically(self.folder / "result.json", json.dumps(document(review), indent=2, ensure_ascii=False))
        write_atomically(self.folder / "report.md", markdown.report(review, resumable=False, excerpts=excerpts))


def archived(home: Path, review_id: str) -> Review | None:
    records = (home / "history").glob(f"*-{review_id}/record.json") if review_id.isalnum() else ()
    return next((Review.model_validate_json(record.read_bytes()) for record in records), None)


def archived_excerpts(home: Path, review: Review) -> Excerpts:
    stored = (home / "history").glob(f"*-{review.id}/excerpts.json")
    excerpts = next((Excerpts.model_validate_json(path.read_bytes()) for path in stored), Excerpts())
    return excerpts.but(links=names.links(review.change))


def with_finding(home: Path, finding_id: str) -> Review | None:
    """The latest run that has this finding."""
    for path in sorted((home / "history").glob("*/record.json"), reverse=True):
        if finding_id.encode() in (record := path.read_bytes()):
            review = Review.model_validate_json(record)
            if review.finding(finding_id):
                return review
    return None


def exchanges(home: Path, review_id: str) -> list[Exchange]:
    journals = (home / "history").glob(f"*-{review_id}/calls.jsonl")
    return [Exchange.model_validate_json(line) for path in journals for line in path.read_bytes().splitlines()]


def write_atomically(path: Path, text: str) -> None:
    """Writes the file whole or not at all, since runs share the cache."""
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
