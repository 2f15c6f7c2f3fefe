"""A lead for a file that the change leaves unable to parse."""

from pathlib import PurePosixPath

from checks.syntax import is_python, is_template, syntax_of
from review.diff import FileDiff
from review.finding import Hit
from review.paths import is_test


def breakage_hits(file: FileDiff, before: str | None, after: str) -> list[Hit]:
    # Text in a guessed encoding may be garbled where the file is sound.
    syntax = None if file.guessed else syntax_of(file.path)
    flaw = syntax.flaw(after) if syntax else None
    if not syntax or not flaw or (before is not None and syntax.flaw(before)):
        return []
    # A parser may stumble far from the edit, and a removal leaves only its neighbours to point at.
    candidates = file.added or {line.new for line in file.lines() if line.new} or {1}
    line = min(candidates, key=lambda candidate: (abs(candidate - flaw.line), candidate))
    doubtful = before is None and _may_be_intentional(file.path, after)
    if syntax.name == "TOML" and flaw.reason == "Invalid initial character for a key part":
        # TOML 1.1 lets an inline table span lines, and `tomllib` may know only 1.0.
        doubtful |= "{" in "".join(after.split("\n")[flaw.line - 1 : flaw.line])
    hit = Hit(
        check="syntax",
        strength="precise" if syntax.authoritative and not doubtful else "loose",
        specialist="quality",
        path=file.path,
        line=line,
        end_line=line,
        title=f"File does not parse as {syntax.name}",
        message=f"Parsing stops at line {flaw.line}: {flaw.reason}. Mend the syntax so that the file can be loaded.",
    )
    return [hit]


def _may_be_intentional(path: str, text: str) -> bool:
    """Whether a new file may be malformed on purpose: test data, a template, or JSON with comments."""
    if is_python(path):
        is_data = is_test(path) and not PurePosixPath(path).name.startswith(("test_", "conftest"))
        return is_data or "{{" in path or ("template" in path.lower() and is_template(text))
    commented = any(line.lstrip().startswith(("//", "/*")) for line in text.split("\n"))
    return is_test(path) or is_template(text) or commented
