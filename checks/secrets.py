"""Finds secrets in text, and masks them."""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from checks.encodings import Span, base64_blocks, decoded_texts, unescape
from checks.secret_formats import FORMATS, GOOGLE_API_KEY, is_client_key
from review.value import digest

MASK_MARK = "[masked "

PRIVATE_KEY = "private-key"
KEY_FRAGMENT = "possible-key"
URL_PASSWORD = "url-password"
PASSWORD = "password"
CREDENTIAL = "credential"

_ANY_SECRET = r"\S{12}|://|PRIVATE KEY"
"""Text without one of these holds no secret, and most short texts have none."""
_KEY_EDGE = r"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_KEY_WORD = r"[A-Za-z0-9+/=]++"
_KEY_LINE = r"(?<![\w+/=-])[A-Za-z0-9+/=]{64,76}+(?![\w+/=-])"
_KEY_GAP = 160
"""The most that quotes, indentation and PEM headers put between two lines of one key."""
_MAX_HASHED = 200
"""An encoded secret gets a label on each line, so only this much of it goes into the label."""
_URL = r"://[^\s:/\[\]]{0,100}+:(?P<value>[^\s/\"'`\[\]]{3,200})@(?=[\w\[$%{])"
_ASSIGNMENT = (
    r"(?i:(?P<password>pass(?:word|wd|phrase))|secret|token|credential|(?:api|access|account|private|signing)[_-]?key)"
    r"[\w-]{0,24}+[\"'\]]{0,2}(?:: ?(?:str|string|String))?[ \t]{0,40}+(?::=|=>|[:=])[ \t]{0,40}+"
    r"(?:b?[\"'`](?P<quoted>[^\s\"'`\[\]]{10,4096}+)[\"'`]|(?P<bare>[\w+/=~-]{12,4096}+)(?![(.\[<]))"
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
    whole: str
    """The secret itself, decoded, and with all its lines."""
    continues: bool = False
    """It began on an earlier line."""
    public: bool = False
    """What surrounds it shows that it is meant for every user of an app."""

    @property
    def guessable(self) -> bool:
        """Whether a hash of it would let a guess be checked."""
        shortest_unguessable = 32 if self.kind == CREDENTIAL else 20
        return self.kind in (PASSWORD, URL_PASSWORD) or len(self.value) < shortest_unguessable

    @property
    def mask(self) -> str:
        """The label that replaces the secret. Its hash tells two secrets apart."""
        if self.guessable:
            return f"{MASK_MARK}{self.kind}]"
        return f"{MASK_MARK}{self.kind} {digest(self.value, length=6)}]"


def mask(text: str) -> str:
    """Replace every secret with a label. Lines keep their numbers, and masking twice changes nothing."""
    return replace(text, _scan(text))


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


def _scan(text: str, *, fragment: bool = False, decode: bool = True) -> list[Secret]:
    """Secrets in order. Where they overlap, those of the finder that is listed first here share the whole stretch."""
    if not re.search(_ANY_SECRET, text):
        return []
    plain = unescape(text)
    guessed = [_url_passwords, _assigned_secrets]
    finders = [_private_keys, _provider_secrets, *([_encoded_secrets] if decode else []), *guessed]
    found = [
        [secret._replace(start=plain.origin(secret.start), end=plain.origin(secret.end)) for secret in find(plain.text)]
        for find in finders
    ]
    if plain.text != text:  # A backslash may just as well be part of a password.
        found += [list(find(text)) for find in guessed]
    if fragment:
        found.append(list(_key_fragments(text)))
    ranked = sorted(
        ((rank, secret) for rank, of_rank in enumerate(found) for secret in of_rank), key=lambda r: r[1].start
    )
    secrets: list[Secret] = []
    overlapping: list[tuple[int, Secret]] = []
    end = 0
    for rank, secret in ranked:
        if overlapping and secret.start >= end:
            secrets += _shared(overlapping, end)
            overlapping = []
        overlapping.append((rank, secret))
        end = max(end, secret.end)
    return secrets + _shared(overlapping, end) if overlapping else secrets


def _shared(overlapping: list[tuple[int, Secret]], end: int) -> list[Secret]:
    """Those of the best rank, widened so that together they cover all the others."""
    best = min(rank for rank, _ in overlapping)
    kept: list[Secret] = []
    for rank, secret in overlapping:
        if rank == best and not (kept and secret.start < kept[-1].end):
            kept.append(secret)
    cuts = [overlapping[0][1].start, *(secret.start for secret in kept[1:]), end]
    return [secret._replace(start=cuts[n], end=cuts[n + 1]) for n, secret in enumerate(kept)]


def _secret(kind: str, match: re.Match[str], group: str | int = 0) -> Secret:
    return Secret(kind, match.start(group), match.end(group), match[group], match[group])


@cache
def _provider_patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, re.compile(pattern + r"(?![A-Za-z0-9])", re.ASCII)) for kind, _, pattern in FORMATS]


def _provider_secrets(text: str) -> Iterator[Secret]:
    for kind, pattern in _provider_patterns():
        for match in pattern.finditer(text):
            secret = _secret(kind, match, match.lastgroup or 0)
            before = text[max(0, match.start() - 3) : match.start()]
            starts_word = re.search(r"(?:^|[^A-Za-z0-9]|%[0-9A-F]{2})\Z", before)
            if starts_word and not _is_placeholder(secret.value):
                yield secret._replace(public=kind == GOOGLE_API_KEY and is_client_key(text, *match.span()))


def _encoded_secrets(text: str) -> Iterator[Secret]:
    """The secrets under one layer of base64. Together they cover the whole of it, a line at a time."""
    for lines in base64_blocks(text):
        inner = {
            offset + secret.start * 4 // 3: secret
            for offset, decoded in decoded_texts("".join(text[start:end] for start, end in lines))
            for secret in _scan(decoded, decode=False)
            if not secret.continues
        }
        if inner:
            yield from _spread(sorted(inner.items()), lines)


def _spread(secrets: list[tuple[int, Secret]], lines: list[Span]) -> Iterator[Secret]:
    """Gives each secret the part of these lines from its offset in them to that of the next."""
    waiting = deque(secrets)
    current, passed = waiting.popleft()[1], 0
    for line_start, line_end in lines:
        start = line_start
        while start < line_end:
            end = min(line_start + waiting[0][0] - passed, line_end) if waiting else line_end
            if end > start:
                yield current._replace(start=start, end=end, value=current.whole[-_MAX_HASHED:])
                current = current._replace(continues=True)
            if end < line_end:
                current = waiting.popleft()[1]
            start = end
        passed += line_end - line_start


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
        if len(word[0]) >= 4:
            is_long = len(word[0]) >= 40
            if is_long or (last_was_long and len(word[0]) % 4 == 0):
                body.append(_secret(PRIVATE_KEY, word))
            last_was_long = is_long
    if not any(_is_base64(part.value) and _entropy(part.value) > 4.2 for part in body):
        return []
    whole = "".join(part.value for part in body)
    return [part._replace(whole=whole, continues=part is not body[0]) for part in body]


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
