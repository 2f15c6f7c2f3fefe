"""What people have written to Tercet, and what comes of an objection."""

from review.finding import Finding, Ruling
from review.value import Text, Value


class Message(Value):
    author: Text | None
    """None for Tercet itself."""
    text: Text


class Conversation(Value):
    """A comment to answer, with what came before it."""

    earlier: tuple[Message, ...]
    last: Message
    finding: Finding | None
    """The one in whose thread it stands."""
    addressed: bool
    """It names Tercet, and so is certainly meant for it."""

    @property
    def writers_words(self) -> list[str]:
        """All that the last comment's writer has said. An objection is judged on nobody else's words."""
        return [message.text for message in (*self.earlier, self.last) if message.author == self.last.author]


class ObjectionResult(Value):
    """The verifier's view of an objection. Both fields are empty if it agreed, but could quote no code for that."""

    reason: Text = ""
    refutation: Ruling | None = None
    """Set only if code bears the objection out."""
