"""What a report says about code that was read only in part."""

from collections.abc import Collection, Mapping, Sequence

from review.dependency import Listing
from review.diff import FileDiff
from review.english import count, join_names


def reading_notices(diff: Sequence[FileDiff], excluded: Collection[str]) -> tuple[str, ...]:
    files = [file for file in diff if file.path not in excluded]
    notices = []
    if guessed := [file.path for file in files if file.guessed]:
        notices.append(
            f"The encoding of {join_names(guessed)} is a guess: the text is not UTF-8, and declares nothing that fits. "
            "It was read as Latin-1, with no fixes or syntax findings. Name its `encoding` in .gitattributes."
        )
    if encoded := [file.path for file in files if file.encoded_runs]:
        notices.append(f"Long runs of encoded data in {join_names(encoded)} were scanned for secrets, and not read.")
    return tuple(notices)


def lock_notices(locks: Mapping[str, Listing], unlisted: int) -> tuple[str, ...]:
    """`unlisted` counts the entries that the review's own list has no room for."""
    notices = [
        f"The dependencies in {path} are not listed: {listing.fault}."
        for path, listing in locks.items()
        if listing.fault
    ]
    if more := unlisted + sum(len(listing.left_off) for listing in locks.values()):
        notices.append(f"The list of dependencies leaves out {count(more, 'more change')}.")
    if unseen := [path for path, listing in locks.items() if "added" in listing.left_off]:
        notices.append(f"Not every package that is added to {join_names(unseen)} was read.")
    return tuple(notices)
