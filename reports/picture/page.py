"""A picture of boxes in rows, and its HTML. The browser lays the boxes out, so no label can overlap another."""

from base64 import b64encode
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Literal

from markupsafe import Markup

from reports.overview import address
from reports.structure import Location
from reports.web.html import TEMPLATES, page, stylesheet

Look = Literal["plain", "changed", "test", "possible"]


@dataclass(frozen=True)
class Item:
    """One line of a box's details. It leads to another box, to the source, or nowhere."""

    label: str
    note: str = ""
    detail: str = ""
    box: str = ""
    location: Location | None = None


@dataclass(frozen=True)
class Section:
    heading: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Box:
    id: str
    context: str
    """Where it is, in small print above the label."""
    label: str
    note: str
    title: str
    summary: str
    sections: tuple[Section, ...]
    look: Look = "plain"


@dataclass(frozen=True)
class Row:
    heading: str
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Arrow:
    source: str
    target: str
    weight: int
    always: bool = True
    """Otherwise it is drawn only while one of its boxes is chosen."""
    surprising: bool = False


@dataclass(frozen=True)
class Picture:
    kind: Literal["parts", "blast"]
    title: str
    summary: str
    rows: tuple[Row, ...]
    arrows: tuple[Arrow, ...]
    sections: tuple[Section, ...]
    """Shown while no box is chosen."""
    incomplete: tuple[str, ...]


def html(picture: Picture, source: str) -> str:
    """One file that loads nothing. `source` is the address of the repository's top."""
    style = stylesheet() + (TEMPLATES / "map.css").read_text(encoding="utf-8")
    script = (TEMPLATES / "map.js").read_text(encoding="utf-8")
    return page(
        "map",
        picture=picture,
        arrows=[vars(arrow) for arrow in picture.arrows],
        address=partial(address, source),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'",
    )


def _hash(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
