"""Checks that a new name is valid, and not taken."""

import keyword
import re
from collections.abc import Iterator, Sequence

from codemap.code_map import CodeMap
from codemap.renaming.classify import Classifier
from codemap.renaming.group import Namesakes, RenameGroup
from codemap.renaming.mentions import Mention, mentions_in
from codemap.renaming.roles import is_read_fully
from codemap.renaming.variables import Variable, variable_at
from codemap.symbols import File, Symbol, line_of
from integrations.grammars import load
from review.errors import BadInput

_RESERVED = {
    "Python": " ".join([*keyword.kwlist, "__debug__"]),
    "JavaScript": "arguments await break case catch class const continue debugger default delete do else enum eval "
    "export extends false finally for function if implements import in instanceof interface let new null package "
    "private protected public return static super switch this throw true try typeof undefined var void while "
    "with yield",
    "Go": "_ break case chan const continue default defer else fallthrough for func go goto if import init interface "
    "main map package range return select struct switch type var",
}
"""Their grammars take a keyword for a name wherever the keyword would not fit."""


def check_name(code_map: CodeMap, group: RenameGroup, new: str) -> None:
    """Raises `BadInput` unless the definition can be called this."""
    symbol = group.first
    old, language = symbol.name, symbol.file.language
    if old == new:
        raise BadInput(f"It is called {new} already. Give another name.")
    if old in (*language.constructors, "default") or re.fullmatch(r"__\w+__", old):
        raise BadInput(f"{old} has a meaning of its own in {language.name}, so it cannot be renamed.")
    # Marks such as Ruby's `?` or JavaScript's `#` are valid where the old name has them too.
    marks = set(re.sub(r"\w", "", old)) | set("$" * language.dollar_names) | set("-" * language.hyphenated_names)
    plain = "".join("_" if character in marks else character for character in new)
    if not plain.isidentifier() or old.startswith("#") != new.startswith("#"):
        raise BadInput(f"{new!r} is not a name that fits here in {language.name}. Give only the name, as in new_total.")
    if new in language.constructors or _is_keyword(code_map, group, new):
        raise BadInput(f"{new} has a meaning of its own in {language.name}. Give another name.")


def check_free(
    code_map: CodeMap, group: RenameGroup, classifier: Classifier, changed: Sequence[Mention], new: str
) -> None:
    """Raises `BadInput` if the new name would clash with another, hide it, or be hidden by it."""
    if taken := [*_taken_members(code_map, group, new), *_taken_variables(code_map, group, classifier, changed, new)]:
        file, line = taken[0]
        raise BadInput(f"{new} would collide with the {new} at {file.path}:{line}. Give another name.")
    if new[0].islower() and any(mention.role.is_element for mention in changed):
        raise BadInput(f"JSX would take <{new}> for an element of HTML. Start it with a capital.")
    first = group.first
    if first.file.language.structural and first.name[0].isupper() and not new[0].isupper():
        homes = {
            path for symbol in group.symbols for path in code_map.resolver.modules(symbol.file).beside(symbol.file.path)
        }
        if outside := next((mention for mention in changed if mention.file.path not in homes), None):
            place = f"{outside.file.path}:{outside.line}"
            raise BadInput(f"{new} would be private to its package, and {place} uses it. Start it with a capital.")


def _is_keyword(code_map: CodeMap, group: RenameGroup, word: str) -> bool:
    file = group.first.file
    if file.language.family in _RESERVED:
        is_free = group.is_member and file.language.family == "JavaScript"
        return not is_free and word in _RESERVED[file.language.family].split()
    entry = code_map.index.registry.entry_of(file.path)
    return word in ("true", "false", "null", "nil", *file.language.self_names) or bool(
        entry and load(entry.grammar).id_for_node_kind(word, False)
    )


def _taken_members(code_map: CodeMap, group: RenameGroup, new: str) -> Iterator[tuple[File, int]]:
    rivals = Namesakes(code_map, new, group.first.file.path)
    places = {symbol.place for symbol in group.symbols}
    for rival, holder in rivals.holders.items():
        if holder in group.relatives or rival.place in places:
            yield rival.file, rival.definition.line
    for relative in sorted(group.relatives, key=lambda class_: (class_.file.path, class_.scope)):
        file, key = relative.file, (relative.scope, new)
        yield from ((file, line_of(entry)) for entry in (*file.names.get(key, ()), *file.attributes.get(key, ())))


def _taken_variables(
    code_map: CodeMap, group: RenameGroup, classifier: Classifier, changed: Sequence[Mention], new: str
) -> Iterator[tuple[File, int]]:
    bare = [mention for mention in changed if mention.role.kind == "variable" or mention.role.spelled_out]
    if not is_read_fully(group.first.file.language.family):
        for mention in bare:
            found = code_map.resolver.evaluate(mention.file, mention.scope, new, mention.line, "call")
            if found and found.sure and isinstance(found.entity, Symbol):
                yield found.entity.file, found.entity.definition.line
        return
    first = group.first.file
    neighbours = code_map.resolver.modules(first).beside(first.path) if first.language.shares == "folder" else []
    for path in sorted(code_map.index.tree.mentioning([new], {*neighbours, *(mention.file.path for mention in bare)})):
        lines = mentions_in(code_map.index, path, new)
        uses = [use for line in lines.values() for use in line if use.role.kind == "variable" or use.role.spelled_out]
        for mention in (mention for mention in bare if mention.file.path == path and classifier.bare(mention).renames):
            if (rival := variable_at(mention, new, lines)) and rival.depth >= _depth(classifier.variable_at(mention)):
                yield rival.file, line_of([*rival.entries, *filter(None, [rival.holder])][0])
        for use in uses:
            if classifier.bare(use).renames and _depth(variable_at(use, new, lines)) <= _depth(
                classifier.variable_at(use)
            ):
                yield use.file, use.line


def _depth(variable: Variable | None) -> int:
    return variable.depth if variable else 0
