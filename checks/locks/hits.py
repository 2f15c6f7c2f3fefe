"""What is said about a lock file's list when no model reads it."""

from collections.abc import Iterable, Iterator

from review.dependency import Entry
from review.finding import Hit

ADVICE = {
    "down": "An older version may bring back flaws that were fixed. If that is not meant, restore the version.",
    "source": "Whoever controls that address decides what is installed. If it is not yours, restore the source.",
    "hash": "The lock file no longer pins the content that it did. Check the hash against the registry.",
}


def dependency_hits(entries: Iterable[Entry]) -> Iterator[Hit]:
    for change, lines, _ in entries:
        if change.kind not in ADVICE:
            continue
        line = lines[-1]
        number = line.new or line.old or 1
        yield Hit(
            check=f"dependency/{change.kind}",
            strength="precise",
            specialist="security",
            path=change.path,
            line=number,
            end_line=number,
            side="old" if line.old else "new",
            title=change.sentence,
            message=ADVICE[change.kind],
        )
