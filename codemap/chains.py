"""Expressions and types, from the text of any language, as the chains that `facts` describes."""

import re
from collections.abc import Collection, Mapping

MAX_LENGTH = 2_000
_PLAIN = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*")
_ARGUMENTS = re.compile(r"""\((?:[^()"'`#/]++|"[^"\\\n]*+"|'[^'\\\n]*+'|\([^()"'`#/]*+\))*+\)""")
_PLAIN_CALLS = re.compile(rf"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+|{_ARGUMENTS.pattern})*+")
"""Most expressions are this simple, and are spared the slow walk over tokens."""
_TOKEN = re.compile(
    r"""(?P<comment>(?<=\s)(?://|\#) [^\n]*\n)"""
    r"""|(?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`)|(?P<open>[(\[{])|(?P<close>[)\]}])"""
    r"""|(?P<generic>(?:::)?<[\w\s,.:&*\[\]<>?']*>)|(?P<dot>[?&]?\.|\??->|::|\\)|(?P<name>[@#]?[\w$]+)|(?P<other>[^\s!?])"""
)
_PREFIX = re.compile(r"(?:(?:await|new|try|mut)\s+|[&*\\]+)+")
_BRACKETED = re.compile(r"\(((?:[^()]|\([^()]*\))+)\)(?=\s*\??\.)")
_TYPE_NOISE = re.compile(
    r"\b(?:const|mut|dyn|impl|struct|final|readonly|typeof|None|null|undefined)\b|'\w+ |^:|[\"'&*?!]"
)
_TYPE = re.compile(r"[\s|\\]*([A-Za-z_][\w.]*)\s*(?:[<\[](.*)[>\]])?", re.DOTALL)
_ALTERNATIVE = re.compile(r"\s*\|[\s|]*\w")


def chain(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    if _PLAIN_CALLS.fullmatch(text):
        return _ARGUMENTS.sub("()", text)
    if text.startswith(("[", "{")):
        return "?"
    grouped = text.startswith(("(new ", "(await "))
    text = text[grouped:]
    if prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    if (bracketed := _BRACKETED.match(text)) and "?" not in (inner := chain(bracketed[1])):
        text = inner + text[bracketed.end() :]
    parts: list[str] = []
    depth, joined = 0, True
    for token in _TOKEN.finditer(text if len(text) <= MAX_LENGTH else ""):
        kind = token.lastgroup
        if depth or kind == "open":
            if not depth:
                parts.append("?" if joined else ".?" if token[0] == "[" else "()")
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
            parts, joined = ["literal"], False
        elif kind not in ("generic", "comment"):
            return "?"
    return "".join(parts) or "?"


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
    return next((f"{name}()" for name, pattern in literal_types.items() if re.fullmatch(pattern, text)), chain(text))


def type_chain(text: str, wrappers: Collection[str]) -> str:
    """A type annotation as a chain. `Optional[Cart]`, `*shop.Cart` and `Promise<Cart>` all stand for a cart."""
    cleaned = _TYPE_NOISE.sub(" ", text[:MAX_LENGTH]).replace("::", ".").lstrip("( ")
    if not (match := _TYPE.match(re.sub(r"(?<=\w)\\", ".", cleaned))):
        return "?"
    name, inner = match.groups()
    last = name.rpartition(".")[2]
    if _ALTERNATIVE.match(cleaned, match.end()) or (last == "Union" and re.search(r",\s*\w", inner or "")):
        return "?"
    if inner and last in wrappers:
        return type_chain(inner, wrappers)
    if inner and last.lower() == "type":
        return type_chain(inner, wrappers).removesuffix("()")
    return "?" if inner == "" or last.lower() in ("any", "object", "unknown", "var", "auto") else f"{name}()"
