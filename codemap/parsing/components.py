"""Vue, Svelte and Astro components. Their scripts are parsed; their templates are only searched for calls and tags."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from codemap.facts import NO_CALL, SPREAD, TOP, Call, Facts

SUFFIXES = (".astro", ".svelte", ".vue")

_FRONT_MATTER = re.compile(r"\s*(?:<!--.*?-->\s*)?---(?P<code>.*?)^---", re.DOTALL | re.MULTILINE)
_NOT_TEMPLATE = re.compile(
    r"""<!--.*?(?:-->|\Z)
    | <(?P<tag>script|style)(?![\w-])(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>
      (?:(?<=/>)|(?P<code>.*?)(?:</(?P=tag)\s*>|\Z))""",
    re.DOTALL | re.VERBOSE,
)
_LANG = re.compile(r"""\blang\s*=\s*["']?(\w+)""")
_NOT_CODE = re.compile(r"""\stype\s*=\s*["']?+(?!module|\w+/(?:java|type)script)""")
_VUE_EXPRESSION = re.compile(
    r"""\{\{((?:(?!\{\{).)*?)\}\}|(?<=\s)(?:v-|[:@#])[^\s=<>"']*+\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.DOTALL
)
_STRING = re.compile(r""""[^"\n]*"|(?<!\w)'[^'\n]*'""")
_CHAIN = r"[A-Za-z_$][\w$]*+(?:[?!]?\.[A-Za-z_$][\w$]*+)*+"
_CALL = re.compile(rf"(?:(?<=[)\]])(?P<unknown>[?!]?\.)|(?<![\w$#@:])(?<![^.]\.))(?P<chain>{_CHAIN})(?:\?\.)?\(")
_BARE_NAME = re.compile(rf"\s*({_CHAIN})\s*")
_TAG = re.compile(r"<([A-Za-z][\w.-]*)")
_DIRECTIVE = re.compile(r"(?<=\s)(?:use|transition|in|out|animate):([\w$.]+)")
_KEYWORDS = ("async", "catch", "for", "function", "if", "import", "return", "switch", "typeof", "while")

Span = tuple[int, int]
TemplateUse = tuple[int, str, int]
"""Where a chain's last name stands, the chain, and `SPREAD` or `NO_CALL`."""


def read_component(text: str, suffix: str, read: Callable[[str, str], Facts]) -> Facts:
    """The facts of a component. `read` gives those of some code in `javascript`, `typescript` or `tsx`."""
    front = _FRONT_MATTER.match(text) if suffix == ".astro" else None
    blocks = list(_NOT_TEMPLATE.finditer(text, front.end() if front else 0))
    scripts = [block for block in blocks if block["tag"] == "script" and not _NOT_CODE.search(block["attributes"])]
    langs = {found[1].lower() for script in scripts if (found := _LANG.search(script["attributes"]))}
    typed = suffix == ".astro" or bool(langs & {"ts", "typescript"})
    code = _only(text, [part.span("code") for part in (front, *scripts) if part and part["code"]])
    facts = read(code, "tsx" if "tsx" in langs else "typescript" if typed else "javascript")
    template = _without(text, [part.span() for part in (front, *blocks) if part])
    return facts._replace(calls=(*facts.calls, *_template_calls(template, suffix, facts)))


def _template_calls(template: str, suffix: str, script: Facts) -> Iterator[Call]:
    declared = {row.name for row in script.imports} | {row.name for row in script.bindings if row.scope == TOP}
    declared |= {row.name for row in script.definitions if row.scope == TOP and not row.owner}
    # Vue's Options API gives the template the methods of an object that has no name.
    methods = {row.name for row in script.definitions if row.owner} - declared
    breaks = [found.start() for found in re.finditer("\n", template)]
    for offset, chain, arguments in sorted(_uses(template, suffix, declared)):
        if arguments == SPREAD or chain in methods or chain.partition(".")[0] in declared:
            line = bisect_left(breaks, offset) + 1
            yield Call(chain.rpartition(".")[2], f"?.{chain}" if chain in methods else chain, TOP, line, arguments, ())


def _uses(template: str, suffix: str, declared: set[str]) -> Iterator[TemplateUse]:
    for tag in _TAG.finditer(template):
        # In Vue, `<cart-item>` is `CartItem`. Any other tag in lower case is the browser's own.
        name = tag[1].title().replace("-", "") if suffix == ".vue" and "-" in tag[1] else tag[1]
        if name.partition(".")[0] in declared and (name[0].isupper() or "." in name):
            yield tag.end(), name, SPREAD
    for directive in _DIRECTIVE.finditer(template) if suffix == ".svelte" else ():
        yield directive.end(), directive[1], SPREAD
    for start, end in _vue_expressions(template) if suffix == ".vue" else _braced(template):
        expression = _STRING.sub(lambda found: " " * len(found[0]), template[start:end])
        if bare := _BARE_NAME.fullmatch(expression):
            yield start + bare.end(1), _plain(bare[1]), NO_CALL
        for call in _CALL.finditer(expression):
            if call["unknown"] or call["chain"] not in _KEYWORDS:
                yield start + call.end(), "?." * bool(call["unknown"]) + _plain(call["chain"]), SPREAD


def _vue_expressions(template: str) -> Iterator[Span]:
    return (found.span(found.lastindex or 0) for found in _VUE_EXPRESSION.finditer(template))


def _braced(template: str) -> Iterator[Span]:
    """What stands between the outermost braces."""
    opened: list[int] = []
    for brace in re.finditer(r"[{}]", template):
        if brace[0] == "{":
            opened.append(brace.end())
        elif opened and (start := opened.pop()) and not opened:
            yield start, brace.start()


def _plain(chain: str) -> str:
    return re.sub(r"[?!]", "", chain)


def _only(text: str, spans: list[Span]) -> str:
    """Those parts of the text, each on its own lines. A semicolon keeps one from running into the next."""
    parts, end = [], 0
    for start, stop in spans:
        parts += ["\n" * text.count("\n", end, start), text[start:stop], ";"]
        end = stop
    return "".join(parts)


def _without(text: str, spans: list[Span]) -> str:
    """The text with only the line breaks of those parts."""
    parts, end = [], 0
    for start, stop in spans:
        parts += [text[end:start], "\n" * text.count("\n", start, stop)]
        end = stop
    return "".join([*parts, text[end:]])
