"""Who must still read what, and so which files count as reviewed."""

from collections.abc import Sequence

from review.record import FileState, Review
from review.rules import Specialist


def unassessed(review: Review, specialist: Specialist) -> set[str]:
    own = (assessment for assessment in review.assessments if assessment.specialist == specialist.name)
    done = {path for assessment in own for path in assessment.patches}
    return {file.path for file in review.files if file.readable and specialist.judges(file.path)} - done


def file_states(review: Review, specialists: Sequence[Specialist]) -> tuple[FileState, ...]:
    """Each file with its state. It is reviewed once every specialist that it concerns has scored every part of it."""
    causes = {path: "not read yet" for specialist in specialists for path in unassessed(review, specialist)}
    causes |= {
        path: assessment.failure
        for assessment in reversed(review.assessments)
        if assessment.failure
        for path in assessment.patches
    }
    return tuple(
        file.but(state="unreviewed" if file.path in causes else "reviewed", reason=causes.get(file.path))
        if file.readable
        else file
        for file in review.files
    )
