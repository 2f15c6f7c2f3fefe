"""What a list of findings leaves out, for the formats in which an empty list would pass for a clean review."""

from typing import Literal, NamedTuple

from reports import wording
from review.record import Review

Kind = Literal["unfinished", "unread", "needs-human", "requirement", "notice"]


class Alert(NamedTuple):
    kind: Kind
    subject: str
    """What it is about. It stays the same when a model or an error words the text anew."""
    text: str
    path: str | None = None

    @property
    def is_error(self) -> bool:
        """Whether some of the change went unreviewed."""
        return self.kind in ("unfinished", "unread")


def alerts(review: Review) -> list[Alert]:
    """The errors, then the rest."""
    found = [Alert("unfinished", "audit", review.shortfall)] if review.shortfall else []
    if review.status not in ("done", "awaiting_human", "skipped"):
        found.append(Alert("unfinished", "review", f"{wording.headline(review)}. {review.reason}".strip()))
    for name, why in review.failures.items():
        found.append(Alert("unfinished", name, f"The {name} specialist did not finish: {why}"))
    for file in review.files:
        if file.state == "unreviewed":
            found.append(Alert("unread", file.path, f"Not read: {file.reason}", file.path))
    if review.current_verdict == "NEEDS_HUMAN":
        found.append(Alert("needs-human", "review", review.reason))
    found += [Alert("notice", text, text) for text in (*wording.caveats(review), *wording.notices(review))]
    for unmet in review.purpose.unmet:
        found.append(Alert("requirement", unmet.text, f"Requirement not met: {wording.requirement(unmet)}"))
    return found
