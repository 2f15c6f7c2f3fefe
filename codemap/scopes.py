"""Which of a scope's entries for a name count, at one line and for one kind of use."""

from typing import Literal

from codemap.facts import Binding
from codemap.symbols import Entry, File, Symbol, line_of

Use = Literal["value", "call", "type"]
_NOTHING = ("None", "null", "nil", "undefined")


def is_variable(file: File, use: Use) -> bool:
    """Whether a name that is used in this way can be a variable."""
    return use == "value" or (use == "call" and not file.language.methods_apart)


def visible(file: File, scope: int, name: str, line: int, use: Use) -> list[Entry]:
    def counts(binding: Binding) -> bool:
        if line and file.language.block_scoped and binding.line > line:
            return False
        # A type parameter, or another name for a type, is a binding too.
        return is_variable(file, use) or (name[:1].isupper() and not binding.declared)

    return [entry for entry in file.names.get((scope, name), ()) if not isinstance(entry, Binding) or counts(entry)]


def in_force(file: File, entries: list[Entry], line: int) -> list[Entry]:
    """The entries that the name may stand for, the likeliest first."""
    entries = [entry for entry in entries if not (isinstance(entry, Binding) and entry.chain in _NOTHING)]
    declared: list[Entry] = [entry for entry in entries if isinstance(entry, Binding) and entry.declared]
    if declared and not file.language.block_scoped:
        return declared
    defined = [entry for entry in entries if isinstance(entry, Symbol)]
    others = [entry for entry in entries if not isinstance(entry, Symbol)]
    if line:
        above = [entry for entry in others if entry.line <= line] or ([] if defined else others)
        # Of several definitions the last wins, as an overload's implementation does.
        return sorted([*above, *defined[-1:]], key=line_of, reverse=True)
    return declared or [*defined[-1:], *others]
