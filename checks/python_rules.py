"""The ruff rules that point at real failures, and what Tercet says about each."""

from typing import NamedTuple


class Rule(NamedTuple):
    codes: str
    title: str
    message: str
    precise: bool = False
    """Nearly always right, and so fit to block a change that no model reads."""


# fmt: off
RULES = (
    Rule("S602 S605", "Shell command built at run time",
         "A shell runs this string, so any input in it can run commands. Pass a list of arguments, without a shell.",
         precise=True),
    Rule("S608", "SQL built from strings",
         "A value placed in the query's text can change the query. Pass values as parameters.", precise=True),
    Rule("S506", "YAML loaded unsafely",
         "This loader can build arbitrary objects from the document. Use `yaml.safe_load`.", precise=True),
    Rule("S501 S323", "Certificate check turned off",
         "Anyone on the network path can pose as the server. Keep the check on, with a CA bundle if needed.",
         precise=True),
    Rule("S102 S307", "Text run as code",
         "Whoever controls this text can run any code. Parse it instead, as with `ast.literal_eval`."),
    Rule("S301 S302", "Unsafe deserialisation", "Loading untrusted data this way runs code. Use a format like JSON."),
    Rule("S103", "File open to other users", "Other users can write or run this file. Use a narrower mode."),
    Rule("S201", "Flask debugger turned on", "The debugger lets visitors run code. Keep it off in production."),
    Rule("S202", "Archive extracted without a filter",
         'A member can be written outside the target folder. Pass `filter="data"`.'),
    Rule("S304 S305 S502 S505", "Weak cryptography",
         "This cipher, mode, protocol or key size can be broken. Use a current one."),
    Rule("S303 S324", "Weak hash", "Collisions can be forged. If security rests on this hash, use SHA-256."),
    Rule("S306", "Temporary name can be hijacked", "Another process can create the file first. Use `mkstemp`."),
    Rule("S308 S701 S704", "HTML escaping bypassed", "Input that reaches this markup can inject scripts. Escape it."),
    Rule("S507", "SSH host key not checked", "Any host can pose as the server. Reject unknown host keys."),
    Rule("S610 S611", "Raw SQL in a Django query", "Input in this SQL can change the query. Pass it as `params`."),
    Rule("F821", "Undefined name", "This raises `NameError` when it runs. Define or import the name.", precise=True),
    Rule("F823", "Variable read before it is assigned",
         "This raises `UnboundLocalError`. Assign it first, or declare it `global` or `nonlocal`.", precise=True),
    Rule("F822", "Undefined name in `__all__`", "A star import of this module fails. Define or remove the name."),
    Rule("F811", "Definition replaces an unused one", "The earlier one is never used. Rename or remove one of them."),
    Rule("F501 F502 F503 F505 F506 F507 F509 F521 F524 F525 PLE1205 PLE1206 PLE1300 PLE1307",
         "Format string does not fit its arguments",
         "Formatting fails when this runs. Give each placeholder one fitting argument.", precise=True),
    Rule("F601 F602", "Dictionary key repeated", "The later value replaces the earlier. Rename or remove one key."),
    Rule("F631 F634", "Condition is a tuple", "It is always true. Remove the comma or the brackets.", precise=True),
    Rule("F632", "Literal compared with `is`", "Equal values can be different objects. Use `==`.", precise=True),
    Rule("F901 B016", "Raised value is no exception", "This raises `TypeError` instead. Raise an exception.",
         precise=True),
    Rule("B006", "Mutable default argument",
         "All calls share one object, so changes leak between them. Default to `None` and create it inside.",
         precise=True),
    Rule("B002", "Python has no `++` or `--`", "The value stays as it was. Use `+= 1` or `-= 1`.", precise=True),
    Rule("B003", "`os.environ` replaced", "Child processes keep the old environment. Update it in place."),
    Rule("B005", "`strip` given a substring", "It strips single characters. Use `removeprefix` or `removesuffix`."),
    Rule("B012", "Jump out of `finally`", "This swallows any exception in flight. Move it out of the block."),
    Rule("B015", "Comparison result unused", "Nothing is checked or set. Add the missing `assert`, or use `=`."),
    Rule("B023", "Closure reads a loop variable", "Called later, it sees the last value. Bind it as an argument."),
    Rule("B025 B029 B030", "Handler cannot catch", "This `except` never matches. Name each exception class once."),
    Rule("B031", "`groupby` group used twice", "It is empty the second time. Copy it into a list first."),
    Rule("ASYNC210 ASYNC212 ASYNC221 ASYNC251", "Blocking call in an async function",
         "Every other task stalls until it returns. Await an async equivalent, or use a thread."),
    Rule("PLE2502", "Text direction control in code", "The code can read differently from how it runs. Escape it."),
)
# fmt: on
