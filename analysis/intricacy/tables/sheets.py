"""Find the table in an XLSX or XLS workbook, on whichever sheet it is."""

import io

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from intricacy.errors import InputError
from intricacy.scoring.ratings import encode
from intricacy.tables.grid import HEADER_SEARCH_ROWS, Grid, check_size, find_header
from intricacy.tables.table import Column


def sheet_grid(name: str, content: bytes, keys: set[str], wanted: str | None) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names
        ]
    except CalamineError as error:
        raise InputError(f"{name} is not a readable XLSX or XLS workbook: {error}") from None
    if wanted and not (sheets := [sheet for sheet in sheets if sheet.name == wanted]):
        raise InputError(f"{name} has no sheet '{wanted}', only {', '.join(book.sheet_names)}.")
    found = {sheet: find_header(_lines(name, sheet, HEADER_SEARCH_ROWS), keys) for sheet in sheets}
    found = {sheet: header for sheet, header in found.items() if any(header.fit)}
    if not found:
        raise InputError(f"{name} has no sheet with a table.")
    known = max(header.fit[0] for header in found.values())
    sheet, *rivals = (sheet for sheet, header in found.items() if header.fit[0] == known)
    if rivals:
        titles = ", ".join(repr(rival.name) for rival in (sheet, *rivals))
        raise InputError(
            f"{name}: the table could be on any of the sheets {titles}. "
            "Save the one to read as a file of its own."
        )
    below = _lines(name, sheet)[len(found[sheet].above) + 1 :]
    return found[sheet], [Column(*encode(cells)) for cells in zip(*below, strict=True)]


def _lines(name: str, sheet: CalamineSheet, most: int | None = None) -> list[list[str]]:
    last_row, last_column = sheet.end or (0, 0)
    check_size(f"{name}: sheet '{sheet.name}'", last_row + 1, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False, nrows=most, preserve_errors=True)
    return [list(map(_cell_text, row)) for row in rows]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")  # a workbook stores the name 7 as 7.0
    return str(getattr(cell, "value", cell))  # an error cell's value is "#DIV/0!" or the like
