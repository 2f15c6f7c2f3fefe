"""Recognises the wiki and the picture that Tercet wrote. They name much of the code, and use none of it."""

_PICTURE = b'<meta name="generator" content="tercet map view">'
_WIKI_PAGE = b"<!-- `tercet map wiki` wrote "
_HEAD_BYTES = 1_000


def is_generated_picture(content: bytes) -> bool:
    return _PICTURE in content[:_HEAD_BYTES]


def is_generated_page(path: str, content: bytes) -> bool:
    """Whether it is a picture, or a page of the wiki."""
    if path.endswith(".md"):
        return _WIKI_PAGE in content[:_HEAD_BYTES]
    return path.endswith((".html", ".htm")) and is_generated_picture(content)
