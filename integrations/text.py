"""Bytes to text, for file contents and file names."""

import codecs

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
SNIFFED_BYTES = 8000
CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])
ESCAPED_TO_LATIN_1 = {0xDC00 + byte: byte for byte in range(128, 256)}


def decode(data: bytes, encoding: str | None = None) -> str | None:
    """Storable text without its byte order mark, or None for binary data. Line endings are kept."""
    narrow = wide_to_utf8(data)
    if _is_binary(narrow[:SNIFFED_BYTES]):
        return None
    return decode_narrow(narrow.removeprefix(codecs.BOM_UTF8), None if wide_encoding(data) else encoding)


def decode_narrow(data: bytes, encoding: str | None = None) -> str:
    """With no encoding: UTF-8, and each stray byte as Latin-1, so that a line reads the same alone as in its file."""
    text = data.decode(encoding, "replace") if encoding else data.decode(errors="surrogateescape")
    return (text if encoding else text.translate(ESCAPED_TO_LATIN_1)).replace("\0", "\ufffd")


def decode_path(name: bytes) -> str:
    """Bytes that are not UTF-8 are spelled out, as in `caf\\xe9.py`, which keeps such names apart."""
    return name.replace(b"\0", b"\\x00").decode(errors="backslashreplace")


def wide_to_utf8(data: bytes) -> bytes:
    """Converts UTF-16 or UTF-32 that has a byte order mark, and leaves other data as it is."""
    return data.decode(encoding, errors="replace").encode() if (encoding := wide_encoding(data)) else data


def wide_encoding(data: bytes) -> str | None:
    return next((encoding for mark, encoding in WIDE_MARKS if data.startswith(mark)), None)


def _is_binary(start: bytes) -> bool:
    # Git calls any file with a NUL binary, so one NUL in a comment would hide a script from review.
    if b"\0" not in start:
        return False
    controls = len(start) - len(start.translate(None, CONTROL_BYTES))
    undecodable = start.decode(errors="replace").count("\ufffd")
    return (controls + undecodable) * 20 > len(start)
