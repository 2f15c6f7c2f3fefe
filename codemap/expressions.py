"""Reads the calls in a file, and turns any stretch of its code into a chain."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from codemap.chains import MAX_LENGTH, argument_chain, chain, last_operand
from codemap.facts import NO_CALL, SPREAD, STAND_IN, Binding, BindingKind, Call
from codemap.language import Language
from codemap.matches import Match, Matches
from codemap.rewrites import rewritten

_COMMENT = re.compile(rb"#|/[/*]|\\\r?\n")
_PLAIN = re.compile(rb"[A-Za-z_][\w.]*")
_HYPHEN = "\N{LATIN LETTER ALVEOLAR CLICK}"
"""A letter that stands in for a hyphen while a chain is read."""
_OPENING = ord("(")

_Span = tuple[int, int]


@lru_cache(maxsize=16_384)
def chain_of(code: bytes, language: Language) -> str:
    text = rewritten(code.decode(errors="replace"), language.chain_rewrites)
    found = chain(text.replace("-", _HYPHEN)).replace(_HYPHEN, "-") if language.hyphenated_names else chain(text)
    return found if language.dollar_names else found.replace("$", "")


class Expressions:
    """Ask for the calls first, since a chain steps over the arguments that they show."""

    def __init__(self, matches: Matches, language: Language) -> None:
        self._matches, self._code, self._language = matches, matches.code, language
        self._meanings: defaultdict[_Span, list[Match]] = defaultdict(list)
        """The expressions that stand for a type or for other values."""
        for match in matches.by_role["expression"]:
            self._meanings[match[1]["expression"][0].byte_range].append(match)
        self._gaps = [(start, -end) for start, end in self._meanings]
        """Those expressions, and each call's arguments. The ends are negated, so that the outer one sorts first."""
        self._named: set[_Span] = set()
        self._waiting: list[_Span] = []
        self._keywords: defaultdict[int, list[str]] = defaultdict(list)
        for _, captures in matches.by_role["keyword"]:
            self._keywords[captures["arguments"][0].id].append(matches.text(*captures["keyword"][0].byte_range))
        self._spread = {captures["arguments"][0].id for _, captures in matches.by_role["spread"]}
        self._asides = {captures["aside"][0].id for _, captures in matches.by_role["aside"]}

    def calls(self) -> tuple[Call, ...]:
        matches, code, language = self._matches, self._code, self._language
        found = [*self._read("call", SPREAD), *self._read("use", NO_CALL)]
        self._gaps.sort()
        calls = []
        for match, start, first, name, count, keywords in found:
            if "receiver" in match[1]:
                called = f"{self.captured(match, 'receiver')}.{name}"
            elif first == start:
                called = name
            else:
                called = self._lead(start, first, code[start:first]) + name
            if language.full_names:
                *owners, last = language.parts(name)
                steps = filter(None, [matches.settings[match[0]].get("via"), *owners, last])
                name, called = last, called.removesuffix(name) + ".".join(steps)
            values = self._values(match[1]["arguments"][0]) if language.overloads and "arguments" in match[1] else ()
            calls.append(Call(name, called, matches.scope_at(start), matches.line_at(first), count, keywords, values))
        return tuple(calls)

    def captured(self, match: Match, capture: str) -> str:
        """The chain of a capture, or the one that the pattern sets in its place."""
        if nodes := match[1].get(capture):
            return self.chain(nodes[0].start_byte, nodes[-1].end_byte)
        return self._matches.settings[match[0]].get(capture) or "?"

    def chain(self, start: int, end: int) -> str:
        return chain_of(self._shortened(start, end), self._language)

    def stand_ins(self) -> Iterator[Binding]:
        """Binds the names that chains have so far given to expressions. Reading one may name more."""
        for start, end in self._waiting:
            name = self._stand_in(start, end).decode()
            yield from (self._meaning(name, start, match) for match in self._meanings[start, end])

    def _read(self, role: str, uncounted: int) -> list[tuple[Match, int, int, str, int, tuple[str, ...]]]:
        """Each call's match, its start, the start and the text of its name, and its arguments. Notes their gaps."""
        matches, code, builtins, found = self._matches, self._code, self._language.builtins, []
        spans = (captures["ignored"][0].byte_range for _, captures in matches.by_role["ignored"])
        ignored = {offset for span in spans for offset in range(*span)}
        builtin_names = {name.rpartition(".")[2] for name in builtins}
        for match in matches.by_role[role]:
            captures = match[1]
            start, (first, last) = captures[role][0].start_byte, captures["name"][0].byte_range
            if first in ignored:
                continue
            name, count = matches.text(first, last), uncounted
            keywords: tuple[str, ...] = ()
            if "arguments" in captures:
                arguments = captures["arguments"][0]
                if (identity := arguments.id) in matches.parameter_lists:
                    continue
                opening, closing = arguments.byte_range
                keywords = tuple(self._keywords[identity]) if identity in self._keywords else ()
                if identity not in self._spread:
                    count = self._count(arguments, opening, closing) - len(keywords)
                if last <= opening < closing and code[opening] == _OPENING:
                    self._gaps.append((last, -closing))
                if name in builtin_names and matches.text(start, last) in builtins and arguments.named_child_count:
                    self._gaps.append((start, -closing))
                    self._meanings[start, closing].append(match)
            found.append((match, start, first, name, count, keywords))
        return found

    def _count(self, arguments: Node, start: int, end: int) -> int:
        if self._asides or _COMMENT.search(self._code, start, end):
            return len(self._given(arguments))
        return arguments.named_child_count

    def _given(self, arguments: Node) -> list[Node]:
        return [child for child in arguments.named_children if not (child.is_extra or child.id in self._asides)]

    def _values(self, arguments: Node) -> tuple[str, ...]:
        texts = (self._matches.text(*child.byte_range) for child in self._given(arguments))
        return tuple(argument_chain(text, self._language.literal_types) for text in texts)

    def _lead(self, start: int, end: int, written: bytes) -> str:
        """The chain in front of a called name, with its last dot."""
        if _PLAIN.fullmatch(written) and written.endswith(b".") and not self._language.chain_rewrites:
            return written.decode()
        # The name may hold any character, so a plain one stands in for it.
        written = self._shortened(start, end) + b"x"
        lead = chain_of(last_operand(written) if self._language.loose_chains else written, self._language)
        return lead[:-1] if lead == "x" or lead.endswith(".x") else "?."

    def _shortened(self, start: int, end: int) -> bytes:
        """The code without its calls' arguments, and with a name for each expression that stands for something."""
        code, gaps, at = self._code, self._gaps, 0
        short = b""
        while (at := bisect_left(gaps, (start,), at)) < len(gaps) and gaps[at][0] < end and len(short) <= MAX_LENGTH:
            if (span := (gaps[at][0], -gaps[at][1]))[1] <= end:
                short += code[start : span[0]] + (self._stand_in(*span) if span in self._meanings else b"()")
                start = span[1]
            at += 1
        return short + code[start : min(end, start + MAX_LENGTH + 1)]

    def _stand_in(self, start: int, end: int) -> bytes:
        if (start, end) not in self._named:
            self._named.add((start, end))
            self._waiting.append((start, end))
        return f"{STAND_IN}{start}_{end}".encode()

    def _meaning(self, name: str, start: int, match: Match) -> Binding:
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

    def _binding(self, name: str, meaning: str, offset: int, kind: BindingKind) -> Binding:
        return Binding(name, meaning, self._matches.scope_at(offset), self._matches.line_at(offset), kind)
