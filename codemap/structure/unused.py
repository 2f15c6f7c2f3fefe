"""Definitions that nothing uses. A call is only one kind of use, so any mention of the name keeps one alive."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from codemap.code_map import CodeMap
from codemap.resolution.resolved import Confidence, PlainObject
from codemap.structure.word_counts import WordCounts, words
from codemap.symbols import File, Symbol

CALLED_BY_CONVENTION = re.compile(
    r"__\w+__|_\w*[^\W_]_|__(construct|destruct|get|set|isset|unset|call|callStatic|invoke|toString|clone|sleep|wakeup"
    r"|serialize|unserialize|debugInfo|set_state)|[mM]ain|init|default|_|finalize|(read|write)(Object|Resolve|Replace)"
    r"(NoData)?|method_missing|respond_to_missing\?|initialize_(copy|dup|clone)|included|extended|inherited|prepended"
    r"|pytest_\w+|mustEmbedUnimplemented\w+|application|(lambda_)?handler"
)
PLAIN_DECORATORS = re.compile(r"\W*(\w+\.)*(staticmethod|classmethod|property|cached_property|dataclass|inline)\b")
SCRIPT_DECLARATION = re.compile(r"\s*((async |abstract )?(function|class)|const|let|var|interface|type|enum)\b")
COMMENT = re.compile(r"\s*(//(?!export|go:)|#|/?\*)")
MAX_OWN_MENTIONS = 8


class Unused(NamedTuple):
    symbol: Symbol
    confidence: Confidence
    reason: str


def unused(code_map: CodeMap) -> Iterator[Unused]:
    """Yields each definition outside tests that nothing names, with how sure that is."""
    files = [file for file in code_map.index.everything() if not file.holds_tests]
    counts, open_classes = WordCounts(code_map.index), _with_outside_bases(code_map, files)
    names = {symbol: words(symbol.name) for file in files for symbol in file.symbols if _is_plain(symbol)}
    defined = Counter(name[0] for name in names.values())
    for file in files:
        lines: list[str] = []
        for symbol in filter(names.__contains__, file.symbols):
            [name] = names[symbol]
            others = counts.in_code[name] - defined[name]
            if others > MAX_OWN_MENTIONS or name in counts.in_documents or _is_named_as_spelled(symbol, counts):
                continue
            lines = lines or code_map.index.text(file.path).split("\n")
            if others <= _own_mentions(symbol, name, lines) and not _is_expression(symbol, lines):
                doubt = _reason_to_doubt(symbol, name, counts, code_map.resolver.holder(symbol), open_classes)
                yield Unused(symbol, "possible", doubt) if doubt else _by_visibility(symbol, lines)


def _is_plain(symbol: Symbol) -> bool:
    """Whether code must spell its name to use it."""
    definition, parent = symbol.definition, symbol.parent
    return (
        definition.kind in ("function", "class")
        and len(words(symbol.name)) == 1
        and not CALLED_BY_CONVENTION.fullmatch(symbol.name)
        and symbol.name not in symbol.file.language.constructors
        and not (
            parent and (parent.name == symbol.name or (parent.definition.kind == "scope" and parent.definition.bases))
        )
        and not re.search(r"(?i)\boverride\b", " ".join((definition.signature, *definition.decorators)))
        and not (symbol.is_test or symbol.marked(symbol.file.language.fixture_decorators))
    )


def _is_named_as_spelled(symbol: Symbol, counts: WordCounts) -> bool:
    """Whether a name that ignores case stands in a file of another kind, such as a document or a program's query."""
    [spelling] = words(symbol.file.spellings[symbol.scope])
    return [spelling] != words(symbol.name) and (spelling in counts.in_code or spelling in counts.in_documents)


def _with_outside_bases(code_map: CodeMap, files: Sequence[File]) -> set[Symbol]:
    """The classes with a base from outside, and their mixins, whose methods that base may call too."""
    lineages = (
        code_map.resolver.ancestry(symbol) for file in files for symbol in file.symbols if symbol.definition.bases
    )
    return {ancestor for lineage in lineages if None in lineage for ancestor in lineage if ancestor}


def _own_mentions(symbol: Symbol, name: bytes, lines: Sequence[str]) -> int:
    """Counts the name in the symbol's body and the comment above. Its first and last lines may hold other code."""
    first, last = symbol.definition.line, symbol.definition.end_line
    above = takewhile(COMMENT.match, reversed(lines[: first - 1]))
    body = () if symbol.is_member or symbol.definition.kind == "class" else lines[first : last - 1]
    return words(" ".join((*above, *body))).count(name)


def _is_expression(symbol: Symbol, lines: Sequence[str]) -> bool:
    """Whether it is a named function that is passed or returned on the spot, or a member of an object literal."""
    if not symbol.file.language.export_owners or symbol.is_member:
        return symbol.definition.owner == "?"
    head = _head(symbol, lines).strip().removeprefix("export ")
    return not (SCRIPT_DECLARATION.match(head) and words(symbol.name)[0] in words(head.partition("=")[0]))


def _reason_to_doubt(
    symbol: Symbol, name: bytes, counts: WordCounts, holder: Symbol | PlainObject | None, open_classes: set[Symbol]
) -> str | None:
    definition = symbol.definition
    private = symbol.file.language.private_decorators
    if marks := [mark for mark in definition.decorators if not PLAIN_DECORATORS.match(mark) and mark not in private]:
        return f"{marks[0].partition('(')[0]} may register it"
    if holder in open_classes:
        return "it may override a method of a class from outside"
    if isinstance(holder, PlainObject):
        return "it is stored on an object that other code may be handed"
    if definition.kind == "class" and definition.bases:
        return f"a framework may find it as a subclass of {definition.bases[0]}"
    if name in counts.in_tests:
        return "only tests name it"
    if part := counts.built_from(name):
        return f'its name may be put together from "{part}"'
    return None


def _by_visibility(symbol: Symbol, lines: Sequence[str]) -> Unused:
    head, language, parent = _head(symbol, lines), symbol.file.language, symbol.parent
    modifiers = set(re.findall(r"\w+", language.fold(head).partition("(")[0]))
    exported = bool(modifiers & {"public", "protected", "export", "pub", "extern"})
    if language.structural:
        exported = symbol.name[0].isupper()
    if exported:
        return Unused(symbol, "possible", "it is exported, so other projects may use it")
    private = (
        symbol.name[0] in "_#"
        or bool(modifiers & {"private", *language.private_decorators})
        or symbol.marked(language.private_decorators)
        or language.structural
        or (bool(language.export_owners) and not symbol.is_member)
        or (parent is not None and parent.definition.kind == "function" and not symbol.is_member)
    )
    if private:
        return Unused(symbol, "certain", "it is private, and nothing names it")
    if symbol.is_member:
        return Unused(symbol, "possible", "it is a public method, which a framework or another project may call")
    return Unused(symbol, "likely", "nothing names it, though it is not private")


def _head(symbol: Symbol, lines: Sequence[str]) -> str:
    return "".join(lines[symbol.definition.line - 1 : symbol.definition.line])
