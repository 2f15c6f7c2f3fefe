"""Expressions, from the text of any language, as the chains that `facts` describes."""

import re
from collections.abc import Mapping

from codemap.facts import LITERAL

MAX_LENGTH = 2_000
_PLAIN = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*|\(\))*")
_STRING = re.compile(r"""'[^'\\]*'|\"[^"\\]*\"""")
_TUPLE = re.compile(r"""\(\s*(?:["'].*,\s*\n|[\w.]+,)""")
"""Most expressions are one of these three, and are spared the slow walk over tokens."""
_TOKEN = re.compile(
    r"""(?P<comment>(?<=\s)(?://|\# )[^\n]*\n|/\*(?s:.*?)\*/)"""
    r"""|(?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|(?P<open>[(\[{])|(?P<close>[)\]}])"""
    r"""|(?P<generic>(?:::)?<[\w\s,.:&*\[\]<>?']*>)|(?P<dot>[?&]?\.|\??->|::|\\)|(?P<name>[@#]?[\w$]+)|(?P<other>[^\s!?])"""
)
_PREFIX = re.compile(r"(?:(?:await|new|try|mut)\s+|[&*\\]+)+")
_BRACKETED = re.compile(r"\(((?:[^()]|\([^()]*\))+)\)(?=[\s!?]*(?:[.\[]|\Z))")
_SUBSCRIPT = re.compile(r"\[(?:(\d)\]|[^][\"']*(:)[^][]*\])?")


def chain(text: str) -> str:
    """The chain of an expression: `self.client().get` of `self.client(url).get`."""
    if _PLAIN.fullmatch(text):
        return text
    if text.startswith(("[", "{")) or _TUPLE.match(text):
        return "?"
    if _STRING.fullmatch(text):
        return LITERAL
    grouped = text.startswith(("(new ", "(await "))
    text = text[grouped:]
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    if (bracketed := _BRACKETED.match(text)) and "?" not in (inner := chain(bracketed[1].strip())):
        text = inner + text[bracketed.end() :]
    parts: list[str] = []
    depth, joined = 0, True
    for token in _TOKEN.finditer(text if len(text) <= MAX_LENGTH else ""):
        kind = token.lastgroup
        if depth or kind == "open":
            if not depth:
                parts.append("?" if joined else _subscript(text, token.start()) if token[0] == "[" else "()")
            depth += (kind == "open") - (kind == "close")
            joined = False
        elif kind == "close" and grouped:
            grouped = False
        elif kind == "dot":
            parts.append("." if parts else "")
            joined = True
        elif kind == "name" and joined:
            parts.append(token[0])
            joined = False
        elif kind == "string" and len(parts) <= 1:
            parts, joined = [LITERAL], False
        elif kind not in ("generic", "comment"):
            return "?"
    return "".join(parts) or "?"


def _subscript(text: str, start: int) -> str:
    """The step for the square bracket at `start`."""
    match = _SUBSCRIPT.match(text, start)
    return ".[:]" if match and match[2] else f".[{(match and match[1]) or ''}]"


def last_operand(code: bytes) -> bytes:
    """What the code ends in: `b.c` of `return [a, 1 + b.c`."""
    text = code.decode(errors="replace")
    if len(text) > MAX_LENGTH:
        return b"?"
    starts, joined = [0], True
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "open":
            starts.append(token.end())
        elif kind == "close" and len(starts) > 1:
            starts.pop()
        elif kind == "other":
            starts[-1] = token.end()
        elif kind in ("name", "string") and not joined:
            starts[-1] = token.start()
        joined = joined if kind == "comment" else kind == "dot"
    return text[starts[-1] :].lstrip().encode()


def argument_chain(text: str, literal_types: Mapping[str, str]) -> str:
    """The chain of an argument. A literal reads as a call to its type."""
    return next((f"{name}()" for name, pattern in literal_types.items() if re.fullmatch(pattern, text)), chain(text))
