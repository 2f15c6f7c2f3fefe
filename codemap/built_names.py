"""Patterns for a string from which code may put a name together. Each takes the pattern for the string's word."""


def as_prefix(word: str) -> str:
    """Matches a name's start, as in `"visit_" + kind`, `f"visit_{kind}"` or `"visit_%s"`."""
    return rf"""["'`]{word}(?:["'] ?(?:\+|\.[ \w$])|[$#]?\{{|%s)"""


def as_suffix(word: str) -> str:
    """Matches a name's end, as in `kind + "_changed"`, `f"{kind}_changed"` or `"%s_changed"`."""
    return rf"""(?:\}}|%s|[.+] ?["']){word}["'`]"""
