"""Reads the calls in a file, and turns any stretch of its code into a chain."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from codemap.facts import NO_CALL, SPREAD, STAND_IN, Binding, BindingKind, Call
from codemap.language import Language
from codemap.parsing.chains import MAX_LENGTH, argument_chain, chain, last_operand
from codemap.parsing.matches import Match, Matches
from codemap.parsing.rewrites import rewritten

_COMMENT = re.compile(rb"#|/[/*]|\\\r?\n")
_PLAIN = re.compile(rb"(?:[A-Za-z_]\w*\.)*([A-Za-z_]\w*)")
_NOT_PLAIN = "", ""
MAX_PLAIN_LENGTH = 120
_HYPHEN = "\N{LATIN LETTER ALVEOLAR CLICK}"
"""A letter that stands in for a hyphen while a chain is read."""
_OPENING = ord("(")

_Span = tuple[int, int]


@lru_cache(maxsize=16_384)
def chain_of(code: bytes, language: Language) -> str:
    text = rewritten(code.decode(errors="replace"), language.chain_rewrites)
    found = chain(text.replace("-", _HYPHEN)).replace(_HYPHEN, "-") if language.hyphenated_names else chain(text)
    return found if language.dollar_names else found.replace("$", "")


@lru_cache(maxsize=16_384)
def _plain(code: bytes) -> tuple[str, str]:
    """The chain and its last name, if the code is only names and dots."""
    return (code.decode(), match[1].decode()) if (match := _PLAIN.fullmatch(code)) else _NOT_PLAIN


class Expressions:
    """The calls and chains of one file. Ask for `calls` first, since chains skip the arguments that it finds."""

    def __init__(self, matches: Matches, language: Language) -> None:
        self._matches, self._code, self._language = matches, matches.code, language
        self._replaced: defaultdict[_Span, list[Match]] = defaultdict(list)
        """The expressions that stand for a type or for other values."""
        for match in matches.by_role["expression"]:
            self._replaced[match[1]["expression"][0].byte_range].append(match)
        self._gaps = [(start, -end) for start, end in self._replaced]
        """Those expressions, and each call's arguments. The ends are negated, so that the outer one sorts first."""
        self._plain_calls: dict[int, tuple[int, str]] = {}
        """The start and the chain of each call to a plain name, by its end. Most values are such calls."""
        self._named: set[_Span] = set()
        self._waiting: list[_Span] = []
        self._keywords: defaultdict[int, list[str]] = defaultdict(list)
        for _, captures in matches.by_role["keyword"]:
            self._keywords[captures["arguments"][0].id].append(matches.text(*captures["keyword"][0].byte_range))
        spreads = (captures for _, captures in matches.by_role["spread"])
        lists = (found["arguments"][0] if "arguments" in found else found["spread"][0].parent for found in spreads)
        self._spread = {arguments.id for arguments in lists if arguments}
        self._asides = {captures["aside"][0].id for _, captures in matches.by_role["aside"]}

    def calls(self) -> tuple[Call, ...]:
        matches, language = self._matches, self._language
        spans = (captures["ignored"][0].byte_range for _, captures in matches.by_role["ignored"])
        ignored = {offset for span in spans for offset in range(*span)}
        calls: list[Call] = []
        unread = [*self._read("call", SPREAD, ignored, calls), *self._read("use", NO_CALL, ignored, calls)]
        self._gaps.sort()
        for index, match, start in unread:
            name, _, scope, line, count, keywords, _ = calls[index]
            name, called = self._called(match, start, name)
            values = self._values(match[1]["arguments"][0]) if language.overloads and "arguments" in match[1] else ()
            calls[index] = Call(name, called, scope, line, count, keywords, values)
        return tuple(calls)

    def captured(self, match: Match, capture: str) -> str:
        """The chain of a capture, or the one that the pattern sets in its place."""
        if nodes := match[1].get(capture):
            return self.chain(nodes[0].start_byte, nodes[-1].end_byte)
        return self._matches.settings[match[0]].get(capture) or "?"

    def chain(self, start: int, end: int) -> str:
        if (call := self._plain_calls.get(end)) and call[0] == start:
            return f"{call[1]}()"
        return chain_of(self._shortened(start, end), self._language)

    def stand_ins(self) -> Iterator[Binding]:
        """Binds the names that chains have so far given to expressions. Reading one may name more."""
        for start, end in self._waiting:
            name = self._stand_in(start, end).decode()
            yield from (self._stand_in_binding(name, start, match) for match in self._replaced[start, end])

    def _read(self, role: str, uncounted: int, ignored: set[int], calls: list[Call]) -> list[tuple[int, Match, int]]:
        """Adds the calls, and notes their gaps. Returns the index, match and start of each whose chain is not plain.

        A build spends more time in this loop than in any other, so it calls few functions.
        """
        matches, code, language, gaps, unread = self._matches, self._code, self._language, self._gaps, []
        borders, scopes, line_starts, new = matches.borders, matches.scopes, matches.line_starts, tuple.__new__
        simple = not (language.overloads or language.full_names or language.chain_rewrites or language.loose_chains)
        for match in matches.by_role[role]:
            captures = match[1]
            start, (first, last) = captures[role][0].start_byte, captures["name"][0].byte_range
            if first in ignored:
                continue
            called, name = _plain(code[start:last]) if last - start < MAX_PLAIN_LENGTH else _NOT_PLAIN
            count = uncounted
            keywords: tuple[str, ...] = ()
            if "arguments" in captures:
                arguments = captures["arguments"][0]
                if (identity := arguments.id) in matches.parameter_lists:
                    continue
                opening, closing = arguments.byte_range
                if identity in self._keywords:
                    keywords = tuple(self._keywords[identity])
                if identity not in self._spread:
                    extras = self._asides or _COMMENT.search(code, opening, closing)
                    count = (len(self._given(arguments)) if extras else arguments.named_child_count) - len(keywords)
                if last <= opening < closing and code[opening] == _OPENING:
                    gaps.append((last, -closing))
                    if called in language.builtins and count:
                        gaps.append((start, -closing))
                        self._replaced[start, closing].append(match)
                    elif called and simple:
                        self._plain_calls[closing] = start, called
            if not (simple and name and len(name) == last - first and "receiver" not in captures):
                name = matches.text(first, last)
                unread.append((len(calls), match, start))
            scope, line = scopes[bisect_right(borders, start)], bisect_right(line_starts, first)
            calls.append(new(Call, (name, called, scope, line, count, keywords, ())))
        return unread

    def _given(self, arguments: Node) -> list[Node]:
        return [child for child in arguments.named_children if not (child.is_extra or child.id in self._asides)]

    def _values(self, arguments: Node) -> tuple[str, ...]:
        texts = (self._matches.text(*child.byte_range) for child in self._given(arguments))
        return tuple(argument_chain(text, self._language.literal_types) for text in texts)

    def _called(self, match: Match, start: int, name: str) -> tuple[str, str]:
        """The name and the chain of a call."""
        language, first = self._language, match[1]["name"][0].start_byte
        if "receiver" in match[1]:
            lead = f"{self.captured(match, 'receiver')}."
        elif first == start:
            lead = ""
        else:
            # The name may hold any character, so a plain one stands in for it.
            written = self._shortened(start, first) + b"x"
            lead = chain_of(last_operand(written) if language.loose_chains else written, language)
            lead = lead[:-1] if lead == "x" or lead.endswith(".x") else "?."
        if not language.full_names:
            return name, lead + name
        parts = language.parts(name)
        return parts[-1], lead + ".".join(filter(None, [self._matches.settings[match[0]].get("via"), *parts]))

    def _shortened(self, start: int, end: int) -> bytes:
        """The code without its calls' arguments, and with a name for each expression that stands for something."""
        code, gaps, at = self._code, self._gaps, 0
        short = b""
        while (at := bisect_left(gaps, (start,), at)) < len(gaps) and gaps[at][0] < end and len(short) <= MAX_LENGTH:
            if (span := (gaps[at][0], -gaps[at][1]))[1] <= end:
                short += code[start : span[0]] + (self._stand_in(*span) if span in self._replaced else b"()")
                start = span[1]
            at += 1
        return short + code[start : min(end, start + MAX_LENGTH + 1)]

    def _stand_in(self, start: int, end: int) -> bytes:
        if (start, end) not in self._named:
            self._named.add((start, end))
            self._waiting.append((start, end))
        return f"{STAND_IN}{start}_{end}".encode()

    def _stand_in_binding(self, name: str, start: int, match: Match) -> Binding:
        """What an `@expression`, or a call of one of the language's `builtins`, stands for."""
        matches, captures = self._matches, match[1]
        then = matches.settings[match[0]].get("then")
        if "call" in captures:
            [first, *_] = self._given(captures["arguments"][0]) or [captures["name"][0]]
            then = self._language.builtins[matches.text(start, captures["name"][0].end_byte)]
            match, then = (match[0], {"type" if then == "type" else "value": [first]}), "" if then == "type" else then
        if "type" in match[1]:
            return self._binding(name, matches.part(match, "type"), start, "declared")
        return self._binding(name, ".".join(filter(None, [self.captured(match, "value"), then])), start, "value")

    def _binding(self, name: str, bound: str, offset: int, kind: BindingKind) -> Binding:
        return Binding(name, bound, self._matches.scope_at(offset), self._matches.line_at(offset), kind)
