"""What all formats have in common: rows of cells, with a header somewhere near the top."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from intricacy.errors import InputError
from intricacy.tables.table import Column

MOST_CELLS = 50_000_000
MOST_COLUMNS = 100_000
TOP_ROWS = 50  # the header is looked for among these

Lines = Sequence[Sequence[str]]


class Grid(NamedTuple):
    kind: str
    top: Lines
    below: Callable[[int], list[Column]]  # the columns, without so many rows at the top
    encoding: str | None = None
    header_row: int | None = None  # where the format itself says so
    titles: Sequence[str] = ()


class Book(NamedTuple):
    sheets: Sequence[str]  # none, in a format that holds one table
    open: Callable[[str], Grid]

    @classmethod
    def of(cls, grid: Grid) -> "Book":
        return cls((), lambda _: grid)


def check_size(name: str, rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(f"{name} spans more than {MOST_CELLS:,} cells, the limit for a table.")
    if columns > MOST_COLUMNS:
        raise InputError(f"{name} has more than {MOST_COLUMNS:,} columns, the limit for a table.")


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0") if cell == cell else ""  # the name 7 is stored as 7.0
    # A workbook's error cell has a value such as "#DIV/0!".
    return "" if cell is None else str(getattr(cell, "value", cell))


def typed_column(cells: Sequence[object]) -> Column:
    """From the cells of a format that has numbers, dates and the like."""
    if not set(map(type, cells)) <= {str, float, int}:  # True would pass for 1
        cells = list(map(cell_text, cells))
    column = Column.of(cells)  # type: ignore[arg-type]  # only until `map` has made text of them
    return column.map(cell_text)
