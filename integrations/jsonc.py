"""JSON with comments and trailing commas, as editors and compilers keep their settings."""

import re

_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"


def plain_json(text: str) -> str:
    """The text without its comments and trailing commas. Everything else stays on its line."""
    text = re.sub(f"{_STRING}|{_COMMENT}", lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return re.sub(_STRING + r"|,(?=\s*+[\]}])", lambda match: match[1] or "", text)
