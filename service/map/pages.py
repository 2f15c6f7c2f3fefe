"""Puts the wiki and the picture on disk, and leaves alone what they did not write."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from checks.secrets import mask
from codemap.generated_pages import is_generated_picture
from integrations.text import decode
from reports.wiki import signature
from review.errors import BadInput
from service.map.load import root_of


def source_prefix(url: str | None, repo: Path | None, folder: Path) -> str:
    """The address of the repository's top as a page in `folder` must write it, with its closing slash."""
    if url is None:
        return quote(os.fsencode(os.path.relpath(root_of(repo), folder.resolve()))) + "/"
    if not re.fullmatch(r"(?i)https?://[^\s/@?#]+(/[^\s?#]*)?", url) or mask(url) != url:
        raise BadInput(
            "--source-url must be a web address with no password or query, such as https://HOST/OWNER/NAME/blob/main."
        )
    return quote(url.rstrip("/"), safe=":/%") + "/"


def replace_pages(folder: Path, pages: Mapping[str, str]) -> list[Path]:
    """Writes the pages by name, and removes and returns the earlier ones that are not among them."""
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        ours = {path for path in folder.iterdir() if _is_ours(path)}
        for path in (folder / name for name in pages):
            if os.path.lexists(path) and path not in ours:
                raise BadInput(
                    f"{path} is in the way, and `tercet map wiki` did not write it. "
                    "Move it, or give --output another folder. Nothing was changed."
                )
        for name, text in pages.items():
            _write(folder / name, text)
        stale = sorted(path for path in ours if path.name not in pages)
        for path in stale:
            path.unlink()
    return stale


def replace_picture(path: Path, html: str) -> None:
    """Writes the picture, unless that would destroy some other file."""
    with _explained(path):
        if path.is_file() and (content := path.read_bytes()) and not is_generated_picture(content):
            raise BadInput(
                f"{path} is in the way, and `tercet map view` did not write it. Move it, or give --output another file."
            )
        _write(path, html)


def _write(path: Path, text: str) -> None:
    path.write_bytes(text.encode(errors="replace"))


def _is_ours(path: Path) -> bool:
    """Whether the wiki wrote this page under this name. A renamed copy belongs to whoever made it."""
    if path.suffix != ".md" or path.is_symlink() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    return (decode(path.read_bytes()) or "").startswith(signature(path.name))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise BadInput(f"{path} is not a folder. Give --output a folder for the pages.") from None
    except OSError as error:
        raise BadInput(f"Cannot write to {error.filename or path}: {error.strerror}. Check --output.") from None
