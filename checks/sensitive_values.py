"""Masks the code that is shown to people, beyond the secrets that are known for such.

A wrong guess costs a reader only a click on the link to the forge, so here a name is enough to hide its value.
"""

import re
from pathlib import PurePosixPath

from checks.secrets import MASK_MARK, mask

LABEL = f"{MASK_MARK}value]"

_PROGRAMS = ".py .pyi .js .jsx .mjs .cjs .ts .tsx .go .rs .java .kt .scala .cs .c .h .cc .cpp .rb .php .swift .tf .sql"
"""In these, a value without quotes is an expression."""

_KEY = r"(?:api|access|private|signing|encryption|license|master)[_.-]?key"
_NAME = rf"(?i:pass(?:word|wd|phrase)|[_.-]pass|pwd|secret|token|credential|authorization|{_KEY})s?(?![a-z])"
_NAME_END = r"[\w.-]{0,40}+[\"'\]]{0,2}+"
_ANNOTATION = r"(?:: ?[\w&.|\[\] ]{1,40}?(?= ?=)| string)?"
_ASSIGNED = rf"{_NAME}{_NAME_END}(?:\s{{1,80}}+value|{_ANNOTATION})[ \t]*+(?:[!=]==?|:=|=>|[?+]?=|:)"
"""Such as `password =`, `"token":` and `secret: str =`, or a name with `value:` below it."""

# Debian 12's Python 3.11.2 misreads a possessive group that is not a plain choice, so those are atomic instead.
_STRING = r"""(?:"{3}[\s\S]{0,8000}?"{3}|`[^`]{0,8000}+`|"(?:\\.|[^"\n])*+"|'(?:\\.|[^'\n])*+')"""
_STRINGS = rf"[\s(\[\\]{{0,200}}+[bru@]{{0,2}}(?P<value>{_STRING}(?>(?:[\s+\\]{{1,200}}+{_STRING})*))"
_INDENTED = r"(?P<value>(?>(?:\n(?:(?P=indent)[ \t].*+|\r?(?=\n)))+))"

_QUOTED = _ASSIGNED + _STRINGS
_DEFAULT = rf"\([\"'][\w.-]{{0,60}}?{_NAME}{_NAME_END},{_STRINGS}"
_ELEMENT = rf"<[\w:.-]{{0,60}}?{_NAME}{_NAME_END}(?: [^<>]{{0,200}}+)?>(?P<value>[^<]++)(?=</)"
_BLOCK = rf"(?m)^(?P<indent>[ \t]*+)[\w. -]{{0,60}}?{_NAME}{_NAME_END}: *+[|>][+-]?\r?{_INDENTED}"
_BARE = rf"{_ASSIGNED}[ \t]*+(?![\"'])(?P<value>(?>(?:(?!;|\s[|&]|\$\(|`)[^\r\n])+))"
"""It ends where a shell's next command could begin, so that no command hides behind a name."""

_KUBERNETES_SECRET = r"\bkind\"?: *+[\"']?Secret\b"
_KUBERNETES_DATA = rf"(?m)^(?P<indent>[ \t]*+)\"?(?:data|stringData)\"?:[ {{\r]*+{_INDENTED}"
_ENTRY = r"(?m)^[ \t]*+(?>(?:[\w.\"-]++: ++)?)(?P<hidden>\S.*)"

_PLAIN = r"(?i:true|false|null|none|yes|no|read|write)|\d{1,5}|[|>{\[(\\+-]*+"
_REFERENCE = r"\$[A-Z_]+|\$\{\w+\}|(?:\$\(|\$?\{\{).*"
_NO_SECRET = rf"{_PLAIN}|{_REFERENCE}|{re.escape(MASK_MARK)}[^\]]*+\],?"


def mask_all(text: str, path: str) -> str:
    """Masks the known secrets, and then the values that a name marks as sensitive."""
    return mask_values(mask(text), path)


def mask_values(text: str, path: str) -> str:
    """Hides each literal that is given to a name like that of a password or a key. Lines keep their numbers."""
    for pattern, part in ((_QUOTED, _STRING), (_DEFAULT, _STRING), (_ELEMENT, r"\S.*")):
        text = _within(pattern, part, text)
    if PurePosixPath(path).suffix.lower() in _PROGRAMS.split():
        return text
    if re.search(_KUBERNETES_SECRET, text):
        text = _within(_KUBERNETES_DATA, _ENTRY, text)
    return _within(_BARE, r".+", _within(_BLOCK, r"\S.*", text))


def _within(pattern: str, part: str, text: str) -> str:
    """Hides each `part` of the `value` of each match."""
    return re.sub(pattern, lambda match: _replaced(match, "value", re.sub(part, _hide, match["value"])), text)


def _hide(part: re.Match[str]) -> str:
    group = part.lastgroup or 0
    return _replaced(part, group, "\n".join(map(_hide_line, part[group].split("\n"))))


def _hide_line(line: str) -> str:
    """Keeps the quotes and the space around the value."""
    value = line.strip("\"'` \t\r")
    return line if re.fullmatch(_NO_SECRET, value) else line.replace(value, LABEL, 1)


def _replaced(match: re.Match[str], group: str | int, new: str) -> str:
    return match.string[match.start() : match.start(group)] + new + match.string[match.end(group) : match.end()]
