"""The options that `tercet map` commands share."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from review.errors import BadInput

if TYPE_CHECKING:
    from codemap.code_map import CodeMap
    from service.map.load import ChangeMaps

Repo = Annotated[Path | None, Option(metavar="PATH", help="The code; by default the repository around this folder.")]
Rev = Annotated[str | None, Option(metavar="REF", help="A branch, tag or commit; by default the working tree.")]
Base = Annotated[str | None, Option(metavar="REF", help="What the change is compared with.")]
Head = Annotated[str | None, Option(metavar="REF", help="The change's last commit.")]
Home = Annotated[Path | None, Option(metavar="PATH", help="The folder for data and caches. [TERCET_HOME]")]
SearchModel = Annotated[
    str | None,
    Option(metavar="MODEL", envvar="TERCET_SEARCH_MODEL", help="For --meaning: a Hugging Face name, a folder or none."),
]


def opened(repo: Path | None, rev: str | None, home: Path | None) -> AbstractContextManager["CodeMap"]:
    from service.map.load import cache_folder, open_map

    return open_map(repo, rev, cache_folder(home))


def opened_change(
    repo: Path | None, base: str | None, head: str | None, rev: str | None, home: Path | None
) -> AbstractContextManager["ChangeMaps"]:
    from service.map.load import cache_folder, open_change

    if head and rev:
        raise BadInput("For a change, --rev means the same as --head. Give only one of them.")
    return open_change(repo, base, head or rev, cache_folder(home))
