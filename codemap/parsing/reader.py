"""Turns a query's matches into facts. The captures mean the same in every language:

| Capture | With | Meaning |
|---|---|---|
| `@function`, `@class`, `@test`, `@scope` | `@name`, `@body`, `@owner`, `@type` | A definition that returns `@type` |
| `@namespace` | `@name`, `@body` | A definition whose members are used without a prefix inside it |
| `@base`, `@returned`, `@result` | | Belongs to the definition around it |
| `@decorator` | | Belongs to the definition whose header it is in, or else to the next |
| `@required`, `@optional`, `@rest`, `@rest_keywords` | `@name`, `@type` | A parameter; named after `@keywords_only` |
| `@call`, `@use` | `@name`, `@arguments` | The chain runs from the start of the node to the end of `@name` |
| `@receiver` | | What a `@call` is made on, or a `@bind` takes its name from, if that is not written `a.b` |
| `@ignored` | | No call has its name in this node |
| `@parameters` | | A `@function`'s, written as `@arguments`. They make no call, and only they hold parameters |
| `@keyword`, `@spread` | `@arguments` | An argument of the call around it. A `@spread` may be captured alone |
| `@aside` | | A child of `@arguments` that is no argument, where the call itself holds them |
| `@bind` | `@name`, `@value`, `@type` | A variable or attribute; with `@field`, one reached through self |
| `@generic`, `@other_name` | | Mark a `@bind` as a type parameter within `@type`, or as another name for `@type` |
| `@block` | | A `@bind` in it holds only there. One with `@within` holds only in that |
| `@expression` | `@value`, `@type` | An expression that stands for a value or has a type, as a cast does |
| `@import` | `@module`, `@submodule`, `@member`, `@alias`, `@all` | An import. With `@first`, `a.b` binds `a` |
| `@members` | | In place of `@member`, a text that lists several |
| `@whole` | | Marks an import whose `@module` ends in its `@member` |

A definition, value or part that is captured on several nodes runs from the first to the last.
`(#set! name "x")` gives a name, member, base or owner that the code does not spell. A binding may also set
`reassigns`, and the `position` of its value among several results. A definition that sets `open` also holds what
follows it, up to the next node of its type. `via` gives steps that come before a call's name or a definition's owner.
A binding or import that sets `top` serves the whole file, wherever it stands. A binding or expression that sets `then`
takes those steps from its value or type. In them, `@` is `@member`, and `#` is the place among its siblings
of `@argument`, or else of `@bind`.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache

from codemap.facts import NOTHING, STAND_IN, TOP, Binding, BindingKind, Definition, Facts, Import, Parameter
from codemap.language import Language
from codemap.parsing.annotations import LIST, MAP, parse
from codemap.parsing.blocks import Blocks
from codemap.parsing.chains import MAX_LENGTH
from codemap.parsing.expressions import Expressions, chain_of
from codemap.parsing.matches import PARAMETERS, Match, Matches

MAX_SIGNATURE_LENGTH = 240
MAX_RETURNS = 3
_ASSIGNMENT = {"bind", "name", "value"}
"""The captures of the commonest binding, which is read by a shorter way."""
_VALUE: BindingKind = "value"
_VAGUE = re.compile(
    r"(?i)[:*\s]*(?:const |final )?(?:\w+\.)?(?:any|object|unknown|var|auto|none|null|const|interface\{}|@.*)?[\s?&*]*"
)


class Reader:
    def __init__(self, matches: Matches, language: Language) -> None:
        self._matches, self._code, self._language = matches, matches.code, language
        self._expressions = Expressions(matches, language)
        self._blocks = Blocks(captures["block"][0].byte_range for _, captures in matches.by_role["block"])

    def read(self) -> Facts:
        calls = self._expressions.calls()
        parameters, typed = self._parameters()
        definitions, bindings = self._definitions(parameters), self._bindings()
        return Facts(definitions, calls, (*typed, *bindings, *self._expressions.stand_ins()), self._imports())

    def _definitions(self, parameters: dict[int, list[Parameter]]) -> tuple[Definition, ...]:
        matches = self._matches
        headers = [
            captures["body"][0].start_byte if "body" in captures else end
            for (_, (_, captures)), end in zip(matches.definitions, matches.ends, strict=True)
        ]
        bases, results = self._bases(), self._texts("result")
        returns, decorators = self._returns(), self._decorators(headers)
        definitions = []
        for index, (kind, match) in enumerate(matches.definitions):
            start = matches.starts[index]
            named = match[1]["name"][0].start_byte if "name" in match[1] else start
            header = matches.text(min(named, start), headers[index])
            (owner, name), declared = self._owner_and_name(match, kind), matches.part(match, "type")
            base_names, generic_bases = bases.get(index, ((), ()))
            definitions.append(
                Definition(
                    name=name[:MAX_SIGNATURE_LENGTH],
                    kind=kind,  # type: ignore[arg-type]
                    scope=matches.parents[index],
                    line=matches.line_at(named),
                    end_line=matches.last_line(index),
                    signature=" ".join(header.split()).rstrip(":{ ")[:MAX_SIGNATURE_LENGTH],
                    owner=owner,
                    parameters=tuple(parameters.get(index, ())),
                    bases=base_names,
                    decorators=tuple(decorators.get(index, ())),
                    returns=tuple(returns.get(index, ()))[:MAX_RETURNS],
                    results=(declared,) if declared else tuple(results.get(index, ())),
                    generic_bases=generic_bases,
                )
            )
        return tuple(definitions)

    def _bases(self) -> dict[int, tuple[tuple[str, ...], tuple[str, ...]]]:
        """The names of each definition's bases, and the text of those that are more than a name."""
        matches, texts, bases = self._matches, self._texts("base"), {}
        for index, (_, (pattern, captures)) in enumerate(matches.definitions):
            if "base" in captures:
                texts[index] += [matches.text(*node.byte_range) for node in captures["base"]]
            if base := matches.settings[pattern].get("base"):
                texts[index].append(base)
        for index, written in texts.items():
            types = {text: parse(text, self._language.lookup_types) for text in written}
            names = tuple(base.name for base in types.values() if base.name not in (LIST, MAP))
            bases[index] = names, tuple(text for text, base in types.items() if base.arguments)
        return bases

    def _owner_and_name(self, match: Match, kind: str) -> tuple[str, str]:
        part = self._matches.part
        name, owner = part(match, "name").strip("\"'`"), part(match, "owner")
        if self._language.full_names and kind != "test":
            *owners, name = self._language.parts(name)
            return ".".join(filter(None, [part(match, "via"), owner, *owners])), name
        return owner and _plain_name(owner), name

    def _texts(self, role: str) -> defaultdict[int, list[str]]:
        """The text of each capture, by the definition around it."""
        texts = defaultdict(list)
        for _, captures in self._matches.by_role[role]:
            for node in captures[role]:
                texts[self._matches.scope_at(node.start_byte)].append(self._matches.text(*node.byte_range))
        return texts

    def _returns(self) -> dict[int, dict[str, None]]:
        returns: defaultdict[int, dict[str, None]] = defaultdict(dict)
        for pattern, captures in self._matches.by_role["returned"]:
            for node in captures["returned"]:
                start, end = node.byte_range
                if (value := self._expressions.chain(start, end)) not in ("?", *NOTHING):
                    then = self._matches.settings[pattern].get("then")
                    returns[self._matches.scope_at(start)][f"{value}.{then}" if then else value] = None
        return returns

    def _decorators(self, headers: list[int]) -> dict[int, list[str]]:
        matches, decorators = self._matches, defaultdict(list)
        for pattern, captures in matches.by_role["decorator"]:
            start, end = captures["decorator"][0].byte_range
            around = self._matches.scope_at(start)
            index = around if around != TOP and start < headers[around] else bisect_right(matches.starts, start)
            text = matches.settings[pattern].get("decorator") or matches.text(start, end)
            decorators[index].append(" ".join(text.split())[:MAX_SIGNATURE_LENGTH])
        return decorators

    def _parameters(self) -> tuple[dict[int, list[Parameter]], list[Binding]]:
        matches = self._matches
        parameters: defaultdict[int, list[Parameter]] = defaultdict(list)
        bindings, keywords_only = [], set()
        found = {
            (match[1].get("name") or match[1][role])[0].start_byte: (role, match)
            for role in PARAMETERS
            for match in matches.by_role[role]
            if "arguments" not in match[1] or match[1]["arguments"][0].id in matches.parameter_lists
        }
        for start, (role, match) in sorted(found.items()):
            scope, name = matches.scope_at(start), matches.part(match, "name")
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
            elif "type" in match[1] and (declared := self._type(match)):
                line = matches.line_at(match[1][role][0].start_byte)
                bindings.append(Binding(name, declared, scope, line, "declared"))
        return parameters, bindings

    def _bindings(self) -> list[Binding]:
        """The file's bindings. Of two patterns that bind one name, the one that says more wins."""
        matches, stand_ins, blocks = self._matches, [], self._matches.by_role["block"]
        bindings: dict[object, Binding] = {}
        for match in matches.by_role["bind"]:
            captures, settings = match[1], matches.settings[match[0]]
            start = captures["bind"][0].start_byte
            scope, line = TOP if "top" in settings else matches.scope_at(start), matches.line_at(start)
            named = captures["name"][0].start_byte if "name" in captures else start
            if not settings and captures.keys() == _ASSIGNMENT:
                name = self._name(named, captures["name"][-1].end_byte)
                bound, kind = self._expressions.captured(match, "value"), _VALUE
            else:
                name, (bound, kind) = self._bound_name(match), self._type_or_value(match)
            if "then" in settings and bound != "?":
                if kind == "declared":
                    stand_ins.append(Binding(f"{STAND_IN}{start}", bound, scope, line, kind))
                    bound, kind = stand_ins[-1].name, "value"
                bound += f".{self._steps(match)}"
            key = name, named if named > start else start
            if key not in bindings or bindings[key].chain == "?" or (kind != "value" and bindings[key].kind != "alias"):
                block = self._block(match, name, scope) if blocks or "within" in captures else ()
                bindings[key] = Binding(name, bound, scope, line, kind, "reassigns" in settings, block)
        return [*bindings.values(), *stand_ins]

    def _block(self, match: Match, name: str, scope: int) -> tuple[int, ...]:
        """The lines on which a variable holds, unless that is all of its scope."""
        matches, captures = self._matches, match[1]
        if "within" in captures:
            start, end = captures["within"][0].byte_range
        else:
            is_local = scope != TOP and "." not in name and "reassigns" not in matches.settings[match[0]]
            span = self._blocks.around(captures["bind"][0].start_byte) if is_local else None
            if span is None or span[1] >= matches.ends[scope]:
                return ()
            start, end = span
        return matches.line_at(start), matches.line_at(end - 1)

    def _bound_name(self, match: Match) -> str:
        matches, nodes = self._matches, match[1].get("name")
        name = self._name(nodes[0].start_byte, nodes[-1].end_byte) if nodes else matches.part(match, "name")
        owners = match[1].get("owner")
        if owner := self._name(*owners[0].byte_range) if owners else matches.part(match, "owner"):
            name = f"{owner}.{name}"
        return f"{self._language.self_names[0]}.{name}" if "field" in match[1] else name

    def _name(self, start: int, end: int) -> str:
        return _variable(self._code[start : min(end, start + MAX_LENGTH + 1)], self._language)

    def _type_or_value(self, match: Match) -> tuple[str, BindingKind]:
        """A binding's annotation, or else the chain of its value."""
        captures, settings = match[1], self._matches.settings[match[0]]
        declared = self._type(match)
        if "generic" in captures or "other_name" in captures:
            return declared or "?", "generic" if "generic" in captures else "alias"
        if declared:
            return declared, "declared"
        if "receiver" in captures:
            return f"{self._expressions.captured(match, 'receiver')}.{self._matches.part(match, 'name')}", "value"
        value = self._expressions.captured(match, "value")
        position = settings.get("position")
        return f"{value[:-1]}{position})" if position and value.endswith("()") else value, "value"

    def _steps(self, match: Match) -> str:
        steps, node = self._matches.part(match, "then"), (match[1].get("argument") or match[1]["bind"])[0]
        if "#" in steps and node.parent:
            earlier = [sibling for sibling in node.parent.children if sibling.start_byte < node.start_byte]
            after_spread = any(self._code.startswith((b"*", b"..."), sibling.start_byte) for sibling in earlier)
            position = sum(sibling.type == "," for sibling in earlier)
            steps = steps.replace("#", "" if after_spread else str(position))
        return steps.replace("@", self._matches.part(match, "member"))

    def _imports(self) -> tuple[Import, ...]:
        imports = []
        for match in self._matches.by_role["import"]:
            node, member = match[1]["import"][0], self._matches.part(match, "member")
            module = self._matches.part(match, "module").strip("\"'`<>")
            separator = self._language.module_separator
            if "submodule" in match[1]:
                module += separator + self._matches.part(match, "submodule")
            if "whole" in match[1]:
                module = module.rpartition(separator)[0]
            scope = TOP if "top" in self._matches.settings[match[0]] else self._matches.scope_at(node.start_byte)
            place = scope, (match[1].get("member") or [node])[0].start_point[0] + 1
            words = re.findall(r"[\w-]+", re.sub(r"/v\d+$", "", module)) or [""]
            if "first" in match[1]:
                imports.append(Import(words[0], words[0], "", *place))
            if "members" in match[1]:
                listed = re.findall(r"\w[\w?!]*", self._matches.part(match, "members"))
                imports += (Import(name, module, name, *place) for name in listed)
                continue
            if "all" in match[1]:
                name = "*"
            else:
                name = "" if "first" in match[1] else self._matches.part(match, "alias") or member or words[-1]
            imports.append(Import(name, module, member, *place))
        return tuple(dict.fromkeys(imports))

    def _type(self, match: Match) -> str:
        """The annotation, unless it says nothing."""
        text = self._matches.part(match, "type")
        return "" if not text or _VAGUE.fullmatch(text) else text[:MAX_LENGTH]


@lru_cache(maxsize=16_384)
def _variable(code: bytes, language: Language) -> str:
    """The name of a variable, or the chain of an attribute."""
    name = code.decode(errors="replace").lstrip(":")
    return name if name.isidentifier() or language.dotted_names else chain_of(name.encode(errors="replace"), language)


def _plain_name(annotation: str) -> str:
    name = parse(annotation).name
    return name if name[0].isalpha() or name[0] in "_$" else "?"
