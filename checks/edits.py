"""Tells whether an edit breaks a file's syntax, also where no parser accepts the file as it is."""

from contextlib import suppress

from checks.syntax import Flaw, syntax_of
from integrations.grammars import Grammar, grammar_for, parse
from review.languages import dialect_of, is_prose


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
