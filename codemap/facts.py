"""What one file says, with no name resolved. The same blob always has the same facts.

An expression is kept as a *chain*: its names and calls, without arguments, as in `self.client().get`.
A type `T` is the chain `T()`, an instance of it. `?` stands for a part that has no name.
`f(1)` is the second of several results.
"""

from typing import Literal, NamedTuple

TOP = -1
"""The scope of a file's top level. Any other scope is the index of a definition."""

PARTLY_READ = "syntax errors"
"""The one fault that still leaves facts."""

Kind = Literal["function", "class", "test", "scope"]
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
    scope: int
    line: int
    declared: bool
    """The chain is a stated type, which outranks any value."""
    reassigns: bool = False
    """The variable may belong to a scope further out."""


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
