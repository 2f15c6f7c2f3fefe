"""A lock file as a model sees it: each entry of its list heads the real lines that show it."""

from dataclasses import replace

from review.dependency import Listing
from review.diff import FileDiff, Hunk, Line
from review.value import digest


def as_list(file: FileDiff, listing: Listing) -> FileDiff:
    bodies: dict[Line, list[Line]] = {}
    headings: dict[Line, list[str]] = {}
    heads: dict[Line, Line] = {}
    for change, lines, source in listing.entries:
        # One line may show several entries, and must still be in one hunk only.
        head = heads.setdefault(lines[-1], lines[-1])
        bodies.setdefault(head, [line for line in lines if heads.setdefault(line, head) == head])
        headings.setdefault(head, []).append(f"{change.sentence}, from {source}" if source else change.sentence)
    hunks = tuple(Hunk(tuple(bodies[head]), "; ".join(said)) for head, said in headings.items())
    # The list rests on the whole file, so it can change with a rebase that leaves the patch as it was.
    fingerprint = digest(file.fingerprint, *(hunk.heading for hunk in hunks), length=64)
    return replace(file, hunks=hunks, content="text", listed=True, encoded_runs=False, fingerprint=fingerprint)
