"""The encoding that a file says it has. Nothing is inferred from its bytes."""

import codecs
import io
import re
import tokenize
from contextlib import suppress

from integrations.text import decode, wide_encoding
from review.languages import dialect_of

UTF_8 = "utf-8"
WIDE = ("utf-16", "utf-32")
HEAD_BYTES = 1024
"""How far a browser looks for a declaration."""
XML = re.compile(rb"""\A<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
CSS = re.compile(rb'\A@charset "([\w.-]+)')
HTML = re.compile(rb"""<meta[^>]*charset\s*=\s*["']?([\w.-]+)""", re.I)
DECLARATIONS = {"xml": (XML,), "html": (XML, HTML), "css": (CSS,)}
OTHER_XML = (".xhtml", ".xsd", ".xsl", ".xslt", ".svg", ".wsdl", ".plist", ".config", ".resx", ".csproj", ".tld")
PROBE = rb"+AEE- \x41 \u0041 ~{ .xn--bcher-kva."
"""Reads as it stands in every encoding that leaves ASCII alone."""


def encoding_of(path: str, data: bytes, attribute: str | None = None) -> str | None:
    """The codec that decodes a file, or None where any choice would be a guess.

    `attribute` is what the repository says of the file.
    """
    if wide := wide_encoding(data):
        return wide
    declared = _declared(path, data)
    # An interpreter obeys its declaration. Elsewhere, one is often left behind when a file is converted to UTF-8.
    binding = data.isascii() or (_obeys_cookie(path, data) and attribute != UTF_8)
    for name in (declared if binding else None, UTF_8, declared, attribute):
        if name and _keeps_ascii(name) and _decodes(data, name):
            return codecs.lookup(name).name
    return None


def disguise(path: str, data: bytes) -> str | None:
    """Why a Python file cannot be read, if it declares a codec such as UTF-7, in which a comment can hold code."""
    name = _cookie(data) if _is_python(path, data) else None
    return f"it declares the encoding {name}, which can disguise code" if name and not _keeps_ascii(name) else None


def read_text(path: str, data: bytes) -> str | None:
    """A file's text, in the encoding that it declares. None for binary data."""
    return decode(data, encoding_of(path, data))


def _declared(path: str, data: bytes) -> str | None:
    """The encoding that a file declares.

    Only the declaration of the file's own language counts. In GBK a backtick can be half of a character, so a shell
    script that claimed to be GBK could hide one.
    """
    if _obeys_cookie(path, data):
        return _cookie(data)
    language = "xml" if path.lower().endswith(OTHER_XML) else dialect_of(path) or ""
    matches = (pattern.search(data[:HEAD_BYTES]) for pattern in DECLARATIONS.get(language, ()))
    return next((found[1].decode() for found in matches if found), None)


def _cookie(data: bytes) -> str | None:
    """The `# coding:` comment of Python, which Ruby shares."""
    stream = io.BytesIO(data)
    with suppress(SyntaxError):
        # The tokenizer wants UTF-8, but the interpreter allows any bytes in the comment.
        name, _ = tokenize.detect_encoding(lambda: stream.readline().decode("ascii", "replace").encode())
        return None if name == UTF_8 else name
    return None


def _obeys_cookie(path: str, data: bytes) -> bool:
    return dialect_of(path) == "ruby" or _is_python(path, data)


def _is_python(path: str, data: bytes) -> bool:
    dialect = dialect_of(path)
    return dialect == "python" if dialect else re.match(rb"#!.*python", data) is not None


def _keeps_ascii(name: str) -> bool:
    return _decodes(PROBE, name) and PROBE.decode(name) == PROBE.decode()


def _decodes(data: bytes, name: str) -> bool:
    try:
        data.decode(name)
    except (LookupError, ValueError):
        return False
    return True
