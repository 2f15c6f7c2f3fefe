"""Finds secrets in text, and masks them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from checks.secret_formats import FORMATS
from review.value import digest

MASK_MARK = "[masked "

PRIVATE_KEY = "private-key"
KEY_FRAGMENT = "possible-key"
URL_PASSWORD = "url-password"
PASSWORD = "password"
CREDENTIAL = "credential"

_KEY_EDGE = r"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_WORD = r"\\[nr]|((?:[A-Za-z0-9+/=]|\\/)++)"
_KEY_LINE = r"(?<![\w+/=-])[A-Za-z0-9+/=]{64,76}+(?![\w+/=-])"
_KEY_GAP = 160
"""The most that quotes, indentation and PEM headers put between two lines of one key."""
_URL = r"://[^\s:/@\[\]]{0,100}+:(?P<value>[^\s/\"'`\[\]]{3,200})@(?=[\w\[$%{])"
_ASSIGNMENT = (
    r"(?i:(?P<password>pass(?:word|wd|phrase))|secret|token|credential|(?:api|access|account|private|signing)[_-]?key)"
    r"[\w-]{0,24}+[\"'\]]{0,2}(?:: ?(?:str|string|String))?[ \t]{0,40}+(?::=|=>|[:=])[ \t]{0,40}+"
    r"(?:b?[\"'`](?P<quoted>[^\s\"'`\[\]]{10,4096}+)[\"'`]|(?P<bare>[\w+/=~-]{16,4096}+)(?![(.\[<]))"
)
_PLACEHOLDER = (
    r"(?i)example|placeholder|redacted|change_?me|dummy|your[_-]|[_-]here|[_-]fake|"
    r"xxxxx|\*\*\*|\.\.\.|abcdefg|1234567|([a-z0-9])\1{7}"
)
_VARIABLE = r"^[$%<]|\$[({]|\{\w*\}|\{\{|%[s(]|://"
_STOCK_PASSWORDS = frozenset({"pass", "passwd", "password", "pwd", "secret", "token", "test", "xxx", "xxxx"})


class Secret(NamedTuple):
    """A secret within one line. A private key is one of these for each line of its body."""

    kind: str
    start: int
    end: int
    value: str

    @property
    def mask(self) -> str:
        """The label that replaces the secret.

        Its hash tells two secrets apart. A password gets none, as it would let a guess be checked.
        """
        shortest_unguessable = 32 if self.kind == CREDENTIAL else 20
        if self.kind in (PASSWORD, URL_PASSWORD) or len(self.value) < shortest_unguessable:
            return f"{MASK_MARK}{self.kind}]"
        return f"{MASK_MARK}{self.kind} {digest(self.value, length=6)}]"


def mask(text: str) -> str:
    """Replace every secret with a label. Lines keep their numbers, and masking twice changes nothing."""
    return replace(text, _scan(text, fragment=False))


def replace(text: str, secrets: Iterable[Secret]) -> str:
    parts, done = [], 0
    for secret in secrets:
        parts += [text[done : secret.start], secret.mask]
        done = secret.end
    return "".join(parts) + text[done:]


def secrets_by_line(text: str, *, first: int = 1, fragment: bool = False) -> dict[int, list[Secret]]:
    """Secrets by line number, with offsets from the start of their line.

    A `fragment` may begin inside a private key, so whatever looks like a line of one counts too.
    """
    found = defaultdict(list)
    line, line_start, done = first, 0, 0
    for secret in _scan(text, fragment=fragment):
        if breaks := text.count("\n", done, secret.start):
            line += breaks
            line_start = text.rindex("\n", done, secret.start) + 1
        done = secret.end
        found[line].append(secret._replace(start=secret.start - line_start, end=secret.end - line_start))
    return dict(found)


def may_show_key(text: str) -> bool:
    return "PRIVATE KEY" in text or re.search(r"[A-Za-z0-9+/]{40}", text) is not None


def _scan(text: str, *, fragment: bool) -> list[Secret]:
    """Secrets in order. Those that overlap become one, of the kind that is listed first here."""
    found = [*_private_keys(text), *_provider_secrets(text), *_url_passwords(text), *_assigned_secrets(text)]
    if fragment:
        found += _key_fragments(text)
    merged: list[tuple[int, int, int]] = []
    for start, end, rank in sorted((secret.start, secret.end, rank) for rank, secret in enumerate(found)):
        if merged and start < merged[-1][1]:
            last = merged.pop()
            start, end, rank = last[0], max(end, last[1]), min(rank, last[2])
        merged.append((start, end, rank))
    return [found[rank]._replace(start=start, end=end) for start, end, rank in merged]


def _secret(kind: str, match: re.Match[str], group: str | int = 0) -> Secret:
    return Secret(kind, match.start(group), match.end(group), match[group])


def _provider_secrets(text: str) -> Iterator[Secret]:
    for kind, _, pattern in FORMATS:
        for match in re.finditer(pattern + r"(?![A-Za-z0-9])", text, re.ASCII):
            secret = _secret(kind, match, match.lastgroup or 0)
            before = text[max(0, match.start() - 3) : match.start()]
            starts_word = re.search(r"(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})\Z", before)
            if starts_word and not _is_placeholder(secret.value):
                yield secret


def _private_keys(text: str) -> Iterator[Secret]:
    edges = list(re.finditer(_KEY_EDGE, text))
    for edge, following in zip(edges, [*edges[1:], None], strict=False):
        if edge[1] == "BEGIN":
            yield from _key_body(text, edge.end(), following.start() if following else len(text))


def _key_body(text: str, start: int, end: int) -> list[Secret]:
    """The long words after a key's header and the short one that ends them, however they are quoted."""
    body: list[Secret] = []
    last_was_long = False
    for word in re.compile(_KEY_WORD).finditer(text, start, end):
        if word.start() - (body[-1].end if body else start) > _KEY_GAP:
            break
        if text.startswith(MASK_MARK + PRIVATE_KEY, word.start() - 1):
            break
        if word[1] and len(word[1]) >= 4:
            is_long = len(word[1]) >= 40
            if is_long or (last_was_long and len(word[1]) % 4 == 0):
                body.append(_secret(PRIVATE_KEY, word))
            last_was_long = is_long
    return body if any(_is_base64(part.value) and _entropy(part.value) > 4.2 for part in body) else []


