"""Turns a query's matches into facts. The captures mean the same in every language:

| Capture | With | Meaning |
|---|---|---|
| `@function`, `@class`, `@test`, `@scope` | `@name`, `@body`, `@owner`, `@type` | A definition that returns `@type` |
| `@base`, `@returned`, `@result` | | Belongs to the definition around it |
| `@decorator` | | Belongs to the definition whose header it is in, or else to the next |
| `@required`, `@optional`, `@rest`, `@rest_keywords` | `@name`, `@type` | A parameter; named after `@keywords_only` |
| `@call`, `@use` | `@name`, `@arguments` | The chain runs from the start of the node to the end of `@name` |
| `@receiver` | | What a `@call` is made on, or a `@bind` takes its name from, where that is not written `a.b` |
| `@ignored` | | No call has its name in this node |
| `@parameters` | | A `@function`'s, written as a call's `@arguments`. They make no call, and only they hold parameters |
| `@keyword`, `@spread` | | An argument of the call around it |
| `@aside` | | A child of `@arguments` that is no argument, where the call itself holds them |
| `@bind` | `@name`, `@value`, `@type` | A variable or attribute; with `@field`, one reached through self |
| `@import` | `@module`, `@submodule`, `@member`, `@alias`, `@all` | An import. With `@first`, `a.b` binds `a` |
| `@members` | | In place of `@member`, a text that lists several |
| `@whole` | | Marks an import whose `@module` ends in its `@member` |

A definition, value or part that is captured on several nodes runs from the first to the last.
`(#set! name "x")` gives a name, member, base or owner that the code does not spell. A binding may also set
`reassigns`, and the `position` of its value among several results. A definition that sets `open` also holds what
follows it, up to the next node of its type. `via` gives steps that come before a call's name or a definition's owner.
A binding or import that sets `top` serves the whole file, wherever it stands.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cache, lru_cache
from itertools import takewhile

from tree_sitter import Node, Query, QueryCursor

from codemap.chains import argument_chain, chain, last_operand, type_chain
from codemap.facts import NO_CALL, SPREAD, TOP, Binding, Call, Definition, Facts, Import, Parameter
from codemap.language import Language
from codemap.rewrites import rewritten

DEFINITIONS = ("function", "class", "test", "scope")
PARAMETERS = ("required", "optional", "rest", "rest_keywords", "keywords_only")
ROLES = (
    "call",
    "bind",
    *PARAMETERS,
    *DEFINITIONS,
    "import",
    "use",
    "base",
    "returned",
    "result",
    "decorator",
    "keyword",
    "spread",
    "ignored",
    "aside",
)
MAX_SIGNATURE_LENGTH = 240
MAX_RETURNS = 3
_COMMENT = re.compile(rb"#|/[/*]|\\\r?\n")
_HYPHEN = "\N{LATIN LETTER ALVEOLAR CLICK}"
"""A letter that stands in for a hyphen while a chain is read."""

Match = tuple[int, dict[str, list[Node]]]


@cache
def _settings(query: Query) -> list[dict[str, str | None]]:
    return [query.pattern_settings(pattern) for pattern in range(query.pattern_count)]


@lru_cache(maxsize=16_384)
def _chain(code: bytes, language: Language) -> str:
    text = rewritten(code.decode(errors="replace"), language.chain_rewrites)
    found = chain(text.replace("-", _HYPHEN)).replace(_HYPHEN, "-") if language.hyphenated_names else chain(text)
    return found if language.dollar_names else found.replace("$", "")


class Reader:
    def __init__(self, code: bytes, language: Language, query: Query) -> None:
        self._code, self._language, self._settings = code, language, _settings(query)
        self._query = query
        self._argument_starts: dict[int, int] = {}
        """Where each list of arguments starts, by where it ends."""
        self._by_role: defaultdict[str, list[Match]] = defaultdict(list)
        self._parameter_lists: set[int] = set()
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._parents: list[int] = []

    def read(self, root: Node) -> Facts:
        roles: dict[int, str] = {}
        for match in QueryCursor(self._query).matches(root):
            if (role := roles.get(match[0])) is None:
                role = roles[match[0]] = next((name for name in ROLES if name in match[1]), "")
            self._by_role[role].append(match)
        found = self._nest()
        self._parameter_lists = {node.id for _, match in found for node in match[1].get("parameters", ())}
        parameters, typed = self._parameters()
        definitions = self._definitions(found, parameters)
        return Facts(definitions, self._calls(), (*typed, *self._bindings()), self._imports())

    def _nest(self) -> list[tuple[str, Match]]:
        """The definitions in order. Of two patterns that match one node, the earlier in the query file wins."""
        by_span: dict[tuple[int, int], tuple[str, Match]] = {}
        found = ((role, match) for role in DEFINITIONS for match in self._by_role[role])
        for kind, match in sorted(found, key=lambda pair: pair[1][0]):
            by_span.setdefault((match[1][kind][0].start_byte, -self._last(match, kind).end_byte), (kind, match))
        for start, end in sorted(by_span):
            self._parents.append(self.scope_at(start))
            self._starts.append(start)
            self._ends.append(-end)
        return [by_span[span] for span in sorted(by_span)]

    def _last(self, match: Match, kind: str) -> Node:
        """The node with which a definition ends."""
        node = match[1][kind][-1]
        if "open" not in self._settings[match[0]] or node.parent is None:
            return node
        following = (other for other in node.parent.named_children if other.start_byte > node.start_byte)
        return [node, *takewhile(lambda other: other.type != node.type, following)][-1]

    def scope_at(self, offset: int) -> int:
        """The scope at a byte, once `read` has run."""
        index = bisect_right(self._starts, offset) - 1
        while index != TOP and self._ends[index] <= offset:
            index = self._parents[index]
        return index

    def _definitions(
        self, found: list[tuple[str, Match]], parameters: dict[int, list[Parameter]]
    ) -> tuple[Definition, ...]:
        headers = [
            captures["body"][0].start_byte if "body" in captures else end
            for (_, (_, captures)), end in zip(found, self._ends, strict=True)
        ]
        bases, returned, decorators = self._attached("base"), self._attached("returned"), self._decorators(headers)
        results, wrappers = self._attached("result"), self._language.wrapper_types
        definitions = []
        for index, (kind, match) in enumerate(found):
            node, declared = match[1][kind][0], self._type(match, "type")
            named = (match[1].get("name") or [node])[0]
            header = self._code[(start := min(named.start_byte, node.start_byte)) : min(headers[index], start + 2_000)]
            extended = [*bases.get(index, ()), *map(self._text, match[1].get("base", ()))]
            extended += filter(None, [self._settings[match[0]].get("base")])
            values = dict.fromkeys(
                filter(_is_informative, (self._chain(text.encode()) for text in returned.get(index, ())))
            )
            owner, name = self._owner_and_name(match, kind)
            definitions.append(
                Definition(
                    name=name[:MAX_SIGNATURE_LENGTH],
                    kind=kind,  # type: ignore[arg-type]
                    scope=self._parents[index],
                    line=named.start_point[0] + 1,
                    end_line=self._last(match, kind).end_point[0] + 1,
                    signature=" ".join(header.decode(errors="replace").split()).rstrip(":{ ")[:MAX_SIGNATURE_LENGTH],
                    owner=owner,
                    parameters=tuple(parameters.get(index, ())),
                    bases=tuple(type_chain(base, ()).removesuffix("()") for base in extended),
                    decorators=tuple(decorators.get(index, ())),
                    returns=tuple(values)[:MAX_RETURNS],
                    results=(declared,)
                    if declared
                    else tuple(type_chain(result, wrappers) for result in results.get(index, ())),
                )
            )
        return tuple(definitions)

    def _owner_and_name(self, match: Match, kind: str) -> tuple[str, str]:
        name = self._part(match, "name").strip("\"'`")
        if not self._language.full_names or kind == "test":
            return self._type(match, "owner").removesuffix("()"), name
        *owners, name = self._parts(name)
        return ".".join(filter(None, [self._part(match, "via"), self._part(match, "owner"), *owners])), name

    def _parts(self, full_name: str) -> list[str]:
        return [part.strip('"`') for part in full_name.split(self._language.module_separator)]

    def _attached(self, role: str) -> dict[int, list[str]]:
        attached = defaultdict(list)
        for _, captures in self._by_role[role]:
            for node in captures[role]:
                attached[self.scope_at(node.start_byte)].append(self._text(node))
        return attached

    def _decorators(self, headers: list[int]) -> dict[int, list[str]]:
        decorators = defaultdict(list)
        for pattern, captures in self._by_role["decorator"]:
            start = captures["decorator"][0].start_byte
            around = self.scope_at(start)
            index = around if around != TOP and start < headers[around] else bisect_right(self._starts, start)
            text = self._settings[pattern].get("decorator") or self._text(captures["decorator"][0])
            decorators[index].append(" ".join(text.split())[:MAX_SIGNATURE_LENGTH])
        return decorators

    def _parameters(self) -> tuple[dict[int, list[Parameter]], list[Binding]]:
        parameters: defaultdict[int, list[Parameter]] = defaultdict(list)
        bindings, keywords_only = [], set()
        found = {
            (match[1].get("name") or match[1][role])[0].start_byte: (role, match)
            for role in PARAMETERS
            for match in self._by_role[role]
            if "arguments" not in match[1] or match[1]["arguments"][0].id in self._parameter_lists
        }
        for start, (role, match) in sorted(found.items()):
            scope, name = self.scope_at(start), self._part(match, "name")
            name = name if self._language.dollar_names else name.lstrip("$")
            if role != "keywords_only":
                kind = (
                    {"required": "keyword", "optional": "optional_keyword"}.get(role, role)
                    if scope in keywords_only
                    else role
                )
                parameters[scope].append(Parameter(name, kind))  # type: ignore[arg-type]
            if role in ("rest", "keywords_only"):
                keywords_only.add(scope)
            elif _is_informative(declared := self._type(match, "type")):
                bindings.append(Binding(name, declared, scope, match[1][role][0].start_point[0] + 1, True))
        return parameters, bindings

    def _calls(self) -> tuple[Call, ...]:
        keywords, spread = defaultdict(list), set()
        for _, captures in self._by_role["keyword"]:
            keywords[captures["arguments"][0].id].append(self._text(captures["keyword"][0]))
        for _, captures in self._by_role["spread"]:
            spread.add(captures["arguments"][0].id)
        asides = {captures["aside"][0].id for _, captures in self._by_role["aside"]}
        calls, code, overloads = [], self._code, self._language.overloads
        ignored = {
            offset for _, captures in self._by_role["ignored"] for offset in range(*captures["ignored"][0].byte_range)
        }
        for role, uncounted in (("call", SPREAD), ("use", NO_CALL)):
            for pattern, captures in self._by_role[role]:
                start, named = captures[role][0].start_byte, captures["name"][0]
                first, last = named.byte_range
                if first in ignored:
                    continue
                name, count = code[first : min(last, first + 2_001)].decode("utf-8", "replace"), uncounted
                given: tuple[str, ...] = ()
                values: tuple[str, ...] = ()
                if "arguments" in captures:
                    arguments = captures["arguments"][0]
                    if self._parameter_lists and arguments.id in self._parameter_lists:
                        continue
                    opening, closing = arguments.byte_range
                    self._argument_starts[closing] = opening
                    values = self._values(arguments, asides) if overloads else ()
                    given = tuple(keywords[identity]) if (identity := arguments.id) in keywords else ()
                    if identity not in spread:
                        count = self._count(arguments, opening, closing, asides) - len(given)
                if "receiver" in captures:
                    called = f"{self._chain(self._text(captures['receiver'][0]).encode())}.{name}"
                elif first == start:
                    called = name
                else:
                    # The name may hold any character, so a plain one stands in for it.
                    written = code[start : min(first, start + 2_001)] + b"x"
                    lead = self._chain(last_operand(written) if self._language.loose_chains else written)
                    called = lead[:-1] + name if lead == "x" or lead.endswith(".x") else f"?.{name}"
                if self._language.full_names:
                    *owners, last_name = self._parts(name)
                    steps = filter(None, [self._settings[pattern].get("via"), *owners, last_name])
                    name, called = last_name, called.removesuffix(name) + ".".join(steps)
                calls.append(Call(name, called, self.scope_at(start), named.start_point[0] + 1, count, given, values))
        return tuple(calls)

    def _count(self, arguments: Node, start: int, end: int, asides: set[int]) -> int:
        if asides or _COMMENT.search(self._code, start, end):
            return sum(not child.is_extra and child.id not in asides for child in arguments.named_children)
        return arguments.named_child_count

    def _value(self, match: Match) -> str:
        """The chain of a binding's value.

        A chain has no arguments, and scanning past them is slow, so the last list of them is cut off.
        """
        if "receiver" in match[1]:
            return f"{self._chain(self._part(match, 'receiver').encode())}.{self._part(match, 'name')}"
        if "value" not in match[1]:
            return self._chain(self._part(match, "value").encode())
        start, end = match[1]["value"][0].start_byte, match[1]["value"][-1].end_byte
        if start < (cut := self._argument_starts.get(end, start)) < start + 2_000 and self._code[cut] == ord("("):
            return self._chain(self._code[start:cut] + b"()")
        return self._chain(self._code[start : min(end, start + 2_001)])

    def _values(self, arguments: Node, asides: set[int]) -> tuple[str, ...]:
        texts = (self._text(child) for child in arguments.named_children if not (child.is_extra or child.id in asides))
        return tuple(argument_chain(text, self._language.literal_types) for text in texts)

    def _bindings(self) -> list[Binding]:
        """The file's bindings. Of two patterns that bind one name, the one that says more wins."""
        bindings: dict[object, Binding] = {}
        for match in self._by_role["bind"]:
            captures, settings = match[1], self._settings[match[0]]
            node, declared = captures["bind"][0], self._type(match, "type") if "type" in captures or settings else ""
            value = declared if declared and _is_informative(declared) else self._value(match)
            name = self._part(match, "name").lstrip(":")
            if settings or "owner" in captures:
                name = ".".join(filter(None, [self._part(match, "owner"), name]))
                if (position := settings.get("position")) and value.endswith("()"):
                    value = f"{value[:-1]}{position})"
            name = name if name.isidentifier() or self._language.dotted_names else self._chain(name.encode())
            name = f"{self._language.self_names[0]}.{name}" if "field" in captures else name
            key = name, captures["name"][0].start_byte if "name" in captures else node.start_byte
            if key not in bindings or value is declared or bindings[key].chain == "?":
                place = TOP if "top" in settings else self.scope_at(node.start_byte), node.start_point[0] + 1
                bindings[key] = Binding(name, value, *place, value is declared, bool(settings.get("reassigns")))
        return list(bindings.values())

    def _imports(self) -> tuple[Import, ...]:
        imports = []
        for match in self._by_role["import"]:
            node, module, member = (
                match[1]["import"][0],
                self._part(match, "module").strip("\"'`<>"),
                self._part(match, "member"),
            )
            separator = self._language.module_separator
            if "submodule" in match[1]:
                module += separator + self._part(match, "submodule")
            if "whole" in match[1]:
                module = module.rpartition(separator)[0]
            scope = TOP if {"top", "global"} & self._settings[match[0]].keys() else self.scope_at(node.start_byte)
            place = scope, (match[1].get("member") or [node])[0].start_point[0] + 1
            words = re.findall(r"[\w-]+", re.sub(r"/v\d+$", "", module)) or [""]
            if "first" in match[1]:
                imports.append(Import(words[0], words[0], "", *place))
            if "members" in match[1]:
                listed = re.findall(r"\w[\w?!]*", self._part(match, "members"))
                imports += (Import(name, module, name, *place) for name in listed)
                continue
            name = (
                "*"
                if "all" in match[1]
                else ""
                if "first" in match[1]
                else self._part(match, "alias") or member or words[-1]
            )
            imports.append(Import(name, module, member, *place))
        return tuple(dict.fromkeys(imports))

    def _chain(self, code: bytes) -> str:
        return _chain(code, self._language)

    def _type(self, match: Match, capture: str) -> str:
        return type_chain(text, self._language.wrapper_types) if (text := self._part(match, capture)) else ""

    def _part(self, match: Match, capture: str) -> str:
        if nodes := match[1].get(capture):
            return self._text(nodes[0], nodes[-1])
        return self._settings[match[0]].get(capture) or ""

    def _text(self, node: Node, last: Node | None = None) -> str:
        start, end = node.start_byte, (last or node).end_byte
        return self._code[start : end if end - start <= 2_000 else start + 2_001].decode("utf-8", "replace")


def _is_informative(found: str) -> bool:
    return found not in ("", "?", "None", "null", "nil")
