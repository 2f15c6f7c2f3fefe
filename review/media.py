"""The binary files that hold no code to review: images, fonts, archives, documents, sound and video."""

import filetype  # type: ignore[import-untyped]

ENDINGS = frozenset(
    """apng avif bmp gif heic ico jpeg jpg jxl png psd tif tiff webp
    eot otf ttf woff woff2
    7z bz2 gz lz lz4 rar tar tgz xz zip zst
    doc docx epub odp ods odt pdf ppt pptx xls xlsx
    aac aiff avi flac flv m4a m4v mid mkv mov mp3 mp4 mpeg mpg oga ogg ogv opus wav webm wmv""".split()  # noqa: SIM905
)
"""Not `jar` or `whl`, which are archives of code."""
NOT_MEDIA = "binary, and not an image, a font, an archive or media"


def has_media_name(path: str) -> bool:
    _, dot, ending = path.rpartition("/")[2].lower().rpartition(".")
    return bool(dot) and ending in ENDINGS


def is_media(path: str, data: bytes) -> bool:
    """Whether both the name and the content are of such a format. They need not agree: many a `.png` is a JPEG."""
    return has_media_name(path) and filetype.guess_extension(data) in ENDINGS