def _key_fragments(text: str) -> Iterator[Secret]:
    for match in re.finditer(_KEY_LINE, text):
        if _is_base64(match[0]):
            yield _secret(KEY_FRAGMENT, match)
    edge = re.search(_KEY_EDGE, text)
    if edge and edge[1] == "END":
        tail = re.compile(r"([A-Za-z0-9+/=]{4,76})(?:\\[nr]|\W){1,80}\Z")
        if last := tail.search(text, max(0, edge.start() - _KEY_GAP), edge.start()):
            yield _secret(KEY_FRAGMENT, last, 1)


def _url_passwords(text: str) -> Iterator[Secret]:
    for match in re.finditer(_URL, text):
        value = match["value"]
        is_variable = re.search(_VARIABLE, value) and not re.match(r"%[0-9A-F]{2}", value)
        if not (value.lower() in _STOCK_PASSWORDS or is_variable or re.search(_PLACEHOLDER, value)):
            yield _secret(URL_PASSWORD, match, "value")


def _assigned_secrets(text: str) -> Iterator[Secret]:
    for match in re.finditer(_ASSIGNMENT, text):
        secret = _secret(PASSWORD if match["password"] else CREDENTIAL, match, "quoted" if match["quoted"] else "bare")
        if _looks_random(secret.value) and not re.search(_VARIABLE, secret.value) and not _is_placeholder(secret.value):
            yield secret


def _is_placeholder(value: str) -> bool:
    # A long random token holds a telltale word now and then, so only its ends are judged.
    return re.search(_PLACEHOLDER, f"{value[:40]} {value[-20:]}") is not None or _entropy(value) < 2.8


def _looks_random(value: str) -> bool:
    """Whether a value looks generated: names and words seldom switch between letters and digits."""
    return len(re.findall(r"[0-9]+", value)) >= 2 and re.search("[A-Za-z]", value) is not None and _entropy(value) >= 3


def _is_base64(value: str) -> bool:
    return value not in (value.lower(), value.upper())


def _entropy(value: str) -> float:
    """Bits per character."""
    return -sum(count / len(value) * math.log2(count / len(value)) for count in Counter(value).values())
