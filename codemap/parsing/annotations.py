"""A type annotation, in the text of any language, as a tree. What cannot be read is `UNKNOWN`."""

import re
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

# The forms of a type that is more than a name. The arguments of each follow it.
UNION, INTERSECTION = "|", "&"
LIST, MAP, TUPLE = "[]", "[:]", ","
"""The element; the key and the value; each part."""
FUNCTION = "=>"
"""The parameters as a tuple, and the result."""
REST = "..."
"""The list that a function's remaining arguments make."""
RECORD = "{}"
"""A `FIELD` for each member. A call signature is named `()`, and an index signature `[]`."""
FIELD, MEMBER = ":", "."
"""A name and its type; a type, and the name of the member whose type is meant."""
GUARD = "is"
"""The type that a function shows its argument to have."""
TYPE_OF = "typeof"
"""The name of a value."""


class Type(NamedTuple):
    name: str
    """A dotted name, or one of the forms above."""
    arguments: tuple["Type", ...] = ()


UNKNOWN = Type("?")


class _Group(NamedTuple):
    bracket: str
    items: list["_Item"]


_Item = str | _Group
_TOKEN = re.compile(
    r"""/\*.*?\*/|(?://|\#\s)[^\n]*|("[^"]*"|'[^'\n]*'(?!\w)|`[^`]*`|[=-]>|<-|\.\.\.|'\w+"""
    r"""|[\w$]+(?:(?:\.|::|\\)[\w$]+)*|[^\s\\])""",
    re.DOTALL,
)
_GO_FIELDS = re.compile(r"(?<=[{;\n])[ \t]*(\w+(?:, \w+)*)[ \t]+([\w*\[][^;{}\n]*)")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_NOISE = frozenset("const mut dyn impl struct final readonly extends abstract new ? ! * & : <-".split())  # noqa: SIM905
_MAX_NESTING = 20


@lru_cache(maxsize=8_192)
def parse(text: str, lookups: bool = False) -> Type:
    """Parses a type annotation.

    With `lookups`, `A["b"]` is the type of a member. Without, it is a generic type, and quotes do not matter.
    """
    if re.search(r"\bstruct\s*\{", text):
        text = _GO_FIELDS.sub(lambda line: "".join(f"; {name}: {line[2]}\n" for name in line[1].split(",")), text)
    tokens = [token for token in _TOKEN.findall(text if lookups else re.sub(r"\"|'(?!\w+ \w)", " ", text)) if token]
    try:
        return _Parser(lookups).type(_nested(tokens))
    except RecursionError:
        return UNKNOWN


def _nested(tokens: list[str]) -> list[_Item]:
    stack = [_Group("", [])]
    for token in tokens:
        if token in _CLOSERS:
            if len(stack) > _MAX_NESTING:
                return []
            stack[-1].items.append(group := _Group(token, []))
            stack.append(group)
        elif token == _CLOSERS.get(stack[-1].bracket):
            stack.pop()
        else:
            stack[-1].items.append(token)
    return stack[0].items


def _split(items: list[_Item], *separators: str) -> list[list[_Item]]:
    return [list(part) for between, part in groupby(items, lambda item: item in separators) if not between]


def _after(items: list[_Item], token: str) -> list[_Item]:
    return items[items.index(token) + 1 :] if token in items else items


def _is(item: _Item, brackets: str) -> bool:
    return isinstance(item, _Group) and item.bracket in brackets


