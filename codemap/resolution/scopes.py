"""Which of a scope's entries for a name count, at one line and for one kind of use."""

from typing import Literal

from codemap.facts import NOTHING, Binding
from codemap.symbols import File, NameEntry, Symbol, line_of

Use = Literal["value", "call", "type"]


def is_variable(file: File, use: Use) -> bool:
    """Whether a name that is used in this way can be a variable."""
    return use == "value" or (use == "call" and not file.language.methods_apart)


def visible(file: File, scope: int, name: str, line: int, use: Use) -> list[NameEntry]:
    """A scope's entries for a name that can be seen at this line, for this kind of use."""

    def counts(binding: Binding) -> bool:
        if line and file.language.block_scoped and binding.line > line:
            return False
        if binding.kind in ("alias", "generic"):
            return True
        if binding.line == line and binding.kind == "value" and binding.chain.startswith((f"{name}.", f"{name}(")):
            return False  # In `cart = cart.copy()`, the right side is the earlier one.
        # Some languages give a type another name by assigning it.
        return is_variable(file, use) or (name[:1].isupper() and not binding.declared)

    return [entry for entry in file.names.get((scope, name), ()) if not isinstance(entry, Binding) or counts(entry)]


def in_block(entries: list[NameEntry], line: int) -> list[NameEntry]:
    """The entries of the innermost block that holds a line and declares the name, or else those of no block."""
    blocks = [entry.block if isinstance(entry, Binding) else () for entry in entries]
    if not (line and any(blocks)):
        return entries
    around = [block for block in blocks if block and block[0] <= line <= block[1]]
    if not (inner := max(around, key=lambda block: (block[0], -block[1]), default=())):
        return [entry for entry, block in zip(entries, blocks, strict=True) if not block]
    pairs = zip(entries, blocks, strict=True)
    return [entry for entry, block in pairs if block == inner or (not block and inner[0] < line_of(entry) <= inner[1])]


def suited(entries: list[NameEntry], use: Use) -> list[NameEntry]:
    """The entries of the kind that is wanted, where a type and a value share a name."""
    if len(entries) < 2:
        return entries
    if use == "type":
        return [entry for entry in entries if _is_type(entry)] or entries
    return [entry for entry in entries if isinstance(entry, Symbol) or not _is_type(entry)] or entries


def _is_type(entry: NameEntry) -> bool:
    if isinstance(entry, Symbol):
        return entry.definition.kind == "class"
    return isinstance(entry, Binding) and entry.kind in ("alias", "generic")


def in_force(file: File, entries: list[NameEntry], line: int) -> list[NameEntry]:
    """The entries that the name may stand for, the likeliest first."""
    entries = [entry for entry in entries if not (isinstance(entry, Binding) and entry.chain in NOTHING)]
    declared: list[NameEntry] = [entry for entry in entries if isinstance(entry, Binding) and entry.declared]
    if declared and not file.language.block_scoped:
        return declared
    defined = [entry for entry in entries if isinstance(entry, Symbol)]
    # Of several functions the last wins, as an overload's implementation does. Classes are alternatives.
    defined = defined[::-1] if all(entry.definition.kind == "class" for entry in defined) else defined[-1:]
    others = [entry for entry in entries if not isinstance(entry, Symbol)]
    if line:
        above = [entry for entry in others if entry.line <= line] or ([] if defined else others)
        return sorted([*above, *defined], key=line_of, reverse=True)
    return declared or [*defined, *others]
