"""The rules of a language, as its file in `languages/` gives them."""

from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    extensions: list[str]
    queries: list[str]
    grammar: str = ""
    """The Python module that holds its grammar, unless that is one which Tercet always installs."""
    family: str = ""
    """Languages of one family can call each other."""

    claims: dict[str, str] = field(default_factory=dict)
    """Endings of its family's files, and a pattern that shows such a file to be written in this language."""

    ignores_case: bool = False
    dotted_names: bool = False
    """Whether a dot is part of a name. The longest name that is known then begins a chain."""
    hyphenated_names: bool = False
    dollar_names: bool = False
    """Whether `$` is part of a name, and not the mark of a variable."""
    rewrites: list[list[str]] = field(default_factory=list)
    """Patterns for valid code that the grammar cannot parse, each with what to parse in its place."""
    foreign_bodies: list[str] = field(default_factory=list)
    """Patterns whose group `body` is in a language that the grammar does not know, as a stored procedure's is."""
    body_rewrites: list[list[str]] = field(default_factory=list)
    """The rewrites for those bodies."""
    parsed_apart: str = ""
    """A pattern for the start of each statement that is parsed on its own, so that no error before it can hide it."""
    chain_rewrites: list[list[str]] = field(default_factory=list)
    """Patterns and replacements that respell an expression in the manner of `a.b().c`."""
    loose_chains: bool = False
    """Whether a `@call` may start before its own chain, as where a grammar reads `1 + a.b()` as `(1 + a).b()`."""

    self_names: list[str] = field(default_factory=list)
    super_names: list[str] = field(default_factory=list)
    rebinders: list[str] = field(default_factory=list)
    """Marks of a function whose self is not that of the code around it."""
    implicit_self: bool = False
    """Whether a method reaches the members of its class by their bare names."""
    block_scoped: bool = False
    """Whether a local name means nothing above the line that declares it."""
    methods_apart: bool = False
    """Whether a method and a variable may share a name."""
    overloads: bool = False
    """Whether the arguments choose among functions of one name."""
    dispatches: bool = False
    """Whether a function belongs to the type of its first argument, which a call captures as `@receiver`."""
    literal_types: dict[str, str] = field(default_factory=dict)
    """Types, and patterns for the arguments that plainly have them."""
    structural: bool = False
    """Whether having an interface's methods is enough to implement it."""
    constructors: list[str] = field(default_factory=list)
    """Methods that run when the class is called."""
    constructor_calls: list[str] = field(default_factory=list)
    """Those of `self_names` and `super_names` that run a constructor when called."""
    factories: list[str] = field(default_factory=list)
    """Members of a class that make an instance, as `new` does in Ruby."""
    property_decorators: list[str] = field(default_factory=list)
    wrapper_types: list[str] = field(default_factory=list)
    """Generic types that stand for their first argument."""
    unwrapping_methods: list[str] = field(default_factory=list)
    """Methods of those types that give what they hold."""
    wrapper_methods: list[str] = field(default_factory=list)
    """Their other methods, which cannot be told for sure from those of what they hold."""
    types_are_hints: bool = False
    """Whether a variable may be assigned a value of another type than it is declared with."""
    lookup_types: bool = False
    """Whether `A["b"]` is the type of a member. Otherwise it is a generic type, and quotes in a type do not matter."""
    containers: dict[str, list[str]] = field(default_factory=dict)
    """The built-in generic types that act as a `list`, `stream`, `map`, `table`, `tuple`, `function` and so on."""
    members: dict[str, dict[str, str]] = field(default_factory=dict)
    """The types of the members of each of those, and of `any` value. `K` is a key, and `V` an element or the value."""
    builtins: dict[str, str] = field(default_factory=dict)
    """Functions whose result is the `type` that their first argument names, or is reached by steps from its value."""
    special_methods: dict[str, str] = field(default_factory=dict)
    """The methods that steps such as `()` and `[]` call on an instance."""
    closure_mark: str = ""
    """How the signature of a function ends whose self is always that of the code around it."""
    common_methods: list[str] = field(default_factory=list)
    """Names that built-in types have too, so that matching them by name alone says little."""

    shares: str = "nothing"
    """Whose top-level names a file sees without an import: `nothing`, its `folder`'s, or `everything`."""
    full_names: bool = False
    """Whether those files know a definition only by its owner and name together, as in `Shop.Cart`."""
    optional_owners: bool = False
    """Whether a full name may leave its owner out, as a table's does its schema."""
    class_files: bool = False
    """Whether a file stands for the class that it is named after."""
    source_roots: str = "(?!)"
    """Folders whose paths differ only in this part are one package."""
    private_decorators: list[str] = field(default_factory=list)
    """Marks that keep a top-level name to its file."""
    index_files: list[str] = field(default_factory=list)
    """The file that stands for a folder."""
    package_marker: str = ""
    """A folder with this file is inside a package, so no absolute import starts there."""
    module_separator: str = "/"
    module_scheme: str = ""
    """What an import may start with that is no part of the path, as `package:` is in Dart."""
    search_roots: bool = True
    """Whether an absolute import may start in any folder."""
    root_aliases: list[str] = field(default_factory=list)
    """Prefixes that mean some root of this repository."""
    relative_names: dict[str, int] = field(default_factory=dict)
    """Words that begin a relative import, and how many modules each climbs."""
    manifest: list[str] = field(default_factory=list)
    """The name of a file that names its folder's package, and a pattern that finds the name in it."""
    project_settings: bool = False
    """Whether `tsconfig.json` and `package.json` say where an import leads."""
    export_owners: list[str] = field(default_factory=list)
    """Objects whose members are the module's own."""

    test_files: str = "(?!)"
    test_names: str = "(?!)"
    test_decorators: list[str] = field(default_factory=list)
    fixture_decorators: list[str] = field(default_factory=list)
    fixture_file: str = ""
    """Fixtures in it serve the tests in and below its folder."""

    def parts(self, full_name: str) -> list[str]:
        return [part.strip('"`') for part in full_name.split(self.module_separator)]

    def fold(self, name: str) -> str:
        """The form in which names are compared."""
        return name.lower() if self.ignores_case else name