class _Parser(NamedTuple):
    lookups: bool

    def type(self, items: list[_Item]) -> Type:
        match [item for item in items[:4] if not _is(item, "<") and item not in ("new", "async", ":")]:
            case [_Group("(", parameters), "=>" | "->" as arrow, *_]:
                return self._function(parameters, _after(items, arrow))
        if self.lookups and items[1:2] == [GUARD]:
            return Type(GUARD, (self.type(items[2:]),))
        if "extends" in items[1:] and ":" in (branches := _after(items, "?")):
            first = list(takewhile(lambda item: item != ":", branches))
            return Type(UNION, (self.type(first), self.type(_after(branches, ":"))))
        for form in (UNION, INTERSECTION):
            if len(parts := _split(items, form)) > 1:
                return Type(form, tuple(map(self.type, parts)))
        return self._plain([item for item in items if item != "|" and not _is_noise(item)])

    def _plain(self, items: list[_Item]) -> Type:
        match items:
            case ["typeof", str(name), *rest]:
                return self._suffixed(Type(TYPE_OF, (Type(name),)), rest)
            case ["map", _Group("[", key), _, *_]:
                return Type(MAP, (self.type(key), self._plain(items[2:])))
            case ["func", _Group("(", parameters), *results]:
                return self._function(parameters, results)
            case ["chan", *element]:
                return Type(MAP, (self._plain(element),) * 2)
            case [_Group("["), _, *_] if not self.lookups:
                return Type(LIST, (self._plain(items[1:]),))
            case ["...", _, *_]:
                return Type(LIST, (self._plain(items[1:]),))
            case [_Group("(", inner), *rest] if "," not in inner:
                return self._suffixed(self.type(inner), rest)
            case [_Group("(" | "[", inner), *rest]:
                return self._suffixed(Type(TUPLE, self._parts(inner)), rest)
            case [_Group("{", inner), *rest]:
                return self._suffixed(Type(RECORD, tuple(map(self._field, _split(inner, ",", ";")))), rest)
            case [str(name), *rest] if re.match(r"[^\W\d]|\$", name):
                name = re.sub(r"::|\\", ".", name)
                match rest:
                    case [_Group(bracket, [_, *_] as inner), *more] if bracket in ("<" if self.lookups else "<["):
                        return self._suffixed(Type(name, self._parts(inner)), more)
                return self._suffixed(Type(name), rest)
            case [str(literal)]:
                return Type(REST if literal == REST else "string")
        return UNKNOWN

    def _suffixed(self, base: Type, rest: list[_Item]) -> Type:
        for item in rest[:_MAX_NESTING]:
            match item:
                case _Group("[", []):
                    base = Type(LIST, (base,))
                case _Group("[", [str(key)]) if key[0] in "'\"":
                    base = Type(MEMBER, (base, Type(key[1:-1])))
                case _Group("["):
                    base = Type(MEMBER, (base, Type(LIST)))
        return base

    def _parts(self, items: list[_Item]) -> tuple[Type, ...]:
        """The types in a list, whose entries may have labels."""
        entries = (entry for entry in _split(items, ",") if entry[:2] != ["this", ":"])
        return tuple(map(self._part, entries))

    def _part(self, items: list[_Item]) -> Type:
        found = self.type(_after(items, ":") if ":" in items[:4] and "extends" not in items[:4] else items)
        return Type(REST, (found,)) if items[0] == "..." and ":" in items else found

    def _function(self, parameters: list[_Item], result: list[_Item]) -> Type:
        return Type(FUNCTION, (Type(TUPLE, self._parts(parameters)), self.type(result)))

    def _field(self, items: list[_Item]) -> Type:
        head = [item for item in takewhile(lambda item: item != ":", items) if not (_is_noise(item) or _is(item, "<"))]
        match head:
            case [*name, _Group("(", parameters)]:
                found = self._function(parameters, _after(items, ":"))
                return Type(FIELD, (Type(str(name[-1]) if name else "()"), found))
            case [str(name)]:
                return Type(FIELD, (Type(name.strip("'\"")), self.type(_after(items, ":"))))
        return Type(FIELD, (Type(LIST), self.type(_after(items, ":"))))


def _is_noise(item: _Item) -> bool:
    """Whether it is a qualifier, a pointer's mark or a lifetime."""
    return isinstance(item, str) and (item in _NOISE or (item[0] == "'" and item[-1] != "'"))
