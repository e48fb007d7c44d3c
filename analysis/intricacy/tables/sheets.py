"""Read the sheets of an XLSX, XLS or ODS workbook."""

import io
import re
import zipfile
import zlib
from functools import cache
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from intricacy.errors import InputError
from intricacy.tables.grid import TOP_ROWS, Book, Grid, cell_text, check_size, typed_column
from intricacy.tables.table import Column

MOST_UNPACKED_BYTES = 3_000_000_000  # the most cells, as Excel writes them
# Calamine takes memory for every cell up to the last filled one, so a larger span must be earned.
FREE_SPAN, SPAN_PER_CELL = 2_000_000, 200
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, ElementTree.ParseError)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_FILLED = re.compile(rb'c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>(?!</)')


def workbook(name: str, content: bytes) -> Book:
    def damaged(error: Exception) -> InputError:
        return InputError(f"{name} is not a readable XLSX or XLS workbook: {error}")

    try:
        if content.startswith(b"PK"):
            _check_archive(name, zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except _DAMAGE as error:
        raise damaged(error) from None

    @cache
    def open_sheet(title: str) -> Grid:
        where = f"{name}: sheet '{title}'"
        try:
            if content.startswith(b"PK"):
                _check_xlsx(where, zipfile.ZipFile(io.BytesIO(content)), title)
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        except _DAMAGE as error:
            raise damaged(error) from None
        last_row, last_column = sheet.end or (0, 0)
        check_size(where, last_row + 1, last_column + 1)
        if not content.startswith(b"PK") and last_row * last_column > FREE_SPAN:
            # An XLS sheet is small enough to load, but not to make a table of its empty cells.
            filled = sum(len(row) - row.count("") for row in sheet.iter_rows())
            _check_span(where, filled, (last_row + 1, last_column + 1))

        def below(skip: int) -> list[Column]:
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)[skip:]
            return [typed_column(cells) for cells in zip(*rows, strict=True)]

        top = sheet.to_python(skip_empty_area=False, nrows=TOP_ROWS, preserve_errors=True)
        return Grid("workbook", [list(map(cell_text, row)) for row in top], below)

    titles = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    return Book(titles, open_sheet)


def _check_archive(name: str, archive: zipfile.ZipFile) -> None:
    """Calamine loads all of an ODS file as it opens it, so stray cells are looked for first."""
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than {MOST_UNPACKED_BYTES // 10**9} GB.")
    if "content.xml" not in archive.namelist():
        return
    filled, row, lowest, rightmost = 0, 0, (1, 1), (1, 1)
    for _, node in ElementTree.iterparse(archive.open("content.xml")):
        if node.tag == f"{_ODS}table-row":
            times, column = _repeats(node, "rows"), 0
            row += times
            for cell in node:
                column += (width := _repeats(cell, "columns"))
                if len(cell):
                    filled, lowest = filled + times * width, (row, column)
                    rightmost = lowest if column >= rightmost[1] else rightmost
            node.clear()
        elif node.tag == f"{_ODS}table":
            _check_span(f"{name}: sheet '{node.get(f'{_ODS}name')}'", filled, lowest, rightmost)
            filled, row, lowest, rightmost = 0, 0, (1, 1), (1, 1)


def _repeats(node: ElementTree.Element, what: str) -> int:
    times = node.get(f"{_ODS}number-{what}-repeated", "1")
    return int(times[:18]) if times.isdecimal() else 1


def _check_xlsx(where: str, archive: zipfile.ZipFile, title: str) -> None:
    filled, lowest, rightmost = 0, (b"A", b"1"), (b"A", b"1")
    for path in _parts(archive, title):
        with archive.open(path) as xml:
            rest = b""
            while chunk := xml.read(1_000_000):
                text, tag, rest = (rest[-1000:] + chunk).rpartition(b"</")
                cells = _FILLED.findall(text + tag)
                filled += len(cells)
                lowest = max(lowest, *cells[-1:], lowest, key=lambda cell: int(cell[1]))
                rightmost = max([rightmost, *dict(cells).items()], key=_column_number)
    _check_span(where, filled, *((int(c[1]), _column_number(c)) for c in (lowest, rightmost)))


def _check_span(where: str, filled: int, *ends: tuple[int, int]) -> None:
    """`ends` are the row and column of the farthest cells."""
    rows, columns = map(max, zip(*ends, strict=True))
    if rows * columns > max(FREE_SPAN, filled * SPAN_PER_CELL):
        far = " and ".join(dict.fromkeys(f"{_letters(column)}{row}" for row, column in ends))
        raise InputError(
            f"{where} has only {filled:,} filled cells, but reaches as far as {far}. "
            "Delete what lies outside the table."
        )
    check_size(where, rows, columns)


def _parts(archive: zipfile.ZipFile, title: str) -> list[str]:
    """The sheet's file in the archive. Formats other than XLSX have none."""
    paths, wanted = archive.namelist(), ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    if not set(wanted) <= set(paths):
        return []
    sheets, links = (ElementTree.fromstring(archive.read(path)).iter() for path in wanted)
    ids = [v for s in sheets if s.get("name") == title for k, v in s.items() if k.endswith("}id")]
    targets = tuple(link.get("Target", "").lower() for link in links if link.get("Id") in ids)
    return [path for path in paths if f"/{path}".lower().endswith(targets)]


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def _column_number(cell: tuple[bytes, bytes]) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(cell[0][::-1]))
