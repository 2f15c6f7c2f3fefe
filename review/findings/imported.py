"""What another tool says about the code, before any of it is checked."""

from review.finding import Severity
from review.value import Text, Value


class Claim(Value):
    source: Text
    """The tool and its rule, such as `ruff/S608`."""
    paths: tuple[Text, ...]
    """Each way to read the file's name, the likeliest first. They may be absolute, and of another machine."""
    line: int
    """0 when the tool names none."""
    end_line: int
    quote: Text = ""
    message: Text
    severity: Severity
    specialist: str
    suppressed: bool = False


class Import(Value):
    """One run of one tool."""

    file: Text
    tool: Text
    revision: Text | None = None
    """The commit that the tool says it read."""
    complete: bool = True
    claims: tuple[Claim, ...] = ()
