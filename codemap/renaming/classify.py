"""Decides, for each mention of the old name, whether it changes and whether a person should look at it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from codemap.code_map import CodeMap
from codemap.facts import TOP, Binding, Import
from codemap.parsing.chains import chain
from codemap.renaming.group import Namesakes, RenameGroup
from codemap.renaming.mentions import Mention
from codemap.renaming.roles import EXPORTS, is_read_fully
from codemap.renaming.variables import Variable, variable_at
from codemap.resolution.fixtures import fixture_for
from codemap.resolution.modules import Module
from codemap.resolution.resolved import OUTSIDE, Either, Found, Instance, Outside, PlainObject, concrete
from codemap.symbols import File, NameEntry, Symbol


class Choice(NamedTuple):
    """Whether a mention is renamed, and why a person should check it, if so."""

    renames: bool
    doubt: str = ""


YES, NO = Choice(True), Choice(False)
GUESS = Choice(True, "it rests on a good guess")
NAME_ONLY = Choice(False, "only the name fits")
LOOKALIKE = Choice(False, "a member of the same name, which may have to match")
SHORTHAND = "a shorthand property, whose key keeps the old name"
_IN_WORDS = {"comment": "a comment", "string": "a string", "unknown": "code that could not be parsed"}
_INTERFACE = re.compile(r"\b(interface|Protocol|protocol|trait)\b|^type \w+.*=")


class Classifier:
    """Tells the mentions of the renamed definitions from those of other things with the same name."""

    def __init__(
        self, code_map: CodeMap, group: RenameGroup, mentions: Mapping[str, Mapping[int, Sequence[Mention]]]
    ) -> None:
        self._code_map, self._resolver, self._group, self._mentions = code_map, code_map.resolver, group, mentions
        self._name, self._language = group.first.name, group.first.file.language
        self._namesakes = Namesakes(code_map, self._name, group.first.file.path)
        self._variables: dict[Variable, Choice] = {}

    def classify(self, mention: Mention) -> Choice:
        """Classifies a mention. For a shorthand, this is about its key or import, and `bare` about its variable."""
        kind = mention.role.kind
        if mention.defines:
            return self._definition(mention, mention.defines)
        if kind == "label" or (kind in _IN_WORDS):
            return Choice(False, _IN_WORDS.get(kind, ""))
        if mention.file.language.family != self._language.family:
            return Choice(False, "code in another language")
        if not is_read_fully(self._language.family):
            return self._prototype(mention) if kind == "declared" else self._resolved(mention)
        match kind:
            case "member":
                return self._member(mention)
            case "key":
                return self._key(mention)
            case "declared":
                return self._field(mention)
            case "import":
                return self._import(mention)
        return self.bare(mention)

    def bare(self, mention: Mention) -> Choice:
        """Classifies the old name as a variable, at any place."""
        if variable := self.variable_at(mention):
            return self.variable(variable)
        found = self._resolver.evaluate(mention.file, TOP, self._name)
        if self._is_ours(found):
            return YES
        is_global = not (self._group.is_member or self._group.first.parent)
        return NAME_ONLY if is_global and found in (None, OUTSIDE) and not self._language.structural else NO

    def variable_at(self, mention: Mention) -> Variable | None:
        return variable_at(mention, self._name, self._mentions.get(mention.file.path, {}))

    def variable(self, variable: Variable) -> Choice:
        if variable not in self._variables:
            self._variables[variable] = NO  # Modules may import each other.
            self._variables[variable] = YES if self._is_renamed(variable) else NO
        return self._variables[variable]

    def _is_renamed(self, variable: Variable) -> bool:
        """Whether a variable holds the definition, or re-exports it under its own name. Any other is an alias."""
        holder, entries = variable.holder, variable.entries
        if any(entry in self._group.symbols for entry in entries) or holder in self._group.classes:
            return True
        if holder and holder.takes(self._name):
            return fixture_for(self._code_map.index, holder, self._name) in self._group.symbols
        re_exports = [self._re_exports(variable, entry) for entry in entries]
        rivals = [entry for entry, ours in zip(entries, re_exports, strict=True) if not ours]
        is_ours = any(re_exports) or self._comes_with_star(variable)
        return is_ours and all(isinstance(entry, Binding) for entry in rivals)

    def _comes_with_star(self, variable: Variable) -> bool:
        """Whether Python's `from module import *` gives the variable its first value."""
        file = variable.file
        stars = file.names.get((variable.scope, "*"), ()) if self._language.family == "Python" else ()
        modules = (self._resolver.modules(file).find(star.module, file) for star in stars if isinstance(star, Import))
        return any(self._of_module(module).renames for module in modules if module)

    def _re_exports(self, variable: Variable, entry: NameEntry) -> bool:
        if isinstance(entry, Import):
            return self._imported(variable.file, entry).renames
        if isinstance(entry, Symbol) or variable.scope != TOP or self._group.is_member:
            return False
        receiver, _, name = entry.chain.rpartition(".")
        found = self._resolver.evaluate(variable.file, TOP, receiver) if receiver and name == self._name else None
        return bool(found and isinstance(found.entity, Module) and self._of_module(found.entity).renames)

    def _definition(self, mention: Mention, symbol: Symbol) -> Choice:
        if symbol in self._group.symbols:
            return YES
        if not symbol.is_member:
            return self.bare(mention) if mention.role.kind == "variable" else NO
        if not is_read_fully(self._language.family) and symbol.parent in self._group.symbols:
            return YES  # A constructor, or a destructor.
        return self._lookalike(self._namesakes.holders.get(symbol))

    def _lookalike(self, class_: Symbol | None) -> Choice:
        """Classifies another class's member. An interface or a test's fake may tie the two with no word of it."""
        if not self._group.is_member:
            return NO
        if class_ is None or class_.file.holds_tests:
            return LOOKALIKE
        classes = (class_, *self._group.classes)
        return LOOKALIKE if any(_INTERFACE.search(other.definition.signature) for other in classes) else NO

    def _field(self, mention: Mention) -> Choice:
        holder = next(mention.file.around(mention.scope), None)
        if holder in self._group.classes:
            return YES
        return self._lookalike(holder if holder and holder.definition.kind == "class" else None)

    def _key(self, mention: Mention) -> Choice:
        if self._language.structural:
            is_list = not mention.role.receiver.partition(".")[0].partition("[")[0].isidentifier()
            return NO if is_list and mention.role.receiver else self._member(mention)
        if mention.role.receiver == EXPORTS and not self._group.is_member:
            return self._of_file(mention.file) or NO
        return self._lookalike(None)

    def _import(self, mention: Mention) -> Choice:
        wanted = self._name, mention.line
        entries = [entry for entry in mention.file.facts.imports if (entry.member, entry.line) == wanted]
        choices = {self._imported(mention.file, entry) for entry in entries}
        return choices.pop() if len(choices) == 1 else NAME_ONLY

    def _imported(self, file: File, entry: Import) -> Choice:
        module = self._resolver.modules(file).find(entry.module, file)
        if entry.member not in (self._name, "default", ""):
            return NO
        if module is None:
            return NO if self._group.is_member else Choice(False, "imported from a module that is not in the map")
        if entry.member == self._name:
            return self._of_module(module)
        return YES if self._is_ours(self._resolver.member(module, "default")) else NO

    def _member(self, mention: Mention) -> Choice:
        code = mention.role.receiver
        if code == EXPORTS and self._language.export_owners:
            return self._of_file(mention.file) or NO
        found = concrete(self._resolver.evaluate(mention.file, mention.scope, self._receiver(mention), mention.line))
        if found is None:
            return NO if self._group.is_local else NAME_ONLY
        if found.entity is Outside.OUTSIDE:
            # A dependency's object may well be of our class, but a module or a string is not.
            is_module = any(entry.name == code and not entry.member for entry in mention.file.facts.imports)
            is_plain = found.sure and (not self._group.is_member or is_module or code.endswith(("'", '"', "`")))
            return NO if is_plain or self._group.is_local else NAME_ONLY
        choice = self._of_entity(found.entity)
        if found.sure or choice.doubt:
            return choice
        return GUESS if choice.renames else NAME_ONLY if self._group.is_member else NO

    def _receiver(self, mention: Mention) -> str:
        """The chain of what a member is read from. A call's own chain knows more of the language."""
        calls = [call for call in mention.file.calls.get(self._name, ()) if call.line == mention.line]
        if len(calls) == len(self._mentions[mention.file.path][mention.line]) == 1 and "." in calls[0].chain:
            return calls[0].chain.rpartition(".")[0]
        return chain(f"{mention.role.receiver or '[]'}.x").removesuffix(".x").removesuffix(".prototype") or "?"

    def _of_entity(self, entity: object) -> Choice:
        if isinstance(entity, Either):
            choices = {self._of_entity(option.entity) for option in entity.options}
            return choices.pop() if len(choices) == 1 else NAME_ONLY
        if isinstance(entity, Module):
            return self._of_module(entity)
        if isinstance(entity, Symbol) and entity.definition.kind == "class":
            entity = Instance(entity)
        if isinstance(entity, Instance):
            return self._of_instance(entity)
        found = self._resolver.member(entity, self._name)
        # An object's key that holds a function is an alias of it.
        if self._is_ours(found) and (self._group.is_member or not isinstance(entity, PlainObject)):
            return YES
        return NO if found or (isinstance(entity, PlainObject) and not self._group.is_member) else NAME_ONLY

    def _of_instance(self, instance: Instance) -> Choice:
        for ancestor in filter(None, self._resolver.ancestry(instance.of)[instance.inherited_only :]):
            if self._namesakes.declared_by(ancestor):
                return YES if ancestor in self._group.classes else NO
            if self._language.structural and ancestor != instance.of and ancestor.name == self._name:
                return YES if ancestor in self._group.symbols else NO  # An embedded struct is also a field.
        if instance.of in self._group.relatives:
            return GUESS  # A mixin, or a base that counts on its subclasses.
        return YES if self._is_ours(self._resolver.member(instance.of, self._name)) else NAME_ONLY

    def _of_module(self, module: Module) -> Choice:
        choices = [choice for path in module.paths if (choice := self._of_file(self._code_map.index.file(path)))]
        if choices:
            return max(choices)
        found = self._resolver.member(module, self._name)
        if self._is_ours(found):
            return YES
        return NO if self._group.is_member or (found and not isinstance(found.entity, Either)) else NAME_ONLY

    def _of_file(self, file: File) -> Choice | None:
        variable = Variable(file, TOP, self._name)
        return self.variable(variable) if variable.entries else None

    def _prototype(self, mention: Mention) -> Choice:
        """Classifies a function's declaration, as in a header of C."""
        if self._group.is_member:
            return self._field(mention)
        found = self._resolver.evaluate(mention.file, mention.scope, self._name, use="call")
        return GUESS if self._is_ours(found) else NAME_ONLY

    def _resolved(self, mention: Mention) -> Choice:
        """Classifies by the resolver alone, for a language whose variables `roles` cannot tell from other names."""
        file, line = mention.file, mention.line
        imports = [entry for entry in file.facts.imports if (entry.member, entry.line) == (self._name, line)]
        calls = [call for call in file.calls.get(self._name, ()) if call.line == line]
        in_code = [other for other in self._mentions[file.path][line] if other.role.kind not in _IN_WORDS]
        values = [self._resolver.imported(file, entry) for entry in imports]
        values += [self._code_map.target(file, call) for call in calls]
        if len(values) != sum(not other.defines for other in in_code) or len(set(values)) > 1:
            if self._group.first.definition.kind != "class" or self._name[0].islower():
                return NAME_ONLY
            receiver = f"{self._receiver(mention)}." if mention.role.kind == "member" else ""
            values = [self._resolver.evaluate(file, mention.scope, receiver + self._name, line)]
        found = values[0]
        if found and self._is_ours(found):
            return YES if found.sure else GUESS
        return NO if found and found.sure and isinstance(found.entity, Symbol) else NAME_ONLY

    def _is_ours(self, found: Found) -> bool:
        return found is not None and found.entity in self._group.symbols
