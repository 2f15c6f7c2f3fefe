"""What one file says, with no name resolved. The same blob always has the same facts.

An expression is kept as a *chain*: its names and calls, without arguments, as in `self.client().get`.
`?` stands for a part that has no name, and `"` for a literal. `f(1)` is the second of several results.
A step in square brackets takes a value apart, as `carts.[]` does; `steps` lists them.
A type is kept as it is written, for `annotations` to read.
"""

from typing import Literal, NamedTuple

TOP = -1
"""The scope of a file's top level. Any other scope is the index of a definition."""

PARTLY_READ = "syntax errors"
"""The one fault that still leaves facts."""

STAND_IN = "#"
"""With a number, it names an expression in a chain, such as a cast. Bindings say what that stands for."""
LITERAL = '"'
NARROWED, EXPORTED = "[narrowed]", "[exported]"
"""Owners for bindings that say what type a variable is tested for, and that a name is exported."""
NOTHING = ("None", "null", "nil", "undefined", "void", "never")

BindingKind = Literal["value", "declared", "alias", "generic"]
"""A variable with a value or with a stated type, another name for a type, or a type parameter."""
Kind = Literal["function", "class", "namespace", "test", "scope"]
"""A `test` is a block with a title rather than a name. A `scope` only holds other things, as a lambda does."""


class Parameter(NamedTuple):
    name: str
    kind: Literal["required", "optional", "keyword", "optional_keyword", "rest", "rest_keywords"]


class Definition(NamedTuple):
    name: str
    kind: Kind
    scope: int
    line: int
    end_line: int
    signature: str
    owner: str
    """The type that it belongs to, where that is not the class around it."""
    parameters: tuple[Parameter, ...]
    bases: tuple[str, ...]
    decorators: tuple[str, ...]
    returns: tuple[str, ...]
    """What it is seen to return."""
    results: tuple[str, ...] = ()
    """The types that it is declared to return."""
    generic_bases: tuple[str, ...] = ()
    """The bases that are more than a name, as they are written: `List[Cart]`, or Go's `[]Cart`."""


class Call(NamedTuple):
    name: str
    chain: str
    """What is called. It ends in `name`."""
    scope: int
    line: int
    arguments: int
    """How many positional ones, or `SPREAD`, or `NO_CALL`."""
    keywords: tuple[str, ...]
    values: tuple[str, ...] = ()
    """The chains of the arguments, where they choose among overloads."""


SPREAD = -1
"""The arguments cannot be counted."""
NO_CALL = -2
"""The name is used without a call of its own, as a bare decorator is."""


class Binding(NamedTuple):
    name: str
    """A variable, or an attribute as in `self.client`."""
    chain: str
    """For any kind but `value`, a type."""
    scope: int
    line: int
    kind: BindingKind
    reassigns: bool = False
    """The variable may belong to a scope further out."""
    block: tuple[int, ...] = ()
    """The first and the last line on which it holds, if that is only a block within its scope."""

    @property
    def declared(self) -> bool:
        return self.kind == "declared"


class Import(NamedTuple):
    name: str
    """What it is called here, or `*` for all that the module has."""
    module: str
    member: str
    """Empty for the module itself."""
    scope: int
    line: int


class Facts(NamedTuple):
    definitions: tuple[Definition, ...] = ()
    calls: tuple[Call, ...] = ()
    bindings: tuple[Binding, ...] = ()
    imports: tuple[Import, ...] = ()
    fault: str = ""
    """Why some or all facts are missing."""
