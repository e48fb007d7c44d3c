"""Write Excel workbooks, in which text goes into text cells and so never runs as a formula."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, BinaryIO, cast

from intricacy.errors import InputError
from intricacy.tables.cells import Plain, Rows, plain

Sheets = Mapping[str, tuple[Sequence[str], Rows]]

MOST_ROWS = {"xlsx": 1_048_575, "xls": 65_535}  # below the header
MOST_COLUMNS = {"xlsx": 16_384, "xls": 256}
MOST_CHARACTERS = 32_767


def check_fits(file_format: str, rows: int, columns: int = 1) -> None:
    """Refuse a table that is too large for the format, and name the formats that hold it."""
    for limits, size, unit in ((MOST_ROWS, rows, "rows"), (MOST_COLUMNS, columns, "columns")):
        if size > limits.get(file_format, size):
            raise InputError(
                f"The table has more than the {limits[file_format]:,} {unit} that "
                f"{file_format.upper()} can hold. "
                f"Use {'XLSX or CSV' if size <= limits['xlsx'] else 'CSV'} instead."
            )


def write_workbook(stream: IO[bytes], file_format: str, sheets: Sheets) -> None:
    """Write one sheet per entry of `sheets` (title: header and rows), as "xlsx" or "xls"."""
    {"xlsx": _write_xlsx, "xls": _write_xls}[file_format](stream, sheets)


def _write_xlsx(stream: IO[bytes], sheets: Sheets) -> None:
    from rustpy_xlsxwriter import write_worksheets

    def records(header: Sequence[str], rows: Rows) -> Iterator[dict[str, Plain]]:
        if len(set(header)) < len(header):  # a record would keep only one of them
            raise InputError("Each column of an XLSX table needs a name of its own.")
        checked = _checked("xlsx", header, rows)
        # The header is taken from the first record, so an empty table needs an empty one.
        for cells in chain([next(checked, [None] * len(header))], checked):
            yield dict(zip(header, cells, strict=True))

    write_worksheets(
        [(title, records(*table)) for title, table in sheets.items()],
        cast(BinaryIO, stream),
        freeze_panes={"general": {"row": 1}},
        bold_headers=True,
        column_widths={title: list(map(_width, header)) for title, (header, _) in sheets.items()},
    )


def _write_xls(stream: IO[bytes], sheets: Sheets) -> None:
    import xlwt

    from intricacy.tables.xls_strings import new_workbook

    book = new_workbook()
    bold = xlwt.easyxf("font: bold on")
    for title, (header, rows) in sheets.items():
        sheet = book.add_sheet(title)
        for row, cells in enumerate(_checked("xls", header, rows), start=1):
            for column, value in enumerate(cells):
                if value is not None and value != "":
                    sheet.write(row, column, value)
        for column, name in enumerate(header):
            sheet.col(column).width = 256 * _width(name)
            sheet.write(0, column, name, bold)
    book.save(stream)


def _checked(file_format: str, header: Sequence[str], rows: Rows) -> Iterator[list[Plain]]:
    for row, cells in enumerate(rows, start=1):
        check_fits(file_format, row, len(header))
        values = list(map(plain, cells))
        for value in values:
            if isinstance(value, str) and _is_too_long(value):
                raise InputError(
                    f"Row {row + 1} has more text under '{header[values.index(value)]}' than the "
                    f"{MOST_CHARACTERS:,} characters that a cell can hold. Use CSV instead."
                )
        yield values


def _is_too_long(text: str) -> bool:
    """Excel counts in UTF-16, where an emoji is two characters."""
    return 2 * len(text) > MOST_CHARACTERS and len(text.encode("utf-16-le")) > 2 * MOST_CHARACTERS


def _width(name: str) -> int:
    return min(max(len(name) + 2, 14), 60)
