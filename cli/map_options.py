"""The options that `tercet map` commands share."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from codemap.code_map import CodeMap

Repo = Annotated[Path | None, Option(metavar="PATH", help="The code; by default the repository around this folder.")]
Rev = Annotated[str | None, Option(metavar="REF", help="A branch, tag or commit; by default the working tree.")]
Home = Annotated[Path | None, Option(metavar="PATH", help="The folder for data and caches. [TERCET_HOME]")]
SearchModel = Annotated[
    str | None,
    Option(metavar="MODEL", envvar="TERCET_SEARCH_MODEL", help="For --meaning: a Hugging Face name, a folder or none."),
]


def opened(repo: Path | None, rev: str | None, home: Path | None) -> AbstractContextManager["CodeMap"]:
    from service.map.load import cache_folder, open_map

    return open_map(repo, rev, cache_folder(home))
