"""Plain-text tables."""

from collections.abc import Sequence

from rich.cells import cell_len

from reports import escape


def aligned(rows: Sequence[Sequence[str]], *, figures: bool = False) -> list[str]:
    """A line for each row, padded by width on a terminal. With `figures`, all but the first column stand right."""
    cells = [[escape.flat(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return gap + cell if figures and column else cell + gap

    return ["  ".join(padded(column, cell) for column, cell in enumerate(row)).rstrip() for row in cells]
