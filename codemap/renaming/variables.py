"""Which variable a bare name is. The resolver follows values; a rename must follow declarations."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codemap.facts import TOP, Binding
from codemap.renaming.mentions import Mention
from codemap.symbols import File, NameEntry, Symbol, line_of


class Variable(NamedTuple):
    """One name in one scope, however often it is defined, imported or assigned there."""

    file: File
    scope: int
    name: str

    @property
    def entries(self) -> list[NameEntry]:
        return self.file.names.get((self.scope, self.name), [])

    @property
    def holder(self) -> Symbol | None:
        return None if self.scope == TOP else self.file.symbols[self.scope]

    @property
    def depth(self) -> int:
        return len([*self.file.around(self.scope)])


def variable_at(place: Mention, name: str, lines: Mapping[int, Sequence[Mention]]) -> Variable | None:
    """What `name` would be if it stood at a place. `lines` are that name's mentions in the file."""
    file = place.file
    mentions = [mention for line in lines.values() for mention in line]
    passed_on = {mention.scope for mention in mentions if mention.role.kind == "global"}
    for around in file.around(place.scope):
        variable = Variable(file, around.scope, name)
        if around.definition.kind == "class":
            if around.scope == place.scope and _sees_member(place, variable):
                return variable
        elif around.scope not in passed_on and (
            any(_seen(place, variable, mentions)) or (around.takes(name) and not place.role.is_type)
        ):
            return variable
    top = Variable(file, TOP, name)
    return top if any(_seen(place, top, mentions)) else None


def _sees_member(place: Mention, member: Variable) -> bool:
    """Whether a bare name in a class's body is its member: in Python once bound, elsewhere only a type parameter."""
    if place.file.language.family != "Python":
        return place.role.is_type and any(isinstance(entry, Binding) and entry.chain == "?" for entry in member.entries)
    binds = place.field == "left" or place.defines is not None
    return any(binds or line_of(entry) < place.line for entry in member.entries)


def _seen(place: Mention, variable: Variable, mentions: Sequence[Mention]) -> Iterator[NameEntry]:
    """The variable's entries, but for those in a block that the place is outside of."""
    blocks = {mention.line: mention for mention in mentions if mention.reach and mention.scope == variable.scope}
    for entry in variable.entries:
        declared = blocks.get(entry.line) if isinstance(entry, Binding) else None
        if declared and declared.reach:
            if place.offset == declared.offset or (place.offset in declared.reach and not place.role.is_type):
                yield entry
        elif not (isinstance(entry, Binding) and entry.reassigns and variable.scope != TOP):
            yield entry
