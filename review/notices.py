"""What a report says about code that was read only in part."""

from collections.abc import Collection, Sequence

from review.diff import FileDiff
from review.english import join_names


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
