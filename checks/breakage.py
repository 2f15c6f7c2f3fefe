"""Tells whether a change or a fix breaks a file's syntax."""

from contextlib import suppress
from pathlib import PurePosixPath

from checks.syntax import Flaw, is_python, is_template, syntax_of
from integrations.grammars import Grammar, grammar_for, parse
from review.diff import FileDiff
from review.finding import Hit
from review.languages import dialect_of, is_prose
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
        message=f"Parsing stops at line {flaw.line}: {flaw.reason}. Fix the syntax so that the file can be loaded.",
    )
    return [hit]


def _may_be_intentional(path: str, text: str) -> bool:
    """Whether a new file may be malformed on purpose: test data, a template, or JSON with comments."""
    if is_python(path):
        is_data = is_test(path) and not PurePosixPath(path).name.startswith(("test_", "conftest"))
        return is_data or "{{" in path or ("template" in path.lower() and is_template(text))
    commented = any(line.lstrip().startswith(("//", "/*")) for line in text.split("\n"))
    return is_test(path) or is_template(text) or commented


def breakage(path: str, before: str, after: str) -> str | None:
    """What is wrong with `after` that was not with `before`, in one line. This blocks: call it in a thread."""
    syntax = syntax_of(path)
    if syntax is None:
        return None if is_prose(path) else _unbalanced(path, before, after)
    if (flaw := syntax.flaw(f"{after}\n")) is None:
        return None
    known = syntax.flaw(f"{before}\n")
    # A grammar may lag behind its language. It then vouches for an edit by finding no more fault than before.
    if known and (grammar := grammar_for(path)):
        is_new = _errors(grammar, after) > _errors(grammar, before)
    else:
        is_new = known is None or _line(after, flaw) != _line(before, known)
    return f"line {flaw.line}: {flaw.reason}" if is_new else _unbalanced(path, before, after)


def _line(text: str, flaw: Flaw) -> list[str]:
    return text.split("\n")[flaw.line - 1 : flaw.line]


def _errors(grammar: Grammar, text: str) -> int:
    count = 0
    with suppress(TimeoutError):
        nodes = [parse(grammar, f"{text}\n".encode()).root_node]
        while nodes:
            node = nodes.pop()
            count += node.is_error or node.is_missing
            nodes += [child for child in node.children if child.has_error]
    return count


def _unbalanced(path: str, before: str, after: str) -> str | None:
    # The patterns of a shell's `case` close a bracket that was never opened.
    for opening, closing in ("{}", "[]") if dialect_of(path) == "shell" else ("{}", "[]", "()"):
        was, now = (abs(text.count(opening) - text.count(closing)) for text in (before, after))
        if now > was:
            return f"its `{opening}` and `{closing}` no longer pair up"
    return None
