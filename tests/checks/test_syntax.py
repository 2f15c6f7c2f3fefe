import pytest

from checks.syntax import can_parse, syntax_of

CLOSED_BY_LAST_BRACKET = {
    "a.py": "total = sum([1, 2])",
    "A.PY": "\ufeffx = (\r\n1)",
    "a.json": '{"a": [1]}',
    "tsconfig.base.json": '// strict\n{"a": "//", /* b */ "c": [1,],}',
    "a.toml": "a = [1, 2]",
    "a.yml": "a: !Ref b\n---\nc: [1, 2]",
    "a.js": "function f() { return <b/>; }",
    "a.ts": "function f(a: number) { return a; }",
    "a.tsx": "function f(a: number) { return <b/>; }",
    "a.go": "package a\nfunc f() { g() }",
    "A.java": "class A { void f() {} }",
    "a.rs": "fn f() { g(); }",
    "a.c": "int f() { return 1; }",
    "a.cpp": "namespace a { int b; }",
    "a.cs": "class A { void F() {} }",
    "a.rb": "puts([1, 2])",
    "a.php": "<?php function f() { return 1; }",
    "a.kt": "fun f() { g() }",
}


def flaw_in(path, text):
    return syntax_of(path).flaw(text) if can_parse(path) else None


@pytest.mark.parametrize(("path", "text"), CLOSED_BY_LAST_BRACKET.items())
def test_an_unclosed_bracket_is_caught(path, text):
    assert can_parse(path)
    assert flaw_in(path, text) is None
    assert flaw_in(path, text[:-1])


@pytest.mark.parametrize("text", ["if a:\nb()\n", "a()\n  b()\n", "a()\nreturn 1\n", "type A = int\nb = = 1\n"])
def test_broken_python_is_caught_on_its_line(text):
    assert flaw_in("a.py", text).line == 2


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("new.py", 'type Pair[T] = tuple[T, T]\nprint(f"{a["b"]}", t"{a}")\n'),
        ("escape.py", 'pattern = "\\d"\n'),
        ("chart.yaml", "{{- if .Values.on }}\na: {{ .Values.a }}\n{{- end }}\n"),
        ("deep.json", "[" * 100_000 + "]" * 100_000),
        ("deep.toml", "a." * 100_000),
        ("notes.txt", "(("),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_shown_to_be_broken_passes(path, text):
    assert flaw_in(path, text) is None
